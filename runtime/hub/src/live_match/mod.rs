//! A running match on the server: the authoritative state, its steps, and swaps of its playbook.

mod appeals;
mod recorder;
mod scenario;
mod stand_ins;
mod statistics;
mod team_sheet;

use std::sync::Arc;
use std::time::Duration;

use setpiece_bots::MoveCatalog;
use setpiece_playbook::{Playbook, Ticks};
use setpiece_protocol::limits::{MAX_SWAP_WAIT, SWAP_NOTICE, WARM_UP};
use setpiece_protocol::time::{Epoch, Tick};
use setpiece_protocol::wire::cues::CueRequest;
use setpiece_protocol::wire::{ControlMessage, Era, MatchSetup, MatchUpdate, Stamp};
use setpiece_protocol::{
    Appeal, Member, Outcome, PeerId, Refusal, Roster, Starter, Training, Violation,
};
use setpiece_replay::Clip;
use setpiece_sim::{Events, Game, Input, Pitch, PlayerId, SetupError, State};

use self::appeals::{AppealContext, Appeals};
use self::recorder::{RecordedStep, RoomRecorder};
pub use self::scenario::Scenario;
use self::stand_ins::StandIns;
pub(crate) use self::team_sheet::TeamSheet;
use crate::InputCounts;
use crate::replication::{DatagramMessage, InputQueue, MatchView, Replicator};
use crate::room_io::{MatchIds, PeerOutput, RoomContext, RoomOutputs};

#[derive(Debug)]
pub(crate) struct LiveMatch {
    pub is_paused: bool,
    appeals: Appeals,
    team_sheet: TeamSheet,
    stand_ins: StandIns,
    recorder: RoomRecorder,
    setup: MatchSetup,
    game: Game,
    /// The playbook in play, its epoch, and the tick from which it applies.
    era: Era,
    /// A swap of playbooks whose tick has been announced.
    pending_swap: Option<(Era, Game)>,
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
    replicator: Replicator,
    /// In slow motion, the hub's ticks since the last step.
    skipped_ticks: u8,
}

impl LiveMatch {
    pub fn new(
        setup: MatchSetup,
        team_sheet: TeamSheet,
        roster: &Roster,
        context: &mut RoomContext<'_>,
    ) -> Result<Self, SetupError> {
        let (playbook, epoch) = (context.playbook, context.ids.next_epoch());
        let game = setup.game(playbook)?;
        let queue = |starter: &Starter| (starter.peer != PeerId::NOBODY).then(InputQueue::new);
        let record =
            (context.config.record && setup.training.is_none()).then_some(team_sheet.tenure());
        Ok(Self {
            is_paused: false,
            appeals: Appeals::default(),
            team_sheet,
            stand_ins: StandIns::new(
                &setup.lineup,
                roster.settings.difficulty,
                context.catalog.cloned(),
            ),
            recorder: RoomRecorder::new(&game, roster, &setup.lineup, record),
            era: Era { epoch, playbook: playbook.hash().0, from: -WARM_UP },
            pending_swap: None,
            previous_epoch: None,
            swap_wait: 0,
            state: game.start(),
            tick: -WARM_UP,
            queues: setup.lineup.iter().map(queue).collect(),
            counts: InputCounts::default(),
            inputs: Vec::new(),
            events: Events::default(),
            replicator: Replicator::new(roster.room, setup.lineup.len()),
            skipped_ticks: 0,
            setup,
            game,
        })
    }

