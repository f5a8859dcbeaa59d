//! A running match on the server: the authoritative state, and what is sent about it.

use std::collections::VecDeque;
use std::sync::Arc;

use setpiece_playbook::{Playbook, Ticks};
use setpiece_protocol::close::Violation;
use setpiece_protocol::limits::{MAX_SWAP_WAIT, SWAP_NOTICE, WARM_UP};
use setpiece_protocol::time::{Epoch, Tick};
use setpiece_protocol::wire::control::{Control, Era, Fixture, MatchNews};
use setpiece_protocol::wire::cues::CueRequest;
use setpiece_protocol::wire::play::Stamp;
use setpiece_protocol::{Member, Outbox, Outcome, PeerId, Roster, Starter, Tenure, Training};
use setpiece_replay::Clip;
use setpiece_sim::{Events, Game, Input, Pitch, PlayerId, SetupError, State};

use crate::desk::{Desk, Sitting};
use crate::inputs::{InputCounts, InputQueue};
use crate::peer::Peers;
use crate::relay::{Moment, Relay, Upload};
use crate::room::Shared;
use crate::sheet::Sheet;
use crate::stand_ins::StandIns;
use crate::studio::{RecordingChunk, Step, Studio};

#[derive(Debug)]
pub(crate) struct Play {
    pub desk: Desk,
    pub sheet: Sheet,
    /// That of its most established player at the start.
    pub tenure: Tenure,
    stand_ins: StandIns,
    studio: Studio,
    fixture: Fixture,
    game: Game,
    era: Era,
    /// A swap whose tick has been named.
    next: Option<(Era, Game)>,
    previous_epoch: Option<Epoch>,
    /// Ticks spent waiting for the players to fetch a newer playbook.
    swap_wait: i32,
    state: State,
    /// The next tick to be stepped.
    tick: Tick,
    /// By position in the line-up, and empty while a bot plays there.
    queues: Vec<Option<InputQueue>>,
    counts: InputCounts,
    inputs: Vec<Input>,
    events: Events,
    /// Those of the counts that the hub has yet to add to its own.
    new_counts: InputCounts,
    relay: Relay,
    /// In slow motion, the hub's ticks since the last step.
    rested: u8,
}

impl Play {
    pub fn new(
        fixture: Fixture,
        roster: &Roster,
        tenure: Tenure,
        shared: &mut Shared,
    ) -> Result<Self, SetupError> {
        let (playbook, epoch) = (&shared.playbook, shared.epoch.advance());
        let game = fixture.game(playbook)?;
        let queue = |starter: &Starter| (starter.peer != PeerId::NOBODY).then(InputQueue::new);
        let record = shared.record && fixture.training.is_none();
        Ok(Self {
            desk: Desk::default(),
            sheet: Sheet::default(),
            tenure,
            stand_ins: StandIns::new(&fixture.lineup),
            studio: Studio::new(&game, roster, &fixture.lineup, record.then_some(tenure)),
            era: Era { epoch, playbook: playbook.hash().0, from: -WARM_UP },
            next: None,
            previous_epoch: None,
            swap_wait: 0,
            state: game.start(),
            tick: -WARM_UP,
            queues: fixture.lineup.iter().map(queue).collect(),
            counts: InputCounts::default(),
            inputs: Vec::new(),
            events: Events::default(),
            new_counts: InputCounts::default(),
            relay: Relay::new(roster.room, fixture.lineup.len()),
            rested: 0,
            fixture,
            game,
        })
    }

