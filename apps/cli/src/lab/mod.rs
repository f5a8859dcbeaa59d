//! The balance lab's front end: arguments into a study, and its outcome into a report.

pub mod ask;
mod change;
mod gate;
mod json;
mod markdown;
pub mod report;
mod sweep;
mod terminal;
pub mod words;
mod worth;

use setpiece_lab::{Outcome, Question};

pub use change::moved_most;
pub use json::json;
use report::Report;

/// What every form of a report says of itself.
pub const CAVEAT: &str = "These results come from bots playing on Setpiece's physics. \
    People, and other engines, will play differently.";

/// An outcome in words and tables.
pub fn report(outcome: &Outcome) -> Report {
    match &outcome.study().question {
        Question::Change { new_seed, gate } => change::report(outcome, *new_seed, gate),
        Question::Sweep { key, millionths, curves } => {
            sweep::report(outcome, key, millionths, curves)
        }
        Question::Worth(_) => worth::report(outcome),
    }
}
