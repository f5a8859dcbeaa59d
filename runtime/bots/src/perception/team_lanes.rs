//! A team's places with an array to each axis, so that several players are measured at a time.

use setpiece_sim::{MAX_TEAM_SIZE, Vec3, lanes};

/// A lane for each player, in a whole number of vector registers.
pub(crate) const TEAM_LANES: usize = MAX_TEAM_SIZE.next_multiple_of(lanes::WIDTH);

/// A vector along the ground for each of a team's players. An empty lane is infinitely far away.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TeamLanes {
    x: [f32; TEAM_LANES],
    z: [f32; TEAM_LANES],
}

impl Default for TeamLanes {
    fn default() -> Self {
        Self { x: [f32::INFINITY; TEAM_LANES], z: [0.0; TEAM_LANES] }
    }
}

impl TeamLanes {
    #[inline(always)]
    pub fn get(&self, lane: usize) -> Vec3 {
        Vec3::new(self.x[lane], 0.0, self.z[lane])
    }

    pub fn set(&mut self, lane: usize, value: Vec3) {
        (self.x[lane], self.z[lane]) = (value.x, value.z);
    }

    pub fn clear(&mut self, lane: usize) {
        self.x[lane] = f32::INFINITY;
    }

    /// Where each will be after `seconds` at their velocity.
    #[inline]
    pub fn after(&self, velocities: &Self, seconds: f32) -> Self {
        Self {
            x: lanes::each(|lane| self.x[lane] + velocities.x[lane] * seconds),
            z: lanes::each(|lane| self.z[lane] + velocities.z[lane] * seconds),
        }
    }

    /// The square of each one's distance from a spot.
    #[inline(always)]
    pub fn distances_squared(&self, spot: Vec3) -> [f32; TEAM_LANES] {
        lanes::each(|lane| self.get(lane).distance_squared(spot))
    }

    /// The first lane that is nearest to a spot and the square of its distance, if that is below `bound`.
    #[inline(always)]
    pub fn nearest(&self, spot: Vec3, bound: f32) -> Option<(usize, f32)> {
        lanes::first_least(&self.distances_squared(spot), bound)
    }

    /// The square of the distance from a spot to the nearest, or `bound` if that is less.
    #[inline(always)]
    pub fn least_squared(&self, spot: Vec3, bound: f32) -> f32 {
        self.least_squared_from(spot.x, spot.y, spot.z, bound)
    }

    /// A `Vec3` would be passed through memory.
    #[inline(never)]
    fn least_squared_from(&self, x: f32, y: f32, z: f32, bound: f32) -> f32 {
        lanes::least(&self.distances_squared(Vec3::new(x, y, z)), bound)
    }

    /// [`Self::clearance`] from the first `count`, for each of several spots on the ground.
    #[inline]
    pub fn clearances<const N: usize>(&self, count: usize, x: &[f32; N], z: &[f32; N]) -> [f32; N] {
        let mut least = [FAR * FAR; N];
        for place in (0..count).map(|lane| self.get(lane)) {
            let squared = |spot: usize| place.distance_squared(Vec3::new(x[spot], 0.0, z[spot]));
            least = lanes::each(|spot| lanes::at_most(squared(spot), least[spot]));
        }
        least.map(f32::sqrt)
    }

    /// The distance from a spot to the nearest, or [`FAR`] if that is less.
    #[inline]
    pub fn clearance(&self, spot: Vec3) -> f32 {
        self.least_squared(spot, FAR * FAR).sqrt()
    }
}

/// A player who is this far away counts as absent.
pub(crate) const FAR: f32 = 1000.0;
