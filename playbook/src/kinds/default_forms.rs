//! The forms and poses that several kinds build their defaults from.

use crate::Part::{LeftArm, RightArm, RightLeg};
use crate::{Form, Part, PoseKey, Sound};

/// The usual wind-up, as a share of the duration.
pub(super) const WINDUP: f32 = 0.3;

pub(super) fn base_form() -> Form {
    Form { windup: WINDUP, ..Form::default() }
}

/// A quick, quiet touch that does not slow the player.
pub(super) fn close_control_form() -> Form {
    Form { windup: 0.1, active: 0.7, mobility: 1.0, sound: Sound::Tap, ..base_form() }
}

/// The right leg drawn back, then swung through to `forward` degrees when the wind-up ends.
pub(super) fn kick_pose(back: f32, forward: f32, spread: f32) -> Vec<PoseKey> {
    vec![
        PoseKey::new(0.0, &[(RightLeg, [-back, 0.0]), (LeftArm, [20.0, 45.0])]),
        PoseKey::new(WINDUP, &[(RightLeg, [forward, spread]), (RightArm, [-25.0, 25.0])]),
    ]
}

/// One key, held for the whole move.
pub(super) fn held_pose(targets: &[(Part, [f32; 2])]) -> Vec<PoseKey> {
    vec![PoseKey::new(0.0, targets)]
}

pub(super) fn both_arms(angles: [f32; 2]) -> [(Part, [f32; 2]); 2] {
    [(LeftArm, angles), (RightArm, angles)]
}
