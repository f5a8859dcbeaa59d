//! Builds the lab's studies from playbooks and their source, with one module for each question, and
//! keeps their results.
//!
//! Names and values are checked here, so a study that is built can be played to its end. The lab
//! itself knows only binary playbooks.
//!
//! This crate is internal to Setpiece and is not a stable interface.

mod cache;
mod change;
mod exploit;
mod grid;
mod input;
mod sweep;
mod tune;
mod worth;

pub use cache::ResultCache;
pub use change::{change, scenarios};
pub use exploit::exploit;
pub use input::{StudyInput, size_and_length};
pub use sweep::sweep;
pub use tune::{Tuner, VariedValue};
pub use worth::worth;
