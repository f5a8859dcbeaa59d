//! A vector for each player as seen from above, laid out so that several are worked on at a time.

use glam::Vec2;

use crate::{MAX_PLAYERS, lanes};

/// A lane for each player, in a whole number of vector registers.
pub(super) const LANES: usize = MAX_PLAYERS.next_multiple_of(lanes::WIDTH);
/// The lanes that are looked at when there are no more players than this.
const FEW: usize = LANES / 2;

/// A vector along the ground for each player, with an array to each axis.
#[derive(Clone, Default)]
#[repr(align(16))]
pub(super) struct GroundVectors {
    x: [f32; LANES],
    z: [f32; LANES],
}

impl GroundVectors {
    #[inline(always)]
    pub fn get(&self, lane: usize) -> Vec2 {
        Vec2::new(self.x[lane], self.z[lane])
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, value: Vec2) {
        (self.x[lane], self.z[lane]) = value.into();
    }

    /// A bit for each of the first `count` that is at most `range` from a point.
    #[inline]
    pub fn within(&self, count: usize, point: Vec2, range: f32) -> u32 {
        let bits = match count {
            ..=FEW => self.first_within::<FEW>(point.x, point.y, range),
            _ => self.first_within::<LANES>(point.x, point.y, range),
        };
        bits & ((1 << count) - 1)
    }

    #[inline(never)]
    fn first_within<const N: usize>(&self, x: f32, z: f32, range: f32) -> u32 {
        let distances = lanes::each::<N>(|lane| Vec2::new(x, z).distance_squared(self.get(lane)));
        lanes::bits_where::<N>(|lane| distances[lane] <= range * range)
    }

    /// A bit for each of the first `count` that is farther than `limit` along X, either way.
    #[inline]
    pub fn beyond_x(&self, count: usize, limit: f32) -> u32 {
        lanes::bits_where::<LANES>(|lane| self.x[lane].abs() > limit) & ((1 << count) - 1)
    }

    /// Whether any of the first `count` is more than `range` from the same lane of `other`.
    #[inline(never)]
    pub fn has_left(&self, other: &Self, count: usize, range: f32) -> bool {
        (0..whole_registers(count)).fold(false, |any, lane| {
            any | (self.get(lane).distance_squared(other.get(lane)) > range * range)
        })
    }
}

/// The lanes to work on for this many players. A loop over them has no remainder to finish.
#[inline(always)]
pub(super) fn whole_registers(count: usize) -> usize {
    count.min(LANES).div_ceil(lanes::WIDTH) * lanes::WIDTH
}
