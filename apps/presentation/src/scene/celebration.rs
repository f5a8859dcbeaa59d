//! The poses of goal celebrations, which have no effect on the match.

use std::f32::consts::TAU;

use setpiece_playbook::Part;

/// How long a celebration lasts, in seconds.
pub const CELEBRATION_SECONDS: f32 = 3.0;

/// A part's angles in radians, `seconds` into a player's `count`th celebration.
pub fn celebration_angles(count: usize, seconds: f32, part: Part) -> [f32; 2] {
    let beat = (seconds * TAU * 1.5).sin();
    let degrees = match (count % 3, part) {
        _ if !(0.0..CELEBRATION_SECONDS).contains(&seconds) => [0.0; 2],
        // Both arms aloft.
        (0, Part::LeftArm | Part::RightArm) => [170.0, 28.0 + 14.0 * beat],
        (0, Part::Head) => [-22.0, 0.0],
        // The aeroplane.
        (1, Part::LeftArm | Part::RightArm) => [0.0, 85.0],
        (1, Part::Torso) => [10.0, 18.0 * (seconds * TAU * 0.6).sin()],
        // A fist to the crowd.
        (2, Part::RightArm) => [135.0 + 35.0 * beat, 10.0],
        (2, Part::LeftArm) => [-25.0, 20.0],
        _ => [0.0; 2],
    };
    degrees.map(f32::to_radians)
}
