//! The text formats of a report. Its HTML is in `pages/lab`.

mod json;
mod markdown;
mod terminal;

pub use json::{json, scenario_json, tuning_json};
pub use terminal::{opening, so_far};
