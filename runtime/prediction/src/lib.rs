//! The client without IO: the lobby, the clock, prediction and interpolation.
//!
//! This crate is internal, and its API may change in any release. Programs that want to play use
//! `setpiece-client`, which puts a [`ClientCore`] on a QUIC connection.
//!
//! A driver gives it the bytes that arrived, calls `advance` with the time, and then sends what is
//! in its outbox.
#![cfg_attr(not(test), warn(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

mod client;
mod clip_download;
mod clock;
mod event;
mod interpolation;
mod playbook_download;
mod playbook_swaps;
mod poses;
mod prediction;
mod profile;
mod running_match;
mod scene;
mod slow_motion;
mod snapshot_buffer;
mod stats;
mod touches;

pub use client::ClientCore;
pub use event::Event;
pub use scene::{Scene, View};
pub use stats::PlayStats;
