//! Plays matches between bots on one playbook, and counts what happens in them.

mod batch;
mod observer;
mod shot_map;
mod sides;
mod totals;

pub(crate) use batch::thread_pool;
pub use batch::{Batch, BatchError, play};
pub(crate) use observer::MatchStats;
pub use shot_map::ShotMap;
pub use sides::Sides;
pub use totals::{MatchTotals, MoveTotals, TeamTotals};
