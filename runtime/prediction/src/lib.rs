//! The client's side of the protocol.
#![cfg_attr(not(test), warn(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

mod client;

pub use client::{Client, Event, PlayStats, Scene, View};
