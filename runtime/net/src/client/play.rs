//! A match on the client: the newest state that the server confirmed, and the prediction past it.

use std::sync::Arc;
use std::time::Duration;

use setpiece_playbook::Ticks;
use setpiece_sim::{Game, Input, PlayerId, State};

use super::Event;
use super::prediction::Prediction;
use super::schedule::Schedule;
use crate::close::Violation;
use crate::wire::control::{Era, Fixture};
use crate::wire::play::{self as wire, Snapshot, Stamp};
use crate::{Outbox, PeerId, Starter};

/// A match at one moment.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct View<'a> {
    /// The playbook, the pitch and the set-up.
    pub game: &'a Game,
    /// Where everything is.
    pub state: &'a State,
    /// The body that this client controls. A watcher has none.
    pub player: Option<PlayerId>,
    /// Who is behind each body, in the order of the state's players.
    pub lineup: &'a [Starter],
}

/// How replication is going.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlayStats {
    /// Snapshots taken in, leaving out any that came after a newer one.
    pub snapshots: u64,
    /// Snapshots in which this player or the ball was not as predicted.
    pub corrections: u64,
    /// How far the prediction was past the newest snapshot when that arrived.
    pub lead: Ticks,
}

#[derive(Debug)]
pub(super) struct Play {
    pub schedule: Schedule,
    me: Option<PlayerId>,
    confirmed: Option<(Stamp, State)>,
    prediction: Option<Prediction>,
    /// Whether a snapshot has come since the prediction was last rebuilt.
    unreconciled: bool,
}

impl Play {
    pub fn new(fixture: Fixture, era: Era, me: PeerId) -> Self {
        let (me, schedule) = (fixture.player(me), Schedule::new(fixture, era));
        Self { schedule, me, confirmed: None, prediction: None, unreconciled: false }
    }

    pub fn announce(&mut self, era: Era) -> Result<(), Violation> {
        // A state is only safe to step with its own epoch's playbook.
        let confirmed = self.confirmed.as_ref().map(|(stamp, _)| stamp.epoch);
        let held = [confirmed, self.prediction.as_ref().map(Prediction::epoch)];
        if held.contains(&Some(era.epoch)) || self.schedule.names(era.epoch) {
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
        let previous = match &self.confirmed {
            Some((newest, _)) if newest.tick >= stamp.tick => return Ok(()),
            Some((newest, state)) if newest.epoch == stamp.epoch => Some(state),
            _ => None,
        };
        let own = self.me.zip(snapshot.own);
        let private = own.map(|(me, (_, private))| (me, private));
        let state = game.read_state(snapshot.shared, private, previous)?;
        if let Some((me, (feedback, _))) = own {
            let prediction = || Prediction::new(me, stamp, state.clone(), now);
            self.prediction.get_or_insert_with(prediction).on_snapshot(stamp.tick, feedback, now);
        }
        (self.confirmed, self.unreconciled) = (Some((stamp, state)), true);
        stats.snapshots += 1;
        Ok(())
    }

    /// One tick's events, unless their playbook has not arrived and they cannot be understood.
    pub fn read_events(&self, payload: &[u8]) -> Result<Option<Event>, Violation> {
        let (stamp, events) = wire::read_events(payload)?;
        let Some(game) = self.schedule.game(stamp.epoch) else { return Ok(None) };
        if !events.iter().all(|event| event.fits(game)) {
            return Err(Violation::Unexpected("an event names an unknown player or move"));
        }
        let (tick, playbook) = (Ticks(stamp.tick.max(0) as u32), Arc::clone(game.playbook()));
        Ok(Some(Event::Played { tick, events, playbook }))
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
    ) {
        let (Some(prediction), Some((stamp, state))) = (&mut self.prediction, &self.confirmed)
        else {
            return;
        };
        // Once for however many snapshots came: only the newest matters.
        if std::mem::take(&mut self.unreconciled) {
            prediction.reconcile(*stamp, state, &self.schedule, stats);
        }
        prediction.advance(now, &self.schedule, controls, outbox);
    }

    pub fn view(&self) -> Option<View<'_>> {
        match &self.prediction {
            Some(prediction) => prediction.view(&self.schedule),
            None => self.confirmed(),
        }
    }

    pub fn confirmed(&self) -> Option<View<'_>> {
        let (stamp, state) = self.confirmed.as_ref()?;
        self.schedule.view(stamp.epoch, state, self.me)
    }
}
