//! Real server processes, run as an operator runs them, with real clients on loopback.
//!
//! They use SQLite, or the PostgreSQL whose URL is in `SETPIECE_TEST_POSTGRES`.
#![cfg(unix)]

mod compatibility;
mod data_folder;
mod deployment;
#[cfg(feature = "drills")]
mod drills;
mod moderating;
mod naming;
mod outages;
mod player;
mod profiles;
mod running;
mod stalling;
mod training;
