//! A player's own timeline: their inputs that the server has yet to confirm, played on top of the
//! newest snapshot.

use std::collections::VecDeque;
use std::time::Duration;

use arrayvec::ArrayVec;
use setpiece_playbook::Ticks;
use setpiece_protocol::limits::{INPUT_INTERVAL, MAX_CATCH_UP, MAX_LEAD, PRESS_REPEATS};
use setpiece_protocol::predict_step;
use setpiece_protocol::time::{Epoch, TICK, Tick};
use setpiece_protocol::wire::{InputBatch, InputFeedback, Stamp, TickInput, TouchClaim};
use setpiece_sim::internal::MAX_BALLS;
use setpiece_sim::{Aim, Ball, Events, Input, Play, Player, PlayerId, State};

use crate::clock::InputClock;
use crate::event::EventQueue;
use crate::interpolation::{CorrectionOffset, balls_between, player_between};
use crate::playbook_swaps::SwapSchedule;
use crate::touches::{TouchReporter, TouchSource};
use crate::{Event, PlayStats, View};

#[derive(Debug)]
struct PredictedTick {
    tick_input: TickInput,
    /// The ball as a touch left it when this tick was first predicted, while that is reserved.
    reserved: Option<Ball>,
    /// What it was last predicted to lead to.
    outcome: (Player, Ball),
}

#[derive(Debug)]
pub(crate) struct Prediction {
    me: PlayerId,
    clock: InputClock,
    /// The snapshot that this is built on, with nothing in it that the server cannot know we saw.
    base: (Stamp, State),
    /// One for each tick from the base on, and at most [`MAX_LEAD`].
    steps: VecDeque<PredictedTick>,
    /// After all of `steps`.
    state: State,
    /// This player and the balls a tick before that.
    before: (Player, ArrayVec<Ball, MAX_BALLS>),
    /// The epoch whose playbook `state` belongs to.
    epoch: Epoch,
    /// The server has, or no longer needs, every input before this.
    needed: Tick,
    last_input: Input,
    /// The newest tick that has been sent, and the last that is to be sent without waiting.
    sent: Tick,
    urgent_until: Tick,
    /// Of this player's body, and of the match ball.
    offsets: [CorrectionOffset; 2],
    events: Events,
}

/// What a prediction reads, and where it reports.
pub(crate) struct PredictionContext<'a> {
    pub now: Duration,
    pub schedule: &'a SwapSchedule,
    pub stats: &'a mut PlayStats,
    pub touches: &'a mut TouchReporter,
    pub events: &'a mut EventQueue,
}

impl PredictionContext<'_> {
    fn report(&mut self, source: TouchSource, epoch: Epoch, touch: (Tick, Play)) {
        if let Some(game) = self.schedule.game(epoch) {
            self.touches.report(source, touch, game.playbook(), self.events);
        }
    }
}

impl Prediction {
    pub fn new(me: PlayerId, stamp: Stamp, state: &State, now: Duration) -> Self {
        Self {
            me,
            clock: InputClock::new(stamp.tick, now),
            base: (stamp, state.clone()),
            steps: VecDeque::new(),
            state: state.clone(),
            before: (state[me].clone(), ArrayVec::new()),
            epoch: stamp.epoch,
            needed: stamp.tick,
            last_input: Input::default(),
            sent: stamp.tick - INPUT_INTERVAL,
            urgent_until: Tick::MIN,
            offsets: Default::default(),
            events: Events::default(),
        }
    }

    pub fn on_snapshot(&mut self, tick: Tick, feedback: InputFeedback, now: Duration) {
        self.needed = feedback.needed;
        self.clock.on_snapshot(tick, feedback, now);
    }

    /// The epochs whose states this holds.
    pub fn epochs(&self) -> [Epoch; 2] {
        [self.base.0.epoch, self.epoch]
    }

    pub fn next_tick(&self) -> Duration {
        self.clock.time_of(self.tick())
    }

    pub fn view<'a>(&'a self, schedule: &'a SwapSchedule) -> Option<View<'a>> {
        schedule.view(self.epoch, &self.state, Some(self.me))
    }

    /// This player and the balls, as they are drawn at `now`.
    pub fn drawn(&self, now: Duration) -> (Player, Vec<Ball>) {
        let share = 1.0 - self.next_tick().saturating_sub(now).div_duration_f32(TICK).min(1.0);
        let mut player = player_between(&self.before.0, &self.state[self.me], share);
        let mut balls = balls_between(&self.before.1, self.state.balls(), share);
        player.body.position += self.offsets[0].at(now);
        balls[0].position += self.offsets[1].at(now);
        (player, balls)
    }

    /// Starts again from a newer snapshot, and replays the inputs that it does not include.
    pub fn reconcile(
        &mut self,
        stamp: Stamp,
        confirmed: &State,
        context: &mut PredictionContext<'_>,
    ) {
        let Some(game) = context.schedule.game(stamp.epoch) else { return };
        let (first, ball) = (self.base.0.tick, confirmed.ball());
        let settled = (stamp.tick - first) as usize;
        if let Some(step) = settled.checked_sub(1).and_then(|last| self.steps.get(last)) {
            let is_as_predicted = step.outcome.0 == confirmed[self.me] && step.outcome.1 == *ball;
            context.stats.corrections += u64::from(!is_as_predicted);
        }
        for (tick, step) in (first..).zip(self.steps.drain(..settled.min(self.steps.len()))) {
            if step.reserved.is_some()
                && !confirmed.shows_touch(self.me, Ticks((stamp.tick - tick) as u32))
            {
                context.stats.touches_lost += 1;
                context.events.push(Event::TouchLost { tick: Ticks(tick as u32) });
            }
        }
        context.stats.lead = Ticks(self.steps.len() as u32);

        self.base.0 = stamp;
        self.base.1.clone_from(confirmed);
        game.narrow(&mut self.base.1, self.me);
        self.replay(context);
    }

