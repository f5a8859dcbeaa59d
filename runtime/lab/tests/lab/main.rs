//! Whole matches and whole studies.

mod extremes;
mod knobs;
mod studies;
