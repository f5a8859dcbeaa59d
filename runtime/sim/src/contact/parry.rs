//! Where a ball goes when a keeper pushes it away.

use glam::Vec3;
use setpiece_playbook::rules::KeeperRules;

/// A ball slower than this has no direction to reflect.
const STILL: f32 = 1e-3;

/// The velocity of a parried ball, which always points well out of the goal.
///
/// `outward` is the level unit vector out of the keeper's goal, and `normal` points from the
/// contact to the ball's centre. The ball's `velocity` and the `normal` may both be zero.
pub fn parry(
    rules: &KeeperRules,
    outward: Vec3,
    velocity: Vec3,
    normal: Vec3,
    keeper_speed: f32,
    bonus: f32,
) -> Vec3 {
    let speed = rules.parry_ball * velocity.length() + rules.parry_keeper * keeper_speed + bonus;
    parry_direction(rules, outward, velocity, normal)
        * speed.clamp(rules.parry_min, rules.parry_max)
}

pub(crate) fn parry_direction(
    rules: &KeeperRules,
    outward: Vec3,
    velocity: Vec3,
    normal: Vec3,
) -> Vec3 {
    let reflected = velocity.reflect(normal.normalize_or_zero());
    let speed = reflected.length();
    if speed > STILL && reflected.dot(outward) >= rules.outward_share * speed {
        return reflected / speed;
    }
    // The side comes from the goal line, not from crossing the reflection with up: that has no
    // value for a vertical reflection, and on one side it points into the goal.
    let line = outward.cross(Vec3::Y);
    let side = [reflected.dot(line), normal.dot(line)]
        .into_iter()
        .find(|&lean| lean != 0.0)
        .unwrap_or(1.0);
    (outward * rules.steer_outward + line * rules.steer_lateral.copysign(side))
        .normalize_or(outward)
}
