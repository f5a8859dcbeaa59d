//! A room's life: gathering, the countdown, the lock, its match, and back again.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use setpiece_playbook::{Playbook, TICK_RATE, Ticks};
use setpiece_protocol::guard::{Network, Rate, TokenBucket};
use setpiece_protocol::limits::CHUNK_BYTES;
use setpiece_protocol::time::Epoch;
use setpiece_protocol::wire::control::{Control, Fixture, MatchNews};
use setpiece_protocol::wire::lobby::LobbyNews;
use setpiece_protocol::{
    Listing, Password, PeerId, Phase, Refusal, RoomId, RoomSettings, Roster, Starter, Tenure,
};
use setpiece_replay::Clip;
use setpiece_sim::training::RoutineEditor;

use crate::idlers::Idlers;
use crate::journal::Journal;
use crate::members::Held;
use crate::peer::Peers;
use crate::play::Play;
use crate::seating::Seating;
use crate::sheet::Sheet;
use crate::training::session;
use crate::{HubEvent, RecordingChunk};

/// A peer with this much unread skips rosters until it has caught up, and then gets the newest.
/// So someone who changes the roster on every tick cannot fill a slower member's backlog.
const ROSTER_BACKLOG_BYTES: usize = CHUNK_BYTES;

/// A roster is long and goes to everyone, so changes that come faster than this share one.
const ROSTERS: Rate = Rate::new(100, Duration::from_secs(20));

/// Ticks between two reports of a running match to storage. A goal is reported at once.
const PROGRESS_INTERVAL: u32 = 30 * TICK_RATE;

/// What all of a hub's rooms draw on.
#[derive(Debug)]
pub(crate) struct Shared {
    pub playbook: Arc<Playbook>,
    pub countdown: Ticks,
    pub seed: u64,
    pub epoch: Epoch,
    pub inputs: super::InputCounts,
    pub events: Journal,
    pub record: bool,
    pub storage: bool,
    pub reels: VecDeque<RecordingChunk>,
    /// The time of the tick that is being run, or else of the next.
    pub now: Duration,
    pub min_players: u8,
    pub draining: bool,
}

impl Shared {
    /// A creator's settings, as this hub allows them.
    pub fn approve(&self, mut settings: RoomSettings) -> Result<RoomSettings, Refusal> {
        settings.check()?;
        if settings.training {
            return Ok(settings.for_training());
        }
        let floor = self.min_players.min(2 * settings.team_size);
        settings.min_players = settings.min_players.max(floor);
        Ok(settings)
    }
}

#[derive(Debug)]
pub(crate) struct Room {
    pub roster: Roster,
    pub play: Option<Play>,
    /// Those of the latest match, which outlast it until the next one starts.
    pub clips: Vec<Clip>,
    pub password: Option<Password>,
    /// One for each member who is away.
    pub held: Vec<Held>,
    pub idlers: Idlers,
    /// Where it was made from, unless that was this machine. It counts against that address's share
    /// for as long as it lasts, whoever leaves.
    pub origin: Option<Network>,
    /// A training room's routine, which outlasts its sessions.
    pub workshop: RoutineEditor,
    changed: bool,
    rosters: TokenBucket,
}

impl Room {
    pub fn new(
        room: RoomId,
        settings: RoomSettings,
        creator: PeerId,
        origin: Option<Network>,
        password: Option<Password>,
    ) -> Self {
        let roster = Roster::new(room, settings, creator, password.is_some());
        let (clips, held, idlers, workshop, changed) = Default::default();
        let rosters = TokenBucket::new(ROSTERS);
        Self {
            roster,
            play: None,
            clips,
            password,
            held,
            idlers,
            origin,
            workshop,
            changed,
            rosters,
        }
    }

    pub fn listing(&self) -> Listing {
        self.roster.listing()
    }

