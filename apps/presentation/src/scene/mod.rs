//! Builds the list of shapes that a frame draws.

pub mod builder;
pub mod celebration;
pub mod contact_overlays;
pub mod dribbler_lead;
pub mod markers;
mod player_model;
pub mod shapes;
mod stadium;
pub mod training_pieces;
