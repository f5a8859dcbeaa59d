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
