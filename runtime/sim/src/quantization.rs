//! The precision and range of each simulated quantity.
//!
//! State is rounded to these grids every tick and is sent as whole steps of them, so a snapshot
//! loses nothing and an undisturbed prediction is exact.

use glam::Vec3;

/// Evenly spaced values on both sides of zero.
#[derive(Clone, Copy)]
pub(crate) struct WireGrid {
    /// Steps in one unit. A power of two, so that scaling by it is exact.
    pub steps: f32,
    /// Bits on the wire, with the sign.
    pub bits: u32,
}

impl WireGrid {
    pub const BODY_POSITION: Self = Self::new(256, 1024);
    pub const BODY_VELOCITY: Self = Self::new(64, 256);
    /// What a moving body is rounded to for everyone but its own player.
    pub const SEEN_POSITION: Self = Self::new(32, 1024);
    pub const SEEN_VELOCITY: Self = Self::new(2, 256);
    pub const BALL_POSITION: Self = Self::new(1024, 1024);
    pub const BALL_VELOCITY: Self = Self::new(256, 512);
    pub const BALL_SPIN: Self = Self::new(64, 256);
    pub const JOINT_ANGLE: Self = Self::new(16384, 4);
    pub const JOINT_SPEED: Self = Self::new(4096, 512);

    const fn new(steps: u32, bound: u32) -> Self {
        assert!(steps.is_power_of_two() && bound.is_power_of_two() && steps * bound <= 1 << 22);
        Self { steps: steps as f32, bits: (steps * bound).ilog2() + 1 }
    }

    /// The nearest value on the grid. Anything outside it, NaN too, goes to an end.
    #[inline]
    pub fn round(self, value: f32) -> f32 {
        let most = ((1 << (self.bits - 1)) - 1) as f32 / self.steps;
        self.snap(within(value, most))
    }

    /// The nearest value on the grid, for a value that is known to be inside it.
    #[inline]
    pub fn snap(self, value: f32) -> f32 {
        // The last bit of a float this large is one step, so adding it rounds to even, with no -0.
        let coarse = (3 << 22) as f32 / self.steps;
        value + coarse - coarse
    }

    #[inline]
    pub fn round3(self, value: Vec3) -> Vec3 {
        Vec3::new(self.round(value.x), self.round(value.y), self.round(value.z))
    }
}

/// `value` kept between `-most` and `most`. Unlike `f32::clamp`, this is two instructions, and it
/// turns NaN into `most`.
#[inline]
pub(crate) fn within(value: f32, most: f32) -> f32 {
    let value = if value < most { value } else { most };
    if value > -most { value } else { -most }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_is_symmetric_bounded_and_has_one_zero() {
        let grid = WireGrid::BODY_VELOCITY;
        assert_eq!(grid.round(1.01), 1.015_625);
        assert_eq!(grid.round(-1.01), -1.015_625);
        assert_eq!(grid.round(-0.001).to_bits(), 0);
        assert_eq!(grid.round(f32::NEG_INFINITY), -255.984_38);
        assert_eq!(grid.round(f32::NAN), 255.984_38);
    }
}
