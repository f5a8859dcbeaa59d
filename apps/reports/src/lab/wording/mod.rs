//! Puts a study's result into sentences and tables, with one module for each question.

mod change;
pub mod coverage;
mod expectations;
pub mod exploit;
mod metric_labels;
pub mod numbers;
mod scenarios;
mod sweep;
mod tuning;
mod worth;

use setpiece_lab::{Question, StudyResult};

pub use self::change::{most_changed_moves, opening, so_far};
pub use self::expectations::failure;
pub use self::scenarios::{scenario_report, scenario_summary};
pub use self::tuning::{stage_name, tuning_failure, tuning_report};
pub use self::worth::verdict_name;
use super::document::LabReport;

/// A result in words and tables.
pub fn report(result: &StudyResult) -> LabReport {
    match &result.study().question {
        Question::Change { new_seed, expectations, .. } => {
            change::report(result, *new_seed, expectations)
        }
        Question::Sweep { key, millionths, curves } => {
            sweep::report(result, key, millionths, curves)
        }
        Question::Exploit { .. } => exploit::report(result),
        Question::Worth(_) => worth::report(result),
    }
}