    /// Plays each tick that is due, and says whether it is time to send.
    pub fn advance(
        &mut self,
        mut controls: impl FnMut(&View<'_>) -> Input,
        context: &mut PredictionContext<'_>,
    ) -> bool {
        let (first, schedule) = (self.tick(), context.schedule);
        let last = self.clock.due(context.now).min(self.base.0.tick + MAX_LEAD - 1);
        for tick in first..=last {
            self.end_reservations(context);
            self.enter(tick, schedule);
            let input = match self.view(schedule) {
                Some(view) if tick >= 0 && last - tick < MAX_CATCH_UP => controls(&view),
                // A tick that passed during a stall has no input of its own, so it repeats the movement.
                _ => self.steps.back().map_or_else(Input::default, |step| {
                    step.tick_input.under(self.epoch).movement_only()
                }),
            };
            self.predict(tick, input, context);
            self.clock.on_tick();
        }
        first <= last && (first <= self.urgent_until || last - self.sent >= INPUT_INTERVAL)
    }

    /// Appends every input that the server may still be missing.
    pub fn send(&mut self, now: Duration, datagram: &mut Vec<u8>) {
        self.sent = self.tick() - 1;
        let unheard = (self.tick() - self.needed).max(1) as usize;
        let tick_inputs = self.steps.iter().rev().take(unheard).map(|step| step.tick_input);
        InputBatch::write_all(self.sent, tick_inputs, datagram);
        self.clock.on_send(self.sent, now);
    }

    /// The next tick to be predicted.
    fn tick(&self) -> Tick {
        self.base.0.tick + self.steps.len() as Tick
    }

    /// Plays a tick for the first time. A touch of a ball that no other player owns is claimed.
    fn predict(&mut self, tick: Tick, input: Input, context: &mut PredictionContext<'_>) {
        let (seen, mut tick_input) =
            (*self.state.ball(), TickInput { epoch: self.epoch, input, claim: None });
        let mut reserved = None;
        self.remember();
        if let Some(play) = self.play(tick, tick_input, None, context.schedule) {
            context.stats.touches += 1;
            context.report(TouchSource::Prediction, self.epoch, (tick, play));
            if seen.owner.is_none_or(|owner| owner == self.me) {
                let lead = (tick - self.base.0.tick) as u8;
                tick_input.claim = Some(TouchClaim { lead, ball: Aim::at(seen.position) });
                reserved = Some(*self.state.ball());
            }
        }
        let buttons = |input: Input| (input.held, input.jump, input.cancel, input.brake);
        if buttons(std::mem::replace(&mut self.last_input, input)) != buttons(input) {
            self.urgent_until = tick + PRESS_REPEATS;
        }
        self.steps.push_back(PredictedTick { tick_input, reserved, outcome: self.outcome() });
    }

    /// Stops holding against the snapshots any touch that the server has left unsettled too long.
    fn end_reservations(&mut self, context: &mut PredictionContext<'_>) {
        let (first, now) = (self.base.0.tick, self.tick());
        let steps = (first..).zip(&mut self.steps);
        let old = steps.take_while(|(tick, _)| !predict_step::is_reserved(*tick, now));
        if old.filter_map(|(_, step)| step.reserved.take()).count() > 0 {
            self.replay(context);
        }
    }

    fn replay(&mut self, context: &mut PredictionContext<'_>) {
        let shown = self.epoch;
        let places = |state: &State, me| [state[me].body.position, state.ball().position];
        let was = places(&self.state, self.me);
        self.state.clone_from(&self.base.1);
        self.epoch = self.base.0.epoch;
        self.remember();
        for (tick, at) in (self.base.0.tick..).zip(0..self.steps.len()) {
            self.enter(tick, context.schedule);
            if at + 1 == self.steps.len() {
                self.remember();
            }
            let PredictedTick { tick_input, reserved, .. } = self.steps[at];
            // A swap clears moves, and so the touches that they made.
            let reserved = reserved.filter(|_| tick_input.epoch == self.epoch);
            let touch = self.play(tick, tick_input, reserved, context.schedule);
            if let Some(play) = touch.filter(|_| self.epoch == shown) {
                context.report(TouchSource::Replay, shown, (tick, play));
            }
            self.steps[at].outcome = self.outcome();
        }
        for (at, now) in places(&self.state, self.me).into_iter().enumerate() {
            self.offsets[at].absorb(was[at], now, context.now);
        }
    }

    /// Crosses a swap, as the server will, if one falls on `tick`.
    fn enter(&mut self, tick: Tick, schedule: &SwapSchedule) {
        if let Some((epoch, game)) = schedule.at(tick).filter(|&(epoch, _)| epoch != self.epoch) {
            game.adopt(&mut self.state);
            self.epoch = epoch;
        }
    }

    fn play(
        &mut self,
        tick: Tick,
        tick_input: TickInput,
        reserved: Option<Ball>,
        schedule: &SwapSchedule,
    ) -> Option<Play> {
        let game = schedule.game(self.epoch).filter(|_| tick >= 0)?;
        let input = tick_input.under(self.epoch);
        predict_step::step(game, &mut self.state, self.me, input, reserved, &mut self.events)
    }

    fn remember(&mut self) {
        self.before = (self.state[self.me].clone(), self.state.balls().iter().copied().collect());
    }

    fn outcome(&self) -> (Player, Ball) {
        (self.state[self.me].clone(), *self.state.ball())
    }
}
