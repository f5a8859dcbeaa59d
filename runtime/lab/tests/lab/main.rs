//! Whole matches and whole studies.

mod extremes;
mod scenarios;
mod settings;
mod studies;
