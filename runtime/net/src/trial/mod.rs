//! Trials of the netcode in virtual time: the real hub and clients, joined by seeded, faulty links.

mod duel;
pub(crate) mod link;
pub(crate) mod pipe;
mod testbed;

pub use self::duel::{Duel, DuelError, Duels};
pub use self::link::{Faults, Link};
#[cfg(test)]
pub(crate) use self::testbed::Terminal;
pub use self::testbed::{Testbed, TrialError};
use crate::wire::cues;
use crate::{Cue, CueError};

/// The cue that a client would take these bytes for, and that cue written again. For the fuzzer.
pub fn recode_cue(bytes: &[u8]) -> Option<(Cue, Result<Vec<u8>, CueError>)> {
    let cue = cues::decode(bytes).ok()?.cue(None).ok()?;
    let written = cues::encode(&cue);
    Some((cue, written))
}
