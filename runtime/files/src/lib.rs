//! Saves a file in one step, and keeps one from the machine's other users, on Unix and on Windows.
//!
//! This crate is internal, and its API may change in any release.

mod draft;
mod privacy;

pub use draft::{Draft, rename, sync_folder};
pub use privacy::{create_private_folder, is_private, make_private};