    /// Offers every member the playbook that the room needs, and notes who holds it.
    pub fn offer_playbook(&mut self, peers: &mut Peers, shared: &Shared) {
        let needed = Arc::clone(self.needed_playbook(shared));
        let mut changed = false;
        for member in self.roster.members.iter_mut().filter(|member| !member.away) {
            let holds = peers.get_mut(&member.peer).is_some_and(|peer| peer.offer(&needed));
            changed |= std::mem::replace(&mut member.has_playbook, holds) != holds;
        }
        if changed {
            self.on_change(shared);
        }
    }

    pub fn tick(&mut self, peers: &mut Peers, shared: &mut Shared) {
        self.expire(peers, shared);
        self.replace_idle_creator(shared);
        match &mut self.roster.phase {
            Phase::Countdown { left: Ticks(0), .. } => self.start_match(peers, shared),
            Phase::Countdown { left, .. } => left.0 -= 1,
            Phase::Locked => self.step_match(peers, shared),
            _ => {}
        }
        self.send_roster(peers, shared.now);
    }

    pub fn needed_playbook<'a>(&'a self, shared: &'a Shared) -> &'a Arc<Playbook> {
        match &self.play {
            Some(play) if play.is_swapping() || !self.roster.settings.tuning => play.playbook(),
            _ => &shared.playbook,
        }
    }

    /// Every change to the roster comes through here, so none can miss the countdown's check.
    pub fn on_change(&mut self, shared: &Shared) {
        self.changed = true;
        let Roster { creator, members, .. } = &mut self.roster;
        if !members.iter().any(|member| member.peer == *creator) {
            *creator = members.first().map_or(PeerId::NOBODY, |member| member.peer);
        }
        let can_start = self.roster.can_start() && !shared.draining;
        self.roster.phase = match (self.roster.phase, can_start) {
            (Phase::Gathering, true) if self.roster.settings.training => Phase::countdown(Ticks(0)),
            (Phase::Gathering, true) => Phase::countdown(shared.countdown),
            (Phase::Countdown { .. }, false) => Phase::Gathering,
            (phase, _) => phase,
        };
    }

    fn start_match(&mut self, peers: &mut Peers, shared: &mut Shared) {
        let lineup = self.roster.lineup();
        let (room, players) = (self.roster.room, lineup.len());
        let RoomSettings { length, halves, referee, .. } = self.roster.settings;
        let training = self.roster.settings.training.then(|| session(&self.workshop, 1));
        let fixture = Fixture { seed: shared.seed, length, halves, referee, lineup, training };
        shared.seed = shared.seed.wrapping_add(1);
        let accounts = self.roster.players().filter_map(|it| peers.get(&it.peer)?.account());
        let tenure = accounts.map(|account| account.tenure()).max().unwrap_or(Tenure::Guest);
        let Ok(mut play) = Play::new(fixture, &self.roster, tenure, shared) else {
            // Seating allows no line-up that the simulation refuses, but a hub outlives that bug.
            return self.reopen(peers, shared);
        };
        let kept_key = |starter: &Starter| {
            peers.get(&starter.peer)?.account().filter(|it| !it.guest).map(|it| it.key)
        };
        play.sheet = Sheet::new(&play.fixture().lineup, kept_key);
        for member in &mut self.roster.members {
            member.body = play.fixture().player(member.peer).map(|player| player.0);
        }
        self.clips.clear();
        self.broadcast(&play.start_frame(), peers);
        let playbook = shared.playbook.hash();
        if !self.roster.settings.training {
            shared.events.push(HubEvent::MatchStarted { room, players, playbook });
        }
        (self.play, self.roster.phase) = (Some(play), Phase::Locked);
        self.report_progress(shared);
        self.on_change(shared);
    }

    fn report_progress(&self, shared: &mut Shared) {
        let is_kept = shared.storage && !self.roster.settings.training;
        let Some(play) = self.play.as_ref().filter(|_| is_kept) else { return };
        shared.events.push(HubEvent::MatchUnderway {
            room: self.roster.room,
            outcome: play.outcome(),
            seed: play.fixture().seed,
            title: self.roster.settings.name.clone(),
            playbook: play.playbook().hash(),
            lineup: play.sheet.lineup(),
            tenure: play.tenure,
        });
    }

