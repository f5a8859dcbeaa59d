//! The parts of the game's window that need no display: input, camera, scene, sound, lessons and
//! settings.
//!
//! This crate is internal, and its API may change in any release. It has no clock and no IO.
#![cfg_attr(not(test), warn(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

mod backdrop_match;
mod camera;
mod input;
mod lessons;
pub mod match_text;
mod preferences;
mod scene;
mod scoresheet;
mod settings;
pub mod synth;

pub use backdrop_match::BackdropMatch;
pub use camera::{Camera, CameraController, CameraSubject, near_pitch};
pub use input::binds::{BindAction, Binds};
pub use input::controls::{ControlContext, Controls};
pub use input::keys::{InputKey, KeySet};
pub use input::mouse_look::MouseLook;
pub use input::move_handling::MoveHandling;
pub use input::pad::{MenuKey, Pad, PadAxis, PadButton, PadEvent};
pub use input::pad_recording::PadRecording;
pub use lessons::{Lesson, LessonProgress, LessonRequest, keeper_routine};
pub use preferences::{Preferences, PreferencesError};
pub use scene::builder::{SceneBuilder, ScenePose, is_pale, live_header};
pub use scene::celebration::{CELEBRATION_SECONDS, celebration_angles};
pub use scene::dribbler_lead::DribblerLead;
pub use scene::markers::{MARKER_SECONDS, Markers, marker_cue};
pub use scene::shapes::{Colour, Material, Mesh, MeshInstance, Shapes};
pub use scene::{contact_overlays, training_pieces};
pub use scoresheet::{ScoredGoal, Scoresheet};
pub use setpiece_playbook::controls::GameControl;
pub use settings::{CameraAngle, PlayerSettings};

/// The share of a gap that exponential smoothing closes in `seconds`, at `rate` a second.
fn easing(rate: f32, seconds: f32) -> f32 {
    1.0 - (-rate * seconds).exp()
}
