//! Perceiving: what a bot knows of the pitch.

mod analysis;
mod view;

pub(crate) use analysis::{ANALYSIS_INTERVAL, Interception, PitchAnalysis};
pub(crate) use view::PlayerView;
