//! All of the window that needs no window: keys to inputs, the camera, the scene and the settings.
//!
//! This crate is internal, and its API may change in any release. It has no clock and no IO.
#![cfg_attr(not(test), warn(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

mod assist;
mod binds;
mod camera;
mod controls;
mod dribbler;
mod exhibition;
mod figure;
pub mod flourish;
mod keys;
pub mod props;
mod scoresheet;
mod settings;
mod shapes;
mod stadium;
mod stage;
pub mod synth;
pub mod words;
pub mod xray;

pub use binds::{Action, Binds, Control};
pub use camera::{Angle, Camera, Operator, Subject, near_pitch};
pub use controls::{Controls, Look};
pub use dribbler::Dribblers;
pub use exhibition::Exhibition;
pub use keys::{Key, Keys};
pub use scoresheet::{Goal, Scoresheet};
pub use settings::{Preferences, PreferencesError, Settings};
pub use shapes::{Colour, Finish, Instance, Mesh, Shapes};
pub use stage::{Moment, Stage, header_of};

/// The share of a gap that closes in this many seconds, at this rate a second.
fn easing(rate: f32, seconds: f32) -> f32 {
    1.0 - (-rate * seconds).exp()
}
