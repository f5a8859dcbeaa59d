//! Everyone's place as seen from above, laid out so that several are worked on at a time.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Player;
use crate::{MAX_PLAYERS, lanes};

/// A lane for each player, in a whole number of vector registers.
pub(super) const LANES: usize = MAX_PLAYERS.next_multiple_of(lanes::WIDTH);

/// A vector along the ground for each player, with an array to each axis.
#[derive(Default)]
#[repr(align(16))]
pub(super) struct GroundVectors {
    pub x: [f32; LANES],
    pub z: [f32; LANES],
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
}

/// A copy of the players' places, which a tick keeps up to date until it has pushed them apart.
#[derive(Default)]
pub(crate) struct Places {
    pub(super) at: GroundVectors,
    pub(super) count: usize,
}

impl Places {
    #[inline(always)]
    pub fn fill(&mut self, players: &[Player]) {
        self.count = players.len().min(MAX_PLAYERS);
        for (lane, player) in players[..self.count].iter().enumerate() {
            self.update(lane, player);
        }
    }

    #[inline(always)]
    pub fn update(&mut self, lane: usize, player: &Player) {
        self.at.set(lane, player.body.position.xz());
    }

    /// A bit for each player.
    pub fn everyone(&self) -> u32 {
        (1 << self.count) - 1
    }

    /// A bit for each player who is at most `range` from a point, along the ground.
    #[inline(never)]
    pub fn within(&self, point: Vec3, range: f32) -> u32 {
        let distances =
            lanes::each::<LANES>(|lane| (point.xz() - self.at.get(lane)).length_squared());
        lanes::bits_where::<LANES>(|lane| distances[lane] <= range * range) & self.everyone()
    }
}
