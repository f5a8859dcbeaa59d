//! Whole matches and whole studies.

mod extremes;
mod searches;
mod settings;
mod studies;
