//! Whole matches and whole studies.

mod extremes;
mod scenarios;
mod searches;
mod settings;
mod stopping;
mod studies;
mod tuning;
