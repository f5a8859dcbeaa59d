//! Choosing and executing a move: from an intent to the inputs that play it.

mod catalog;
mod execution;
mod habits;
mod kinds;
mod scoring;
mod selection;

pub(crate) use catalog::GroundPass;
pub use catalog::MoveCatalog;
pub(crate) use execution::PlannedMove;
pub(crate) use habits::{spam, travel};
pub(crate) use selection::Shortlist;
