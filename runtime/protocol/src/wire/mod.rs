//! The bytes on both lanes. `docs/reference/wire.md` describes them for someone writing another client.

pub(crate) mod bits;
mod clips;
mod control;
pub mod cues;
mod events;
pub mod frame;
mod inputs;
mod lobby;
mod match_setup;
mod playbook;
mod poses;
mod preamble;
mod snapshot;
mod stamp;
mod training;

use setpiece_sim::wire::{BitReader, WireError};

pub use self::clips::ClipUpdate;
pub use self::control::ControlMessage;
pub use self::events::{read_events, write_events};
pub use self::frame::{Channel, Inbox, MessageFrame};
pub use self::inputs::{InputBatch, TickInput, TouchClaim};
pub use self::lobby::{
    ChatRequest, Hello, LobbyRequest, LobbyUpdate, ProfileUpdate, SaveRequest, SentCounts, Welcome,
};
pub use self::match_setup::{Era, MatchSetup, MatchUpdate, Starter};
pub use self::playbook::{HashBytes, PlaybookOffer, PlaybookRequest, PlaybookUpdate};
pub use self::poses::{Bend, JOINTS, PoseUpdate};
pub use self::preamble::{PREAMBLE_BYTES, PROTOCOL_VERSION, check_preamble, preamble};
pub use self::snapshot::{
    InputArrival, InputFeedback, Snapshot, read_ack, write_ack, write_own, write_snapshot,
};
pub use self::stamp::Stamp;
pub use self::training::{TrainingRequest, TrainingUpdate, UncheckedPiece};
use crate::Violation;

/// Appends a value in postcard's format.
fn put(value: &impl serde::Serialize, out: &mut Vec<u8>) {
    let written = postcard::to_io(value, out);
    debug_assert!(written.is_ok(), "a vector takes any message");
}

/// Fails if a message has bytes after its last field.
fn expect_end(reader: &BitReader<'_>) -> Result<(), Violation> {
    if reader.rest().is_empty() { Ok(()) } else { Err(WireError::Invalid("length").into()) }
}
