//! A room's life: gathering, the countdown, the lock, its match, and back again.

use std::collections::VecDeque;
use std::sync::Arc;

use setpiece_playbook::{Playbook, Ticks};
use setpiece_replay::Clip;

use super::peer::Peers;
use super::play::Play;
use super::{HubEvent, Reel};
use crate::limits::CHUNK_BYTES;
use crate::outbox::EventQueue;
use crate::time::Epoch;
use crate::wire::control::{Control, Fixture, LobbyNews, MatchNews};
use crate::{Listing, Member, Name, PeerId, Phase, Refusal, Role, RoomId, RoomSettings, Roster};

/// A peer with this much unread skips rosters until it has caught up, and then gets the newest.
/// So someone who changes the roster on every tick cannot fill a slower member's backlog.
const ROSTER_BACKLOG_BYTES: usize = CHUNK_BYTES;

/// What all of a hub's rooms draw on.
#[derive(Debug)]
pub(super) struct Shared {
    pub playbook: Arc<Playbook>,
    pub countdown: Ticks,
    pub seed: u64,
    pub epoch: Epoch,
    pub events: EventQueue<HubEvent>,
    pub record: bool,
    pub reels: VecDeque<Reel>,
}

#[derive(Debug)]
pub(super) struct Room {
    pub roster: Roster,
    pub play: Option<Play>,
    /// Those of the latest match, which outlast it until the next one starts.
    pub clips: Vec<Clip>,
    changed: bool,
}

impl Room {
    pub fn new(room: RoomId, settings: RoomSettings) -> Self {
        let roster = Roster { room, settings, phase: Phase::Gathering, members: Vec::new() };
        Self { roster, play: None, clips: Vec::new(), changed: false }
    }

    pub fn listing(&self) -> Listing {
        let Roster { room, ref settings, phase, .. } = self.roster;
        let players = self.roster.players().count() as u8;
        Listing { room, settings: settings.clone(), phase, players }
    }

    pub fn join(
        &mut self,
        id: PeerId,
        name: Name,
        wanted: Option<Role>,
        peers: &mut Peers,
        shared: &Shared,
    ) -> Result<(), Refusal> {
        let role = self.roster.seat(wanted, None)?;
        let Some(peer) = peers.get_mut(&id) else { return Ok(()) };
        peer.room = Some(self.roster.room);
        let has_playbook = peer.offer(self.needed_playbook(shared));
        self.roster.members.push(Member { peer: id, name, role, ready: false, has_playbook });
        match &self.play {
            Some(play) => play.introduce(&mut peer.outbox),
            // A countdown starts over, so that everyone has time to see who came.
            None => self.roster.phase = Phase::Gathering,
        }
        self.on_change(shared);
        Ok(())
    }

    pub fn leave(&mut self, id: PeerId, peers: &mut Peers, shared: &mut Shared) {
        self.roster.members.retain(|member| member.peer != id);
        if let Some(play) = &mut self.play {
            play.leave(id);
        }
        if self.roster.players().next().is_none() {
            self.end_match(peers, shared);
        }
        self.on_change(shared);
    }

    pub fn set_role(&mut self, id: PeerId, wanted: Role, shared: &Shared) -> Result<(), Refusal> {
        let role = self.roster.seat(Some(wanted), Some(id))?;
        let locked = self.play.is_some();
        let member = self.member(id)?;
        if locked && member.role.team().is_some() {
            return Err(Refusal::Locked);
        }
        if member.role != role {
            (member.role, member.ready) = (role, false);
            self.on_change(shared);
        }
        Ok(())
    }

    pub fn set_ready(&mut self, id: PeerId, ready: bool, shared: &Shared) -> Result<(), Refusal> {
        let locked = self.play.is_some();
        let member = self.member(id)?;
        if member.role.team().is_none() {
            return Err(Refusal::NotAPlayer);
        } else if member.ready == ready {
            return Ok(());
        } else if locked {
            return Err(Refusal::Locked);
        } else if ready && !member.has_playbook {
            return Err(Refusal::NoPlaybook);
        }
        member.ready = ready;
        self.on_change(shared);
        Ok(())
    }

    /// Offers every member the playbook that the room needs, and notes who holds it.
    pub fn offer_playbook(&mut self, peers: &mut Peers, shared: &Shared) {
        let needed = Arc::clone(self.needed_playbook(shared));
        let mut changed = false;
        for member in &mut self.roster.members {
            let holds = peers.get_mut(&member.peer).is_some_and(|peer| peer.offer(&needed));
            changed |= std::mem::replace(&mut member.has_playbook, holds) != holds;
        }
        if changed {
            self.on_change(shared);
        }
    }

