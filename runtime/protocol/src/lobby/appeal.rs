//! What players and officials can ask of the referee.

use serde::{Deserialize, Serialize};
use setpiece_sim::{Call, Panel};

use crate::wire::bits;

/// What a member of a room can put to the referee.
///
/// Each names the call that its sender saw, so one that arrives late is never applied to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Appeal {
    /// From an official: apply this call, which is advised or at the desk.
    Confirm(#[serde(with = "bits")] Call),
    /// From an official: refuse this call, which is advised or at the desk.
    Dismiss(#[serde(with = "bits")] Call),
    /// From an official: make this call of their own.
    Whistle(#[serde(with = "bits")] Call),
    /// Put this call to a vote. With no official present, a player may ask for a public one.
    Review(#[serde(with = "bits")] Call, #[serde(with = "bits")] Panel),
    /// Vote in the review of a call.
    Vote {
        /// The call under review.
        #[serde(with = "bits")]
        call: Call,
        /// Whether to undo it.
        overturn: bool,
    },
}
