//! Directions along the ground, in 256ths of a turn.

use std::f32::consts::TAU;
use std::hint::select_unpredictable;

use glam::{Vec2, Vec3};

use crate::lanes::at_most;

/// A direction along the ground. 0 is +X, and counting up turns to the right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Heading(pub u8);

/// One quadrant from its Taylor series, reflected, so that opposite headings are exact opposites.
const SINES: [f32; 256] = {
    let mut table = [0.0; 256];
    let mut step = 1;
    while step <= 64 {
        let x = step as f64 * std::f64::consts::TAU / 256.0;
        let (mut term, mut sum, mut power) = (x, x, 1.0);
        while power < 21.0 {
            term *= -x * x / ((power + 1.0) * (power + 2.0));
            sum += term;
            power += 2.0;
        }
        table[step] = sum as f32;
        table[128 - step] = sum as f32;
        table[128 + step] = -sum as f32;
        table[256 - step] = -sum as f32;
        step += 1;
    }
    table
};

/// Each heading's unit vector, as seen from above.
static WAYS: [Vec2; 256] = {
    let (mut table, mut step) = ([Vec2::ZERO; 256], 0);
    while step < 256 {
        table[step] = Vec2::new(SINES[(step + 64) % 256], SINES[step]);
        step += 1;
    }
    table
};

impl Heading {
    /// Toward +X.
    pub const FORWARD: Self = Self(0);
    /// Toward -X.
    pub const BACKWARD: Self = Self(128);
    pub(crate) const RADIANS_PER_STEP: f32 = TAU / 256.0;

    /// The heading nearest to a vector's direction along the ground.
    #[inline]
    pub fn of(direction: Vec3) -> Self {
        let (x, z) = (direction.x.abs(), direction.z.abs());
        let ratio = at_most(z, x) / select_unpredictable(x > z, x, z + f32::MIN_POSITIVE);
        // An arctangent on 0 to 1 that is good to a fortieth of a step, and far quicker than libm's.
        let squared = ratio * ratio;
        let radians = ratio * (0.995_354 + squared * (-0.288_679 + squared * 0.079_331));
        let steps = ((radians / Self::RADIANS_PER_STEP + 0.5) as u8).min(32);
        let steps = select_unpredictable(x < z, 64 - steps, steps);
        let steps = select_unpredictable(direction.x < 0.0, 128 - steps, steps);
        Self(select_unpredictable(direction.z < 0.0, steps.wrapping_neg(), steps))
    }

    /// The unit vector along this heading.
    #[inline]
    pub fn forward(self) -> Vec3 {
        let way = self.along_ground();
        Vec3::new(way.x, 0.0, way.y)
    }

    /// [`Self::forward`], as seen from above.
    #[inline]
    pub(crate) fn along_ground(self) -> Vec2 {
        WAYS[usize::from(self.0)]
    }

    /// The unit vector to the right of this heading.
    pub fn right(self) -> Vec3 {
        Self(self.0.wrapping_add(64)).forward()
    }

    /// This heading, turned to the right.
    #[must_use]
    #[inline]
    pub fn turned(self, degrees: f32) -> Self {
        self.stepped(libm::roundf(degrees * (256.0 / 360.0)) as i32)
    }

    pub(crate) fn stepped(self, steps: i32) -> Self {
        Self(self.0.wrapping_add(steps as u8))
    }

    /// The shorter way round to `other`, positive to the right.
    pub(crate) fn steps_to(self, other: Self) -> i32 {
        (other.0.wrapping_sub(self.0) as i8).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_heading_is_its_own_direction_and_has_an_exact_opposite() {
        for heading in (0..=255).map(Heading) {
            let angle = f32::from(heading.0) * Heading::RADIANS_PER_STEP;
            let exact = Vec3::new(libm::cosf(angle), 0.0, libm::sinf(angle));
            assert!(heading.forward().abs_diff_eq(exact, 1e-6));
            for off in [-0.47, 0.0, 0.47] {
                let near = crate::geometry::turn_right(exact, off * Heading::RADIANS_PER_STEP);
                assert_eq!(Heading::of(near * 37.0), heading);
            }
            assert_eq!(heading.turned(180.0).forward(), -heading.forward());
            assert_eq!(heading.right(), heading.forward().cross(Vec3::Y));
        }
    }
}
