//! Short contested situations, each played many times on two playbooks from the same starts.
//!
//! The players are small scripts and not bots, so a result does not move when bots are retrained.

mod catalog;
mod controller;
mod keeper;
mod repertoire;
mod situations;
mod sums;
mod trial;

pub use sums::{DEFAULT_SCENARIO_TRIALS, ScenarioResult, ScenarioSums};
