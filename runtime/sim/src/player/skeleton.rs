//! Where a body's parts are, given its joints. The body is 6.4 studs (1.8 m) tall.

use glam::Vec3;
use setpiece_playbook::{Named, Part};

use super::Angles;
use crate::{Heading, Segment};

pub(crate) const HIP_HEIGHT: f32 = 3.0;
pub(crate) const HEAD_HEIGHT: f32 = HIP_HEIGHT + NECK + HEAD;
/// From the body's axis to each leg.
pub(crate) const HIP_WIDTH: f32 = 0.45;
/// The thickness of an unarmed body, which a ball comes off and which shields it.
pub(crate) const TRUNK_RADIUS: f32 = 0.75;
/// The thickness of a leg, as it meets a body.
pub(crate) const LEG_RADIUS: f32 = 0.45;
/// The farthest along the ground that the body's axis gets from its position.
pub(crate) const BODY_EXTENT: f32 = HIP_HEIGHT;

/// The height of the hips when lying down.
const HIP_LYING: f32 = 0.8;
// From the hips, along and across the torso.
const NECK: f32 = 2.2;
const SHOULDER: [f32; 2] = [2.0, 1.1];
const HIP: [f32; 2] = [0.0, HIP_WIDTH];
// From a part's joint: the middle of the head, and the two ends of a limb's hitbox.
const HEAD: f32 = 0.6;
const ARM: [f32; 2] = [0.0, 2.6];
const SHIN: [f32; 2] = [1.5, 2.8];

/// A body at one instant.
#[derive(Clone, Copy)]
pub(crate) struct Stance {
    pub position: Vec3,
    pub facing: Heading,
    pub angles: Angles,
}

impl Stance {
    /// The body on its way to `later`, with each joint turning evenly.
    pub fn toward(&self, later: &Self, share: f32) -> Self {
        let mut angles = self.angles;
        for (angle, end) in angles.as_flattened_mut().iter_mut().zip(later.angles.as_flattened()) {
            *angle += (end - *angle) * share;
        }
        let turn = libm::roundf(self.facing.steps_to(later.facing) as f32 * share) as i32;
        Self {
            position: self.position.lerp(later.position, share),
            facing: self.facing.stepped(turn),
            angles,
        }
    }

    /// At least the distance along the ground that the body's axis gets from its position.
    pub fn extent(&self) -> f32 {
        let [lean, tilt] = self.angles[Part::Torso.index()];
        BODY_EXTENT * (lean.abs() + tilt.abs()).min(1.0)
    }

    /// Whether a point is within `reach` of the body's axis.
    #[inline(always)]
    pub fn reaches(&self, point: Vec3, reach: f32) -> bool {
        let upright = Segment::new(self.position, self.position + Vec3::Y * HEAD_HEIGHT);
        let axis = if self.angles[Part::Torso.index()] == [0.0; 2] {
            upright
        } else {
            self.skeleton().axis()
        };
        axis.nearest(point).distance_squared(point) <= reach * reach
    }

    /// At least the angle that any part turns through on the way to `later`.
    pub fn swing(&self, later: &Self) -> f32 {
        let bend = |at: usize| {
            (0..2).map(|axis| (later.angles[at][axis] - self.angles[at][axis]).abs()).sum::<f32>()
        };
        let limbs =
            (0..Part::COUNT).filter(|&at| at != Part::Torso.index()).map(bend).fold(0.0, f32::max);
        let turn = self.facing.steps_to(later.facing).abs() as f32 * Heading::RADIANS_PER_STEP;
        limbs + bend(Part::Torso.index()) + turn
    }

    pub fn skeleton(&self) -> Skeleton {
        let (forward, right) = (self.facing.forward(), self.facing.right());
        let [(lean_sin, lean_cos), (tilt_sin, tilt_cos)] =
            self.angles[Part::Torso.index()].map(sin_cos);
        let leaning = Vec3::Y * lean_cos + forward * lean_sin;
        let up = leaning * tilt_cos + right * tilt_sin;
        Skeleton {
            hips: self.position + Vec3::Y * (HIP_HEIGHT * up.y).max(HIP_LYING),
            forward: forward * lean_cos - Vec3::Y * lean_sin,
            right: right * tilt_cos - leaning * tilt_sin,
            up,
            angles: self.angles,
        }
    }
}

fn sin_cos(angle: f32) -> (f32, f32) {
    if angle == 0.0 { (0.0, 1.0) } else { libm::sincosf(angle) }
}

/// A stance with its torso's axes worked out.
#[derive(Clone, Copy)]
pub(crate) struct Skeleton {
    hips: Vec3,
    forward: Vec3,
    pub right: Vec3,
    up: Vec3,
    angles: Angles,
}

impl Skeleton {
    /// From the feet to the head with the legs straight, which is what reach is measured from.
    pub fn axis(&self) -> Segment {
        Segment::new(self.hips - self.up * HIP_HEIGHT, self.hips + self.up * (NECK + HEAD))
    }

    /// The core of the unarmed body.
    pub fn trunk(&self) -> Segment {
        Segment::new(self.hips - self.up * (HIP_HEIGHT - TRUNK_RADIUS / 2.0), self.axis().to)
    }

    /// The core of a part's hitbox.
    pub fn limb(&self, part: Part) -> Segment {
        let neck = self.hips + self.up * NECK;
        let (joint, span, side) = match part {
            Part::Torso => return Segment::new(self.hips, neck),
            Part::Head => {
                return Segment::point(neck + self.bent(part, self.up, self.right) * HEAD);
            }
            Part::LeftArm => (SHOULDER, ARM, -self.right),
            Part::RightArm => (SHOULDER, ARM, self.right),
            Part::LeftLeg => (HIP, SHIN, -self.right),
            Part::RightLeg => (HIP, SHIN, self.right),
        };
        let (joint, along) =
            (self.hips + self.up * joint[0] + side * joint[1], self.bent(part, -self.up, side));
        Segment::new(joint + along * span[0], joint + along * span[1])
    }

    /// A part as it is drawn. That is its hitbox's core, except that a leg starts at the hip.
    pub fn whole_limb(&self, part: Part) -> Segment {
        let core = self.limb(part);
        match part {
            Part::LeftLeg | Part::RightLeg => {
                Segment::new(core.from.lerp(core.to, SHIN[0] / (SHIN[0] - SHIN[1])), core.to)
            }
            Part::Head | Part::Torso | Part::LeftArm | Part::RightArm => core,
        }
    }

    /// The direction of a part that lies along `rest` when its joint is straight.
    fn bent(&self, part: Part, rest: Vec3, side: Vec3) -> Vec3 {
        let [(swing_sin, swing_cos), (spread_sin, spread_cos)] =
            self.angles[part.index()].map(sin_cos);
        (rest * swing_cos + self.forward * swing_sin) * spread_cos + side * spread_sin
    }
}
