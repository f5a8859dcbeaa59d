//! The netcode in virtual time: the real hub and clients, joined by seeded, faulty links.
//!
//! This crate is internal, and its API may change in any release.
//!
//! Without its default feature, `testbed`, it is only the simulated link, and has no dependencies.
#![cfg_attr(not(test), warn(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

#[cfg(feature = "testbed")]
mod duel;
#[cfg(feature = "testbed")]
mod half_connection;
mod link;
mod rng;
#[cfg(feature = "testbed")]
mod testbed;

pub use self::link::{Faults, SimulatedLink};
pub use self::rng::SplitMix64;
#[cfg(feature = "testbed")]
pub use self::{
    duel::{Duel, DuelError, DuelResults},
    half_connection::{Delivery, HalfConnection, SentDatagrams},
    testbed::{SimulatedClient, Testbed, TestbedError},
};
