//! Puts a study's result into sentences and tables, with one module for each question.

mod change;
mod expectations;
mod metric_labels;
pub mod numbers;
mod sweep;
mod worth;

use setpiece_lab::{Question, StudyResult};

pub use self::change::most_changed_moves;
pub use self::worth::verdict_name;
use super::document::LabReport;

/// A result in words and tables.
pub fn report(result: &StudyResult) -> LabReport {
    match &result.study().question {
        Question::Change { new_seed, expectations } => {
            change::report(result, *new_seed, expectations)
        }
        Question::Sweep { key, millionths, curves } => {
            sweep::report(result, key, millionths, curves)
        }
        Question::Worth(_) => worth::report(result),
    }
}
