//! The epoch and the tick that start each message about a match in play.

use serde::{Deserialize, Serialize};
use setpiece_sim::wire::WireError;

use super::put;
use crate::Violation;
use crate::limits::{MAX_TICK, WARM_UP};
use crate::time::{Epoch, Tick};

/// When something is, in which match.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    /// Which stretch of which match.
    pub epoch: Epoch,
    /// The tick.
    pub tick: Tick,
}

impl Stamp {
    /// Appends it.
    pub fn put(self, out: &mut Vec<u8>) {
        put(&self, out);
    }

    /// Reads the stamp at the front of a payload. Its tick is small enough to do sums with.
    pub fn take(payload: &[u8]) -> Result<(Self, &[u8]), Violation> {
        let (stamp, rest) = postcard::take_from_bytes::<Self>(payload)?;
        if !(-WARM_UP..=MAX_TICK).contains(&stamp.tick) {
            return Err(WireError::Invalid("tick").into());
        }
        Ok((stamp, rest))
    }
}
