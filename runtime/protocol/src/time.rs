//! The protocol's units of time, and the conversions between them.

use std::time::Duration;

use setpiece_playbook::TICK_RATE;

/// A position in a match: the number of steps taken. It is negative during the warm-up.
pub type Tick = i32;

/// One tick, rounded up to a whole nanosecond.
pub const TICK: Duration = Duration::from_nanos(1_000_000_000_u64.div_ceil(TICK_RATE as u64));

/// Names one stretch of one match on one playbook.
///
/// Datagrams outlive what they were sent for. The epoch keeps a late one out of the next match,
/// and a move's index from being read against another playbook.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Epoch(pub u32);

impl Epoch {
    /// Moves this counter on, and returns the new epoch.
    pub fn advance(&mut self) -> Self {
        self.0 = self.0.wrapping_add(1);
        *self
    }
}
