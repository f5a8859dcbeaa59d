//! The slower clock that a training session's slow motion runs on.

use std::time::Duration;

/// Turns the caller's time into the match's.
///
/// In slow motion the server's ticks are longer and nothing else changes. On this clock they are
/// as long as ever, so prediction, interpolation and the steering of inputs need not know.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SlowMotion {
    slowdown: u32,
    /// The caller's time and the match's, when the pace last changed.
    since: [Duration; 2],
}

impl Default for SlowMotion {
    fn default() -> Self {
        Self { slowdown: 1, since: [Duration::ZERO; 2] }
    }
}

impl SlowMotion {
    pub fn in_match(self, now: Duration) -> Duration {
        self.since[1] + now.saturating_sub(self.since[0]) / self.slowdown
    }

    pub fn outside(self, time: Duration) -> Duration {
        self.since[0] + time.saturating_sub(self.since[1]) * self.slowdown
    }

    /// Changes the pace from `now` on. The match's time carries on from where it has got to.
    pub fn set_slowdown(&mut self, slowdown: u32, now: Duration) {
        if slowdown != self.slowdown {
            *self = Self { slowdown, since: [now, self.in_match(now)] };
        }
    }
}