    fn step_match(&mut self, peers: &mut Peers, shared: &mut Shared) {
        let Some(play) = &mut self.play else { return };
        let mut news = Vec::new();
        if self.roster.settings.training && shared.draining {
            // It has no end to wait for.
            return self.end_match(peers, shared);
        } else if play.rests() {
            return;
        }
        if self.roster.settings.tuning {
            let all_hold_it = self.roster.players().all(|it| it.has_playbook || it.away);
            play.plan_swap(&shared.playbook, all_hold_it, &mut shared.epoch, &mut news);
        }
        let swapped = play.swap_if_due();
        if let Some(tick) = swapped {
            let (room, playbook) = (self.roster.room, play.playbook().hash());
            shared.events.push(HubEvent::Swapped { room, tick, playbook });
        }
        let score = play.state().score();
        let clips = play.step(&self.roster.members, peers, &mut shared.reels, &mut news);
        play.publish(&self.roster.members, peers, shared);
        let is_over = play.state().is_over();
        let has_news = play.state().score() != score
            || (play.state().tick().0 + 1).is_multiple_of(PROGRESS_INTERVAL);
        if !clips.is_empty() {
            self.clips = play.clips();
            self.show(&clips, peers);
        }

        self.broadcast(&news, peers);
        if has_news && !is_over {
            self.report_progress(shared);
        }
        if is_over {
            self.end_match(peers, shared);
        } else if swapped.is_some() {
            // The hub may have had yet another playbook while this swap was under way.
            self.offer_playbook(peers, shared);
        }
    }

    pub fn end_match(&mut self, peers: &mut Peers, shared: &mut Shared) {
        let Some(mut play) = self.play.take() else { return };
        self.show(play.finish(&mut shared.reels).as_slice(), peers);
        self.clips = play.clips();
        let (outcome, inputs) = (play.outcome(), play.input_counts());
        self.broadcast(&MatchNews::End(outcome).to_frame(), peers);
        if self.roster.settings.training {
            // It has no result to keep.
            return self.reopen(peers, shared);
        }
        shared.events.push(HubEvent::MatchEnded {
            room: self.roster.room,
            outcome,
            inputs,
            seed: play.fixture().seed,
            title: self.roster.settings.name.clone(),
            playbook: play.playbook().hash(),
            lineup: play.sheet.lineup(),
            tenure: play.tenure,
        });
        self.reopen(peers, shared);
    }

    fn reopen(&mut self, peers: &mut Peers, shared: &Shared) {
        self.roster.phase = Phase::Gathering;
        self.held.clear();
        self.roster.members.retain(|member| !member.away);
        self.roster.members.iter_mut().for_each(|it| (it.ready, it.body) = (false, None));
        self.offer_playbook(peers, shared);
        self.on_change(shared);
    }

    fn show(&self, clips: &[Clip], peers: &mut Peers) {
        for member in &self.roster.members {
            if let Some(peer) = peers.get_mut(&member.peer) {
                clips.iter().for_each(|clip| peer.clips.push(clip));
            }
        }
    }

    pub fn broadcast(&self, frames: &[u8], peers: &mut Peers) {
        for member in self.roster.members.iter().filter(|_| !frames.is_empty()) {
            if let Some(peer) = peers.get_mut(&member.peer) {
                peer.outbox.send_bytes(frames);
            }
        }
    }

    fn send_roster(&mut self, peers: &mut Peers, now: Duration) {
        let changed = self.changed && self.rosters.take(1, now);
        self.changed &= !changed;
        let mut frame = None;
        for member in &self.roster.members {
            let Some(peer) = peers.get_mut(&member.peer) else { continue };
            peer.roster_is_stale |= changed;
            if peer.roster_is_stale && peer.outbox.backlog() < ROSTER_BACKLOG_BYTES {
                let serialise = || LobbyNews::Roster(self.roster.clone()).to_frame();
                peer.outbox.send_bytes(frame.get_or_insert_with(serialise));
                peer.roster_is_stale = false;
            }
        }
    }
}
