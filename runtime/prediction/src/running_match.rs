//! A match on the client: the newest state that the server confirmed, and the prediction past it.

use std::sync::Arc;
use std::time::Duration;

use setpiece_playbook::{Named, Part, Ticks};
use setpiece_protocol::limits::{INPUT_BUDGET_BYTES, WATCHER_ACK_INTERVAL};
use setpiece_protocol::time::Tick;
use setpiece_protocol::wire::{Era, MatchSetup, Snapshot, Stamp};
use setpiece_protocol::{Outbox, PeerId, Violation, wire};
use setpiece_sim::{Input, MoveEvent, PlayerId};

use crate::event::EventQueue;
use crate::interpolation::{balls_between, player_between};
use crate::playbook_swaps::SwapSchedule;
use crate::poses::PoseBlender;
use crate::prediction::{Prediction, PredictionContext};
use crate::snapshot_buffer::SnapshotBuffer;
use crate::touches::{TouchReporter, TouchSource};
use crate::{Event, PlayStats, Scene, View};

#[derive(Debug)]
pub(crate) struct RunningMatch {
    pub schedule: SwapSchedule,
    pub poses: PoseBlender,
    pub spotlight: Option<PlayerId>,
    pub is_paused: bool,
    me: Option<PlayerId>,
    snapshots: SnapshotBuffer,
    /// The newest snapshot that the server has been told of.
    acknowledged: Option<Tick>,
    prediction: Option<Prediction>,
    touches: TouchReporter,
    /// Whether a snapshot has come since the prediction was last rebuilt.
    unreconciled: bool,
}

impl RunningMatch {
    pub fn new(setup: MatchSetup, era: Era, me: PeerId) -> Self {
        Self {
            poses: PoseBlender::new(setup.lineup.len()),
            spotlight: None,
            is_paused: false,
            me: setup.player(me),
            schedule: SwapSchedule::new(setup, era),
            snapshots: SnapshotBuffer::default(),
            acknowledged: None,
            prediction: None,
            touches: TouchReporter::default(),
            unreconciled: false,
        }
    }

    pub fn announce(&mut self, era: Era) -> Result<(), Violation> {
        // A state is only safe to step with its own epoch's playbook.
        let mut held =
            self.prediction.iter().flat_map(Prediction::epochs).chain(self.snapshots.epochs());
        if held.any(|epoch| epoch == era.epoch) || self.schedule.names(era.epoch) {
            return Err(Violation::Unexpected("a swap needs a new epoch"));
        }
        self.schedule.announce(era);
        Ok(())
    }

    pub fn receive(
        &mut self,
        now: Duration,
        snapshot: &Snapshot<'_>,
        stats: &mut PlayStats,
    ) -> Result<(), Violation> {
        let stamp = snapshot.stamp;
        // An unknown epoch is another match's, or one whose playbook is still on its way.
        let Some(game) = self.schedule.game(stamp.epoch) else { return Ok(()) };
        let previous = match self.snapshots.newest() {
            Some((newest, _)) if newest.tick >= stamp.tick => return Ok(()),
            Some((newest, state)) if newest.epoch == stamp.epoch => Some(state),
            _ => None,
        };
        let base = snapshot.base.map(|tick| self.snapshots.get(Stamp { tick, ..stamp }));
        if base == Some(None) {
            // It is for an earlier visit to this room. A full state comes when that is a second old.
            return Ok(());
        }
        let own = self.me.zip(snapshot.own);
        let private = own.map(|(me, (_, private))| (me, private));
        let state = game.read_state(snapshot.shared, private, base.flatten(), previous)?;
        if let Some((me, (feedback, _))) = own {
            let prediction = || Prediction::new(me, stamp, &state, now);
            self.prediction.get_or_insert_with(prediction).on_snapshot(stamp.tick, feedback, now);
        }
        self.snapshots.push(stamp, state, snapshot.base, now);
        self.unreconciled = true;
        stats.snapshots += 1;
        Ok(())
    }