    pub fn tick(&mut self, peers: &mut Peers, shared: &mut Shared) {
        match &mut self.roster.phase {
            Phase::Gathering => {}
            Phase::Countdown { left: Ticks(0) } => self.start_match(peers, shared),
            Phase::Countdown { left } => left.0 -= 1,
            Phase::Locked => self.step_match(peers, shared),
        }
        self.send_roster(peers);
    }

    fn member(&mut self, id: PeerId) -> Result<&mut Member, Refusal> {
        self.roster.members.iter_mut().find(|member| member.peer == id).ok_or(Refusal::NotInRoom)
    }

    fn needed_playbook<'a>(&'a self, shared: &'a Shared) -> &'a Arc<Playbook> {
        match &self.play {
            Some(play) if play.is_swapping() || !self.roster.settings.tuning => play.playbook(),
            _ => &shared.playbook,
        }
    }

    /// Every change to the roster comes through here, so none can miss the countdown's check.
    fn on_change(&mut self, shared: &Shared) {
        self.changed = true;
        self.roster.phase = match (self.roster.phase, self.roster.can_start()) {
            (Phase::Gathering, true) => Phase::Countdown { left: shared.countdown },
            (Phase::Countdown { .. }, false) => Phase::Gathering,
            (phase, _) => phase,
        };
    }

    fn start_match(&mut self, peers: &mut Peers, shared: &mut Shared) {
        let lineup = self.roster.lineup();
        let (room, players) = (self.roster.room, lineup.len());
        let RoomSettings { length, halves, referee, .. } = self.roster.settings;
        let fixture = Fixture { seed: shared.seed, length, halves, referee, lineup };
        shared.seed = shared.seed.wrapping_add(1);
        let Ok(play) = Play::new(fixture, &self.roster, shared) else {
            // Seating allows no line-up that the simulation refuses, but a hub outlives that bug.
            return self.reopen(peers, shared);
        };
        self.clips.clear();
        self.broadcast(&play.start_frame(), peers);
        let playbook = shared.playbook.hash();
        shared.events.push(HubEvent::MatchStarted { room, players, playbook });
        (self.play, self.roster.phase) = (Some(play), Phase::Locked);
        self.on_change(shared);
    }

    fn step_match(&mut self, peers: &mut Peers, shared: &mut Shared) {
        let Some(play) = &mut self.play else { return };
        let mut news = Vec::new();
        if self.roster.settings.tuning {
            let all_hold_it = self.roster.players().all(|player| player.has_playbook);
            play.plan_swap(&shared.playbook, all_hold_it, &mut shared.epoch, &mut news);
        }
        let swapped = play.swap_if_due();
        if let Some(tick) = swapped {
            let (room, playbook) = (self.roster.room, play.playbook().hash());
            shared.events.push(HubEvent::Swapped { room, tick, playbook });
        }
        let clips = play.step(&self.roster.members, peers, &mut shared.reels, &mut news);
        play.send_snapshots(&self.roster.members, peers);
        let is_over = play.state().is_over();
        if !clips.is_empty() {
            self.clips = play.clips();
            self.show(&clips, peers);
        }

        self.broadcast(&news, peers);
        if is_over {
            self.end_match(peers, shared);
        } else if swapped.is_some() {
            // The hub may have had yet another playbook while this swap was under way.
            self.offer_playbook(peers, shared);
        }
    }

    fn end_match(&mut self, peers: &mut Peers, shared: &mut Shared) {
        let Some(mut play) = self.play.take() else { return };
        self.show(play.finish(&mut shared.reels).as_slice(), peers);
        self.clips = play.clips();
        let (outcome, inputs) = (play.outcome(), play.input_counts());
        self.broadcast(&MatchNews::End(outcome).to_frame(), peers);
        shared.events.push(HubEvent::MatchEnded { room: self.roster.room, outcome, inputs });
        self.reopen(peers, shared);
    }

    fn reopen(&mut self, peers: &mut Peers, shared: &Shared) {
        self.roster.phase = Phase::Gathering;
        self.roster.members.iter_mut().for_each(|member| member.ready = false);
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

    fn broadcast(&self, frames: &[u8], peers: &mut Peers) {
        for member in self.roster.members.iter().filter(|_| !frames.is_empty()) {
            if let Some(peer) = peers.get_mut(&member.peer) {
                peer.outbox.send_bytes(frames);
            }
        }
    }

    fn send_roster(&mut self, peers: &mut Peers) {
        let changed = std::mem::take(&mut self.changed);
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
