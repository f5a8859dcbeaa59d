//! A running match on the server: the authoritative state, and what is sent about it.

use std::collections::VecDeque;
use std::sync::Arc;

use setpiece_playbook::{Playbook, Ticks};
use setpiece_replay::Clip;
use setpiece_sim::{Events, Game, Input, PlayerId, SetupError, State};

use super::desk::{Desk, Sitting};
use super::inputs::{InputCounts, InputQueue};
use super::peer::Peers;
use super::room::Shared;
use super::sheet::Sheet;
use super::stand_ins::StandIns;
use super::studio::{Reel, Step, Studio};
use crate::limits::{MAX_DATAGRAM_BYTES, MAX_SWAP_WAIT, SNAPSHOT_INTERVAL, SWAP_NOTICE, WARM_UP};
use crate::time::{Epoch, Tick};
use crate::wire::control::{Control, Era, Fixture, MatchNews};
use crate::wire::inputs::Inputs;
use crate::wire::play::{self as wire, Stamp};
use crate::{Member, Outbox, Outcome, PeerId, Roster, Starter};

#[derive(Debug)]
pub(super) struct Play {
    pub desk: Desk,
    pub sheet: Sheet,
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
    snapshot: Vec<u8>,
}

impl Play {
    pub fn new(fixture: Fixture, roster: &Roster, shared: &mut Shared) -> Result<Self, SetupError> {
        let (playbook, epoch) = (&shared.playbook, shared.epoch.advance());
        let game = fixture.game(playbook)?;
        let queue = |starter: &Starter| (starter.peer != PeerId::NOBODY).then(InputQueue::new);
        Ok(Self {
            desk: Desk::default(),
            sheet: Sheet::default(),
            stand_ins: StandIns::default(),
            studio: Studio::new(&game, roster, &fixture.lineup, shared.record),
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
            snapshot: Vec::new(),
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
        let state = &self.state;
        Outcome { score: state.score(), ticks: state.tick(), abandoned: !state.is_over() }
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
        if let Some(player) = self.fixture.player(peer)
            && self.queues[player.index()].take().is_some()
        {
            self.studio.on_leave(player);
        }
    }

    /// Gives a body back to its player, who is on a new connection.
    pub fn resume(&mut self, player: PlayerId, peer: PeerId) {
        self.fixture.lineup[player.index()].peer = peer;
        self.queues[player.index()] = Some(InputQueue::new());
        self.stand_ins.relieve(player);
    }

    /// The clips that are kept, the oldest first.
    pub fn clips(&self) -> Vec<Clip> {
        self.studio.booth.clips().cloned().collect()
    }

    /// Ends the recording, and returns the clip of a goal that came too late for its aftermath.
    pub fn finish(&mut self, reels: &mut VecDeque<Reel>) -> Option<Clip> {
        self.studio.finish(&self.state, reels);
        self.studio.booth.freeze()
    }

    pub fn receive(&mut self, peer: PeerId, inputs: &Inputs) {
        let coming = self.next.as_ref().map(|(era, _)| era.epoch);
        let known = [self.previous_epoch, Some(self.era.epoch), coming];
        if known.contains(&Some(inputs.epoch))
            && let Some(player) = self.fixture.player(peer)
            && let Some(queue) = &mut self.queues[player.index()]
        {
            queue.receive(self.tick, inputs);
        }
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
            let from = (self.tick + SWAP_NOTICE).max(0);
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
        reels: &mut VecDeque<Reel>,
        news: &mut Vec<u8>,
    ) -> Vec<Clip> {
        let mut clips = Vec::new();
        if self.tick >= 0 {
            let Stamp { epoch, tick } = self.stamp();
            self.inputs.clear();
            self.inputs.extend((0..).zip(&mut self.queues).map(|(at, queue)| match queue {
                Some(queue) => queue.take(tick, epoch, &mut self.counts),
                None => self.stand_ins.think(PlayerId(at), &self.game, &self.state),
            }));
            let Self { game, state, inputs, events, .. } = self;
            let rulings = &self.desk.sit(Sitting { game, state, members }, |peer, refusal| {
                if let Some(peer) = peers.get_mut(&peer) {
                    peer.refuse(refusal);
                }
            });
            game.step_ruled(state, inputs, rulings, events);
            clips = self.studio.on_step(Step { game, inputs, rulings, state, events }, reels);
            if !self.events.is_empty() {
                self.sheet.record(&self.events, |player| {
                    let is_bot = self.fixture.lineup[player.index()].peer == PeerId::NOBODY;
                    !is_bot && self.queues[player.index()].is_none()
                });
                wire::write_events(self.stamp(), &self.events, news);
            }
        }
        self.tick += 1;
        clips
    }

    /// On a snapshot's tick, gives everyone the same bytes and each player their own part as well.
    pub fn send_snapshots(&mut self, members: &[Member], peers: &mut Peers) {
        if self.tick % SNAPSHOT_INTERVAL != 0 {
            return;
        }
        let stamp = self.stamp();
        self.snapshot.clear();
        wire::write_snapshot(stamp, &mut self.snapshot, |out| {
            self.game.write_shared(&self.state, out);
        });
        for member in members {
            let Some(peer) = peers.get_mut(&member.peer) else { continue };
            let datagram = peer.outbox.new_datagram(MAX_DATAGRAM_BYTES);
            datagram.extend_from_slice(&self.snapshot);
            if let Some(player) = self.fixture.player(member.peer)
                && let Some(queue) = &mut self.queues[player.index()]
            {
                wire::write_own(stamp.tick, queue.report(stamp.tick), datagram, |out| {
                    self.game.write_private(&self.state, player, out);
                });
            }
        }
    }

    /// Loses the players' queues, which everything indexes by the line-up.
    #[cfg(test)]
    pub fn sabotage(&mut self) {
        self.queues.clear();
    }

    fn stamp(&self) -> Stamp {
        Stamp { epoch: self.era.epoch, tick: self.tick }
    }
}
