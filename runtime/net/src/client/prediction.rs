//! A player's own timeline: their inputs that the server has yet to confirm, played on top of the
//! newest snapshot.

use std::collections::VecDeque;
use std::time::Duration;

use setpiece_playbook::Ticks;
use setpiece_sim::{Ball, Events, Input, Player, PlayerId, State};

use super::clock::Clock;
use super::play::{PlayStats, View};
use super::schedule::Schedule;
use crate::Outbox;
use crate::limits::{MAX_CATCH_UP, MAX_LEAD};
use crate::time::{Epoch, Tick};
use crate::wire::inputs::{Inputs, Intent};
use crate::wire::play::{Feedback, Stamp};

#[derive(Debug)]
struct Step {
    intent: Intent,
    /// What it was predicted to lead to.
    outcome: (Player, Ball),
}

#[derive(Debug)]
pub(super) struct Prediction {
    me: PlayerId,
    clock: Clock,
    /// The tick of the snapshot that this is built on.
    base: Tick,
    /// One for each tick from `base` on, and at most [`MAX_LEAD`].
    steps: VecDeque<Step>,
    /// After all of `steps`.
    state: State,
    /// The epoch whose playbook `state` belongs to.
    epoch: Epoch,
    /// The server has, or no longer needs, every input before this.
    needed: Tick,
    events: Events,
}

impl Prediction {
    pub fn new(me: PlayerId, Stamp { epoch, tick }: Stamp, state: State, now: Duration) -> Self {
        let (clock, steps, events) = (Clock::new(tick, now), VecDeque::new(), Events::default());
        Self { me, clock, base: tick, steps, state, epoch, needed: tick, events }
    }

    pub fn on_snapshot(&mut self, tick: Tick, feedback: Feedback, now: Duration) {
        self.needed = feedback.needed;
        self.clock.on_snapshot(tick, feedback.arrival, now);
    }

    pub fn epoch(&self) -> Epoch {
        self.epoch
    }

    pub fn next_tick(&self) -> Duration {
        self.clock.time_of(self.tick())
    }

    pub fn view<'a>(&'a self, schedule: &'a Schedule) -> Option<View<'a>> {
        schedule.view(self.epoch, &self.state, Some(self.me))
    }

    /// Starts again from a newer snapshot, and replays the inputs that it does not include.
    pub fn reconcile(
        &mut self,
        stamp: Stamp,
        confirmed: &State,
        schedule: &Schedule,
        stats: &mut PlayStats,
    ) {
        let settled = (stamp.tick - self.base) as usize;
        if let Some(step) = settled.checked_sub(1).and_then(|last| self.steps.get(last)) {
            let (player, ball) = &step.outcome;
            stats.corrections +=
                u64::from((player, ball) != (&confirmed[self.me], confirmed.ball()));
        }
        self.steps.drain(..settled.min(self.steps.len()));
        stats.lead = Ticks(self.steps.len() as u32);

        (self.base, self.epoch) = (stamp.tick, stamp.epoch);
        self.state.clone_from(confirmed);
        for at in 0..self.steps.len() {
            self.enter(self.base + at as Tick, schedule);
            self.steps[at] = self.play(self.base + at as Tick, self.steps[at].intent, schedule);
        }
    }

    /// Plays each tick that is due, and queues every input that the server may still be missing.
    pub fn advance(
        &mut self,
        now: Duration,
        schedule: &Schedule,
        mut controls: impl FnMut(&View<'_>) -> Input,
        outbox: &mut Outbox,
    ) {
        let first = self.tick();
        let last = self.clock.due(now).min(self.base + MAX_LEAD - 1);
        for tick in first..=last {
            self.enter(tick, schedule);
            let input = match self.view(schedule) {
                Some(view) if tick >= 0 && last - tick < MAX_CATCH_UP => controls(&view),
                // Nobody was at the controls for a tick that passed in a stall.
                _ => self.steps.back().map_or_else(Input::default, |step| {
                    step.intent.under(self.epoch).movement_only()
                }),
            };
            let step = self.play(tick, Intent { epoch: self.epoch, input }, schedule);
            self.steps.push_back(step);
        }
        if first <= last {
            let unheard = (last + 1 - self.needed).max(1) as usize;
            let intents = self.steps.iter().rev().take(unheard).map(|step| step.intent);
            Inputs::write_all(last, intents, outbox.new_datagram(0));
            self.clock.on_send(last, now);
        }
    }

    /// The next tick to be predicted.
    fn tick(&self) -> Tick {
        self.base + self.steps.len() as Tick
    }

    /// Crosses a swap, as the server will, if one falls on `tick`.
    fn enter(&mut self, tick: Tick, schedule: &Schedule) {
        if let Some((epoch, game)) = schedule.at(tick).filter(|&(epoch, _)| epoch != self.epoch) {
            game.adopt(&mut self.state);
            self.epoch = epoch;
        }
    }

    fn play(&mut self, tick: Tick, intent: Intent, schedule: &Schedule) -> Step {
        if let Some(game) = schedule.game(self.epoch).filter(|_| tick >= 0) {
            game.predict(&mut self.state, self.me, intent.under(self.epoch), &mut self.events);
        }
        Step { intent, outcome: (self.state[self.me].clone(), *self.state.ball()) }
    }
}
