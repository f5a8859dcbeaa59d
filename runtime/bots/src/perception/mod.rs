//! Perceiving: what a bot knows of the pitch.

mod analysis;
mod cadence;
mod interception;
mod marking;
mod team_lanes;
mod view;

pub(crate) use analysis::{ANALYSIS_INTERVAL, PitchAnalysis, PlayerPosition};
pub(crate) use cadence::TRY_INTERVAL;
pub(crate) use interception::Interception;
pub(crate) use team_lanes::TEAM_LANES;
pub(crate) use view::PlayerView;
