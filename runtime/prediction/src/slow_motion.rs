//! The match's own clock, which slow motion slows and a pause stops.

use std::time::Duration;

/// Turns the caller's time into the match's.
///
/// In slow motion the server's ticks are longer and nothing else changes. On this clock they are
/// as long as ever, so prediction, interpolation and the steering of inputs need not know.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SlowMotion {
    slowdown: u32,
    is_paused: bool,
    /// The caller's time and the match's, when the pace last changed.
    since: [Duration; 2],
}

impl Default for SlowMotion {
    fn default() -> Self {
        Self { slowdown: 1, is_paused: false, since: [Duration::ZERO; 2] }
    }
}

impl SlowMotion {
    pub fn in_match(self, now: Duration) -> Duration {
        let elapsed =
            if self.is_paused { Duration::ZERO } else { now.saturating_sub(self.since[0]) };
        self.since[1] + elapsed / self.slowdown
    }

    /// When the match's time gets to `time`, unless it is standing still.
    pub fn outside(self, time: Duration) -> Option<Duration> {
        (!self.is_paused)
            .then(|| self.since[0] + time.saturating_sub(self.since[1]) * self.slowdown)
    }

    /// Changes the pace from `now` on. The match's time carries on from where it has got to.
    pub fn set_pace(&mut self, slowdown: u32, is_paused: bool, now: Duration) {
        if (slowdown, is_paused) != (self.slowdown, self.is_paused) {
            *self = Self { slowdown, is_paused, since: [now, self.in_match(now)] };
        }
    }
}
