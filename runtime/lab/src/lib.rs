//! Plays batches of matches between bots, with no network, and adds up what happened.
//!
//! A match depends only on the batch's seed and its own number, and totals can be added in any
//! order, so the result is the same on any number of threads.
//!
//! This crate is internal to Setpiece and is not a stable interface.
#![cfg_attr(not(test), warn(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

mod batch;
mod totals;

pub use batch::{Batch, BatchError, play};
pub use totals::{MoveTotals, TeamTotals, Totals};
