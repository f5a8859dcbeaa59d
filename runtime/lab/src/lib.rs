//! Plays batches of matches between bots, with no network, and says what they show.
//!
//! A [`Batch`] adds up what happened on one playbook. A [`Study`] asks a question of several: what
//! a change does, what a move is worth, or how play follows one value.
//!
//! A match depends only on the seed and its own number, and all that is kept of it is whole numbers
//! that add up in any order. So a result is the same on any number of threads or machines, and its
//! size does not grow with the number of matches.
//!
//! This crate is internal to Setpiece and is not a stable interface.
#![cfg_attr(not(test), warn(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

mod batch;
mod change;
mod gate;
mod metrics;
mod plays;
mod record;
mod shard;
mod shots;
mod stats;
mod study;
mod totals;
mod worth;

pub use batch::{Batch, BatchError, play};
pub use change::{Change, Comparison, Evidence};
pub use gate::{Check, Gate, Limit, Standing};
pub use metrics::Metrics;
pub use plays::{Occasion, typical_plays};
pub use shard::{MAX_SHARD_BYTES, Part, Shard, ShardError};
pub use shots::ShotMap;
pub use stats::Estimate;
pub use study::{Book, Conditions, MAX_MATCHES, MAX_STOPS, Outcome, Question, Study};
pub use totals::{MoveTotals, TeamTotals, Totals};
pub use worth::{DOMINANT, NEGLIGIBLE, Subject, Verdict, Worth};
