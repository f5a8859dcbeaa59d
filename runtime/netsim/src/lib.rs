//! Trials of the netcode in virtual time: the real hub and clients, joined by seeded, faulty links.
#![allow(missing_docs)]
#![cfg_attr(not(test), warn(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

mod duel;
pub mod link;
pub mod pipe;
mod testbed;

use setpiece_protocol::wire::cues;
use setpiece_protocol::{Cue, CueError};

pub use self::duel::{Duel, DuelError, Duels};
pub use self::link::{Faults, Link};
pub use self::testbed::{Terminal, Testbed, TrialError};

/// The cue that a client would take these bytes for, and that cue written again. For the fuzzer.
pub fn recode_cue(bytes: &[u8]) -> Option<(Cue, Result<Vec<u8>, CueError>)> {
    let cue = cues::decode(bytes).ok()?.cue(None).ok()?;
    let written = cues::encode(&cue);
    Some((cue, written))
}
