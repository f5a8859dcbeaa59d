//! Choosing and executing a move: from an intent to the inputs that play it.

mod catalog;
mod execution;
mod kinds;
mod scoring;
mod selection;

pub(crate) use catalog::MoveCatalog;
pub(crate) use execution::PlannedMove;
pub(crate) use kinds::KindTraits;
pub(crate) use selection::Shortlist;