    pub fn fixture(&self) -> &Fixture {
        &self.fixture
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    /// The playbook that this match has settled on: a named swap's, or else the one in play.
    pub fn playbook(&self) -> &Arc<Playbook> {
        self.next.as_ref().map_or(&self.game, |(_, game)| game).playbook()
    }

    pub fn is_swapping(&self) -> bool {
        self.next.is_some()
    }

    pub fn outcome(&self) -> Outcome {
        Outcome::of(&self.state)
    }

    pub fn input_counts(&self) -> InputCounts {
        self.counts
    }

    pub fn start_frame(&self) -> Vec<u8> {
        MatchNews::Start(self.fixture.clone(), self.era).to_frame()
    }

    /// Tells someone who came to watch what everyone else already knows.
    pub fn introduce(&self, outbox: &mut Outbox) {
        outbox.send_bytes(&self.start_frame());
        if let Some((era, _)) = self.next {
            outbox.send(&MatchNews::Swap(era));
        }
    }

    /// Forgets a connection. If it had a body, a bot plays on with it.
    pub fn leave(&mut self, peer: PeerId) {
        self.desk.forget(peer);
        self.relay.forget(peer);
        if let Some(player) = self.fixture.player(peer) {
            // The same connection may be back as a watcher.
            self.fixture.lineup[player.index()].peer = PeerId::NOBODY;
            self.queues[player.index()] = None;
            self.studio.on_leave(player);
        }
    }

    /// Gives a body back to its player, who is on a new connection.
    pub fn resume(&mut self, player: PlayerId, peer: PeerId) {
        self.fixture.lineup[player.index()].peer = peer;
        self.queues[player.index()] = Some(InputQueue::new());
        self.studio.on_return(player);
    }

    /// The clips that are kept, the oldest first.
    pub fn clips(&self) -> Vec<Clip> {
        self.studio.booth.clips().cloned().collect()
    }

    /// Ends the recording, and returns the clip of a goal that came too late for its aftermath.
    pub fn finish(&mut self, reels: &mut VecDeque<RecordingChunk>) -> Option<Clip> {
        self.studio.finish(&self.state, reels);
        self.studio.booth.freeze()
    }

    pub fn receive(&mut self, peer: PeerId, upload: &Upload) {
        let coming = self.next.as_ref().map(|(era, _)| era.epoch);
        let known = [self.previous_epoch, Some(self.era.epoch), coming];
        match (upload, self.fixture.player(peer)) {
            (Upload::Ack(stamp), _) => self.relay.acknowledge(peer, *stamp),
            (Upload::Pose(pose), Some(player)) => self.relay.pose(player, pose),
            (Upload::Inputs(inputs), Some(player)) if known.contains(&Some(inputs.epoch)) => {
                self.queues[player.index()].iter_mut().for_each(|it| it.receive(self.tick, inputs));
            }
            _ => {}
        }
    }

    /// Clears every move and cooldown, and lets a trial put bodies and the ball where it likes.
    pub fn stage(&mut self, change: impl FnOnce(&mut State)) {
        self.game.adopt(&mut self.state);
        change(&mut self.state);
    }

    pub fn pitch(&self) -> &Pitch {
        self.game.pitch()
    }

    /// Changes a training session from the next step on.
    pub fn set_training(&mut self, training: &Training) {
        self.game.set_routine(&training.routine);
        self.next.iter_mut().for_each(|(_, game)| game.set_routine(&training.routine));
        self.fixture.training = Some(training.clone());
    }

    pub fn fetch_ball(&mut self, player: PlayerId) {
        self.game.fetch_ball(&mut self.state, player);
    }

    /// Counts one of the hub's ticks, and says whether slow motion sits it out.
    pub fn rests(&mut self) -> bool {
        self.rested = (self.rested + 1) % self.slowdown();
        self.rested > 0
    }

    fn slowdown(&self) -> u8 {
        self.fixture.training.as_ref().map_or(1, |training| training.slowdown)
    }

    /// Passes a cue on, and returns whether it was valid.
    pub fn cue(
        &mut self,
        from: PeerId,
        request: &CueRequest<'_>,
        members: &[Member],
        peers: &mut Peers,
    ) -> Result<bool, Violation> {
        self.relay.cue(from, request, &self.state, members, peers)
    }

    /// Names the tick of a change to `newest`, once the players hold it or have had their time.
    pub fn plan_swap(
        &mut self,
        newest: &Arc<Playbook>,
        all_hold_it: bool,
        epochs: &mut Epoch,
        news: &mut Vec<u8>,
    ) {
        if self.next.is_some() || newest.hash().0 == self.era.playbook {
            self.swap_wait = 0;
        } else if !all_hold_it && self.swap_wait < MAX_SWAP_WAIT {
            self.swap_wait += 1;
        } else if let Ok(game) = self.fixture.game(newest) {
            // Slow motion's ticks are longer, and fewer of them give the same notice.
            let notice = (SWAP_NOTICE / Tick::from(self.slowdown())).max(SWAP_NOTICE / 4);
            let from = (self.tick + notice).max(0);
            let era = Era { epoch: epochs.advance(), playbook: newest.hash().0, from };
            news.extend(MatchNews::Swap(era).to_frame());
            self.next = Some((era, game));
        }
    }

    /// Changes playbooks if this is the named tick, which it returns.
    pub fn swap_if_due(&mut self) -> Option<Ticks> {
        let (era, game) = self.next.take_if(|(era, _)| era.from == self.tick)?;
        game.adopt(&mut self.state);
        self.stand_ins.clear();
        self.studio.on_swap(game.playbook());
        self.previous_epoch = Some(self.era.epoch);
        (self.era, self.game) = (era, game);
        Some(self.state.tick())
    }

    /// Takes one step, or one tick of the warm-up, and appends what happened to `news`.
    ///
    /// Returns the clips that the room should see.
    pub fn step(
        &mut self,
        members: &[Member],
        peers: &mut Peers,
        reels: &mut VecDeque<RecordingChunk>,
        news: &mut Vec<u8>,
    ) -> Vec<Clip> {
        let mut clips = Vec::new();
        if self.tick >= 0 {
            let stamp @ Stamp { epoch, tick } = self.stamp();
            self.inputs.clear();
            for (player, queue) in (0..).map(PlayerId).zip(&mut self.queues) {
                let is_heard = queue.as_ref().map(|queue| queue.get(tick).is_some());
                let own = queue.as_mut().map(|queue| queue.take(tick, epoch, &mut self.new_counts));
                let stand_in = match self.fixture.training {
                    Some(_) => None,
                    None => self.stand_ins.think(player, is_heard, &self.game, &self.state),
                };
                self.inputs.push(stand_in.or(own).unwrap_or_default());
            }
            let Self { game, state, fixture, inputs, events, .. } = self;
            let rulings = &mut self.desk.sit(Sitting { game, state, members }, |peer, refusal| {
                if let Some(peer) = peers.get_mut(&peer) {
                    peer.refuse(refusal);
                }
            });
            let now = Moment { game, state, fixture, stamp };
            if fixture.training.is_some() {
                // An edit changes what a claim would be rewound through, and nothing is at stake.
                game.step(state, inputs, events);
            } else {
                self.relay.rule(now, &self.queues, &mut self.new_counts, rulings);
                game.step_ruled(state, inputs, rulings, events);
                clips = self.studio.on_step(Step { game, inputs, rulings, state, events }, reels);
            }
            self.sheet.record(&self.events, |player| self.stand_ins.is_covering(player));
            self.relay.keep_spotlight(members);
            self.relay.on_step(stamp, &self.events, self.state.is_over(), news);
        }
        self.tick += 1;
        clips
    }

    /// Sends any snapshot that is due, and tells the hub what became of the last step's inputs.
    pub fn publish(&mut self, members: &[Member], peers: &mut Peers, shared: &mut Shared) {
        let stamp = self.stamp();
        let now = Moment { game: &self.game, state: &self.state, fixture: &self.fixture, stamp };
        self.relay.send_snapshots(now, &mut self.queues, members, peers);
        self.relay.report(peers, &mut shared.events);
        let counts = std::mem::take(&mut self.new_counts);
        self.counts += counts;
        shared.inputs += counts;
    }

    /// Loses the players' queues, which everything indexes by the line-up.
    #[cfg(feature = "fault-injection")]
    pub fn sabotage(&mut self) {
        self.queues.clear();
    }

    fn stamp(&self) -> Stamp {
        Stamp { epoch: self.era.epoch, tick: self.tick }
    }
}