    pub fn setup(&self) -> &MatchSetup {
        &self.setup
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    /// The playbook that this match has settled on: an announced swap's, or else the one in play.
    pub fn playbook(&self) -> &Arc<Playbook> {
        self.pending_swap.as_ref().map_or(&self.game, |(_, game)| game).playbook()
    }

    pub fn is_swapping(&self) -> bool {
        self.pending_swap.is_some()
    }

    pub fn outcome(&self) -> Outcome {
        Outcome::of(&self.state)
    }

    pub fn input_counts(&self) -> InputCounts {
        self.counts
    }

    pub fn team_sheet(&self) -> &TeamSheet {
        &self.team_sheet
    }

    pub fn statistics(&self) -> MatchUpdate {
        MatchUpdate::Statistics(self.team_sheet.statistics())
    }

    pub fn note_ping(&mut self, peer: PeerId, ping: Duration) {
        if let Some(player) = self.setup.player(peer) {
            self.team_sheet.note_ping(player, ping);
        }
    }

    pub fn start_update(&self) -> MatchUpdate {
        MatchUpdate::Start(self.setup.clone(), self.era)
    }

    /// Tells someone who has just joined or returned of the match, and of any announced swap.
    pub fn introduce(&self, to: PeerId, out: &mut RoomOutputs) {
        out.send(to, &self.start_update());
        if let Some((era, _)) = self.pending_swap {
            out.send(to, &MatchUpdate::Swap(era));
        }
    }

    /// Keeps an appeal for the next step.
    pub fn appeal(&mut self, from: PeerId, appeal: Appeal) -> Result<(), Refusal> {
        self.appeals.receive(from, appeal)
    }

    /// Notes on the team sheet that a player has given up their place.
    pub fn note_left_for_good(&mut self, player: PlayerId) {
        self.team_sheet.note_left(player);
    }

    /// Forgets a connection. If it had a body, a bot plays on with it.
    pub fn leave(&mut self, peer: PeerId) {
        self.appeals.forget(peer);
        self.replicator.forget(peer);
        if let Some(player) = self.setup.player(peer) {
            // The same connection may be back as a watcher.
            self.setup.lineup[player.index()].peer = PeerId::NOBODY;
            self.queues[player.index()] = None;
            self.recorder.on_leave(player);
        }
    }

    /// Gives a body back to its player, who is on a new connection.
    pub fn resume(&mut self, player: PlayerId, peer: PeerId) {
        self.setup.lineup[player.index()].peer = peer;
        self.queues[player.index()] = Some(InputQueue::new());
        self.recorder.on_return(player);
    }

    /// The clips that are kept, the oldest first.
    pub fn clips(&self) -> Vec<Clip> {
        self.recorder.clips().cloned().collect()
    }

    /// Ends the recording. Returns the clip of a goal so late that its clip was still being filled.
    pub fn finish(&mut self, context: &mut RoomContext<'_>) -> Option<Clip> {
        self.recorder.finish(&self.state, context)
    }

    pub fn receive(&mut self, peer: PeerId, message: &DatagramMessage) {
        match message {
            DatagramMessage::Ack(stamp) => self.replicator.acknowledge(peer, *stamp),
            DatagramMessage::Pose(pose) => {
                if let Some(player) = self.setup.player(peer) {
                    self.replicator.pose(player, pose);
                }
            }
            DatagramMessage::Inputs(inputs) => {
                let coming = self.pending_swap.as_ref().map(|(era, _)| era.epoch);
                let known = [self.previous_epoch, Some(self.era.epoch), coming];
                if let Some(player) = self.setup.player(peer)
                    && known.contains(&Some(inputs.epoch))
                    && let Some(queue) = &mut self.queues[player.index()]
                {
                    queue.receive(self.tick, inputs);
                }
            }
        }
    }

    /// Clears every move and cooldown, and places the scenario's players and ball.
    pub fn set_scenario(&mut self, scenario: &Scenario) {
        self.game.adopt(&mut self.state);
        scenario.apply(&mut self.state);
    }

    pub fn pitch(&self) -> &Pitch {
        self.game.pitch()
    }

    /// Changes a training session from the next step on.
    pub fn set_training(&mut self, training: &Training) {
        self.game.set_routine(&training.routine);
        self.pending_swap.iter_mut().for_each(|(_, game)| game.set_routine(&training.routine));
        self.setup.training = Some(training.clone());
    }

    pub fn fetch_ball(&mut self, player: PlayerId) {
        self.game.fetch_ball(&mut self.state, player);
    }

    /// Counts one of the hub's ticks, and says whether slow motion skips it.
    pub fn skips_tick(&mut self) -> bool {
        self.skipped_ticks = (self.skipped_ticks + 1) % self.slowdown();
        self.skipped_ticks > 0
    }

    fn slowdown(&self) -> u8 {
        self.setup.training.as_ref().map_or(1, |training| training.slowdown)
    }

    /// Passes a cue on, and returns whether it was valid.
    pub fn cue(
        &mut self,
        from: PeerId,
        request: &CueRequest<'_>,
        members: &[Member],
        out: &mut RoomOutputs,
    ) -> Result<bool, Violation> {
        self.replicator.cue(from, request, &self.state, members, out)
    }

    /// Announces a swap to `newest`, once every player has loaded it or the wait has run out.
    pub fn plan_swap(
        &mut self,
        newest: &Arc<Playbook>,
        all_loaded: bool,
        ids: &mut MatchIds,
        update: &mut Vec<u8>,
    ) {
        if self.pending_swap.is_some() || newest.hash().0 == self.era.playbook {
            self.swap_wait = 0;
        } else if !all_loaded && self.swap_wait < MAX_SWAP_WAIT {
            self.swap_wait += 1;
        } else if let Ok(game) = self.setup.game(newest) {
            // Slow motion's ticks are longer, and fewer of them give the same notice.
            let notice = (SWAP_NOTICE / Tick::from(self.slowdown())).max(SWAP_NOTICE / 4);
            let from = (self.tick + notice).max(0);
            let era = Era { epoch: ids.next_epoch(), playbook: newest.hash().0, from };
            update.extend(MatchUpdate::Swap(era).to_frame());
            self.pending_swap = Some((era, game));
        }
    }

    /// Changes playbooks if this is the announced tick, which it returns.
    pub fn swap_if_due(&mut self, catalog: Option<&Arc<MoveCatalog>>) -> Option<Ticks> {
        let (era, game) = self.pending_swap.take_if(|(era, _)| era.from == self.tick)?;
        game.adopt(&mut self.state);
        self.stand_ins.on_swap(catalog.cloned());
        self.recorder.on_swap(game.playbook());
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
        update: &mut Vec<u8>,
        context: &mut RoomContext<'_>,
    ) -> Vec<Clip> {
        let mut clips = Vec::new();
        if self.tick >= 0 {
            let (stamp, mut counts) = (self.stamp(), InputCounts::default());
            self.gather_inputs(&mut counts);
            let Self { game, state, setup, inputs, events, .. } = self;
            let refuse = |peer, refusal| context.out.push(peer, PeerOutput::Refused(refusal));
            let rulings =
                &mut self.appeals.take_rulings(AppealContext { game, state, members }, refuse);
            if setup.training.is_some() {
                // Claims are not validated in training: an edit changes what they would be rewound
                // through, and there is no result to protect.
                game.step(state, inputs, events);
            } else {
                let now = MatchView { game, state, setup, stamp };
                self.replicator.validate_claims(
                    now,
                    &self.queues,
                    &mut counts,
                    rulings,
                    context.out,
                );
                game.step_ruled(state, inputs, rulings, events);
                clips = self
                    .recorder
                    .on_step(RecordedStep { game, inputs, rulings, state, events }, context);
            }
            self.counts += counts;
            context.out.input_counts += counts;
            self.team_sheet
                .record(&self.game, &self.events, |player| self.stand_ins.is_covering(player));
            self.replicator.check_spotlight(members);
            self.replicator.on_step(stamp, &self.events, self.state.is_over(), update);
        }
        self.tick += 1;
        clips
    }

    /// Sends each member a snapshot, if one is due.
    pub fn send_snapshots(&mut self, members: &[Member], out: &mut RoomOutputs) {
        let stamp = self.stamp();
        let now = MatchView { game: &self.game, state: &self.state, setup: &self.setup, stamp };
        self.replicator.send_snapshots(now, &mut self.queues, members, out);
    }

    /// Loses the players' queues, which everything indexes by the line-up.
    #[cfg(feature = "fault-injection")]
    pub fn corrupt(&mut self) {
        self.queues.clear();
    }

    /// Fills `inputs` for the next step: each player's own, or else a stand-in's.
    fn gather_inputs(&mut self, counts: &mut InputCounts) {
        let Stamp { epoch, tick } = self.stamp();
        self.inputs.clear();
        for (player, queue) in (0..).map(PlayerId).zip(&mut self.queues) {
            let is_on_time = queue.as_ref().map(|queue| queue.get(tick).is_some());
            let own = queue.as_mut().map(|queue| queue.take(tick, epoch, counts));
            let stand_in = match self.setup.training {
                Some(_) => None,
                None => self.stand_ins.think(player, is_on_time, &self.game, &self.state),
            };
            self.inputs.push(stand_in.or(own).unwrap_or_default());
        }
    }

    fn stamp(&self) -> Stamp {
        Stamp { epoch: self.era.epoch, tick: self.tick }
    }
}
