//! The text formats of a report. Its HTML is in `pages/lab`.

mod json;
mod markdown;
mod terminal;

pub use json::{json, scenario_json};
