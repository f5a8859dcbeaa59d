//! The balance lab's reports.
//!
//! [`report`] words a result once, as a [`LabReport`], which is then laid out for a terminal, as
//! Markdown or as a page. [`json`] is written from the result itself.

pub(crate) mod document;
mod formats;
pub(crate) mod user_text;
pub(crate) mod wording;

pub use document::LabReport;
pub use formats::{json, opening, scenario_json, so_far, tuning_json};
pub use wording::{
    failure, report, scenario_report, scenario_summary, stage_name, tuning_failure, tuning_report,
};