    /// Passes one tick's events on, unless their playbook has not arrived and they cannot be
    /// understood.
    pub fn receive_events(
        &mut self,
        payload: &[u8],
        out: &mut EventQueue,
    ) -> Result<(), Violation> {
        let (stamp, events) = wire::read_events(payload)?;
        let Some(game) = self.schedule.game(stamp.epoch) else { return Ok(()) };
        if !events.iter().all(|event| event.fits(game)) {
            return Err(Violation::Unexpected("an event names an unknown player or move"));
        }
        let (tick, playbook) = (stamp.tick.max(0), Arc::clone(game.playbook()));
        // A touch names its move in the playbook of the view, which a swap may have replaced.
        let is_shown = self.prediction.as_ref().is_some_and(|it| it.epochs()[1] == stamp.epoch);
        for event in events.iter().filter(|_| is_shown) {
            if let setpiece_sim::Event::Move(play, MoveEvent::Touched) = *event
                && Some(play.player) == self.me
            {
                self.touches.report(TouchSource::Server, (tick, play), &playbook, out);
            }
        }
        out.push(Event::Played { tick: Ticks(tick as u32), events, playbook });
        Ok(())
    }

    pub fn next_tick(&self) -> Option<Duration> {
        self.prediction.as_ref().map(Prediction::next_tick)
    }

    pub fn advance(
        &mut self,
        now: Duration,
        controls: impl FnMut(&View<'_>) -> Input,
        outbox: &mut Outbox,
        stats: &mut PlayStats,
        events: &mut EventQueue,
    ) {
        let Some(&(stamp, ref state)) = self.snapshots.newest() else { return };
        let (Some(prediction), Some(me)) = (&mut self.prediction, self.me) else {
            if self.acknowledged.is_none_or(|tick| stamp.tick - tick >= WATCHER_ACK_INTERVAL) {
                self.acknowledged = Some(stamp.tick);
                wire::write_ack(stamp, outbox.new_datagram(0));
            }
            return;
        };
        let (schedule, touches) = (&self.schedule, &mut self.touches);
        let context = &mut PredictionContext { now, schedule, stats, touches, events };
        // Once for however many snapshots came: only the newest matters.
        if std::mem::take(&mut self.unreconciled) {
            prediction.reconcile(stamp, state, context);
        }
        if prediction.advance(controls, context) {
            let datagram = outbox.new_datagram(2 * INPUT_BUDGET_BYTES);
            prediction.send(now, datagram);
            wire::write_ack(stamp, datagram);
            self.poses.send(me, now, datagram);
        }
    }

    pub fn scene(&self, now: Duration) -> Option<Scene<'_>> {
        let (view, (epoch, [from, to], share)) = (self.view()?, self.snapshots.around(now)?);
        let pairs = from.players().iter().zip(to.players());
        let mut players: Vec<_> = pairs.map(|(from, to)| player_between(from, to, share)).collect();
        let mut balls = balls_between(from.balls(), to.balls(), share);
        if let (Some(prediction), Some(me)) = (&self.prediction, self.me) {
            if prediction.epochs()[1] != epoch {
                // Their moves are indices into the playbook that the prediction has just left.
                players.iter_mut().for_each(|player| player.moves.current = None);
                balls[0].played = None;
            }
            let (player, mut predicted) = prediction.drawn(now);
            // A ball in another player's hands has to be drawn where that player is.
            if predicted[0].held && predicted[0].owner != Some(me) {
                predicted[0] = balls[0];
            }
            (players[me.index()], balls) = (player, predicted);
        }
        for (at, player) in players.iter_mut().enumerate() {
            let is_free = player.moves.current.is_none() && player.moves.prone == 0;
            for &part in Part::ALL.iter().filter(|_| is_free) {
                let (sprung, posed) = (player.rig.angles(part), self.poses.angles(at, part, now));
                player.rig.bend(part, [sprung[0] + posed[0], sprung[1] + posed[1]]);
            }
        }
        let spotlight = self.spotlight.filter(|player| player.index() < players.len());
        Some(Scene { view, players, balls, spotlight })
    }

    pub fn view(&self) -> Option<View<'_>> {
        match &self.prediction {
            Some(prediction) => prediction.view(&self.schedule),
            None => self.confirmed(),
        }
    }

    pub fn confirmed(&self) -> Option<View<'_>> {
        let (stamp, state) = self.snapshots.newest()?;
        self.schedule.view(stamp.epoch, state, self.me)
    }
}
