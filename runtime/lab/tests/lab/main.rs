//! Whole matches and whole studies.

mod extremes;
mod settings;
mod studies;
