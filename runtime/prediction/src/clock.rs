//! The client's clock, which runs just far enough ahead for its inputs to reach the server in time.
//!
//! The server reports which of its ticks an input arrived before, and the client knows when it sent
//! that input. Each pair says outright what the clock should read, whatever it read at the time. So
//! a report that is a round trip old causes no overshoot, and no ping is measured or trusted.

use std::collections::VecDeque;
use std::time::Duration;

use setpiece_protocol::limits::{MAX_EXTRA_MARGIN, MAX_LEAD};
use setpiece_protocol::time::{TICK, Tick};
use setpiece_protocol::wire::{InputArrival, InputFeedback};

const TICK_NANOS: i64 = TICK.as_nanos() as i64;

/// How early the newest input of a datagram should arrive. With three ticks, movement outlives one
/// lost datagram, and a press two in a row.
const MARGIN: i64 = 3 * TICK_NANOS;
/// Reports to judge by: about a second's worth.
const SAMPLES: usize = 32;
/// One in this many is set aside as a stall, so that a single hiccup does not add delay.
const OUTLIERS: usize = 10;
/// An error this small is timer noise, and is left alone.
const DEAD_BAND: i64 = TICK_NANOS / 4;
/// The most that a tick is stretched or squeezed by: 5%, which a player does not notice.
const SLEW: i64 = TICK_NANOS / 20;
/// So far ahead that slewing back would take five seconds.
const FAR_AHEAD: i64 = 15 * TICK_NANOS;
/// Sends to remember: the longest lead, there and back.
const SENDS: usize = 2 * MAX_LEAD as usize;

#[derive(Debug)]
pub(crate) struct InputClock {
    /// Added to local time, in nanoseconds, it gives the time in the match.
    offset: i64,
    /// The offset that the reports call for.
    target: Option<i64>,
    samples: VecDeque<i64>,
    sends: VecDeque<(Tick, Duration)>,
}

impl InputClock {
    /// A clock that knows only that the server had reached `tick` by `now`.
    pub fn new(tick: Tick, now: Duration) -> Self {
        let (samples, sends) = (VecDeque::new(), VecDeque::new());
        Self { offset: offset_for(tick, now), target: None, samples, sends }
    }

    /// The newest tick whose input is due.
    pub fn due(&self, now: Duration) -> Tick {
        let tick = (nanos(now) + self.offset).div_euclid(TICK_NANOS);
        tick.clamp(Tick::MIN.into(), Tick::MAX.into()) as Tick
    }

    pub fn time_of(&self, tick: Tick) -> Duration {
        Duration::from_nanos((i64::from(tick) * TICK_NANOS - self.offset).max(0) as u64)
    }

    /// Notes that inputs up to `newest` left at `now`.
    pub fn on_send(&mut self, newest: Tick, now: Duration) {
        push_bounded(&mut self.sends, (newest, now), SENDS);
    }

    /// Takes one step toward the target.
    pub fn on_tick(&mut self) {
        let error = self.target.map_or(0, |target| target - self.offset);
        if error.abs() > DEAD_BAND {
            self.offset += error.clamp(-SLEW, SLEW);
        }
    }

    pub fn on_snapshot(&mut self, tick: Tick, feedback: InputFeedback, now: Duration) {
        if let Some(InputArrival { input, before }) = feedback.arrival
            && let Some(&(_, sent)) = self.sends.iter().rfind(|(newest, _)| *newest == input)
        {
            push_bounded(&mut self.samples, offset_for(before, sent), SAMPLES);
            let extra = i64::from(feedback.extra_margin.min(MAX_EXTRA_MARGIN)) * TICK_NANOS;
            let target = self.slowest_usual_sample() + extra;
            // Slewing hides a change from the player. It is too slow while inputs come late, and
            // needless before the kick-off.
            if tick < 0 || !(-FAR_AHEAD..=MARGIN + extra).contains(&(target - self.offset)) {
                self.offset = target;
            }
            self.target = Some(target);
        }
        if self.due(now) < tick {
            // The clock is behind the server, as after the machine has slept, so start again.
            *self = Self::new(tick, now);
        }
    }

    fn slowest_usual_sample(&self) -> i64 {
        let mut sorted = [i64::MIN; SAMPLES];
        sorted.iter_mut().zip(&self.samples).for_each(|(slot, sample)| *slot = *sample);
        sorted.sort_unstable();
        sorted[SAMPLES - 1 - self.samples.len() / OUTLIERS]
    }
}

/// The offset at which an input sent at `at` is a margin ahead of `tick`.
fn offset_for(tick: Tick, at: Duration) -> i64 {
    i64::from(tick) * TICK_NANOS + MARGIN - nanos(at)
}

fn nanos(time: Duration) -> i64 {
    time.as_nanos() as i64
}

fn push_bounded<T>(queue: &mut VecDeque<T>, item: T, limit: usize) {
    if queue.len() == limit {
        queue.pop_front();
    }
    queue.push_back(item);
}
