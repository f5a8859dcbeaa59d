//! Perceiving: what a bot knows of the pitch.

mod analysis;
mod interception;
mod marking;
mod view;

pub(crate) use analysis::{ANALYSIS_INTERVAL, PitchAnalysis, PlayerPosition};
pub(crate) use interception::Interception;
pub(crate) use view::PlayerView;
