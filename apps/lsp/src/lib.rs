//! The language server: a playbook's diagnostics, fixes, hints and names, for any editor.
//!
//! A [`Server`] takes messages and gives messages, and has no thread or clock. [`serve`] joins one to
//! standard input and output.
//!
//! This crate is internal, and its API may change in any release.
#![cfg_attr(not(test), warn(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

mod diagnostics;
mod edits;
mod features;
mod lines;
mod main_loop;
mod measurement;
mod server;
mod workspace;

pub use main_loop::serve;
pub use measurement::{Measured, Measurement};
pub use server::Server;
