//! Seeded random numbers. Each is a hash of the seed, tick and player, so drawing one changes no other.

use setpiece_playbook::Ticks;

use crate::PlayerId;

/// The random numbers of one player on one tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PlayerRng(u64);

/// The finaliser of SplitMix64 (Steele, Lea and Flood, 2014), after its increment.
pub(crate) fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ value >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ value >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ value >> 31
}

impl PlayerRng {
    /// The numbers of this player, on this tick of the match with this seed.
    pub fn new(seed: u64, tick: Ticks, player: PlayerId) -> Self {
        Self(mix(mix(seed) ^ (u64::from(tick.0) << 8 | u64::from(player.0))))
    }

    /// All 64 bits of it.
    pub fn bits(self) -> u64 {
        self.0
    }

    /// A number from 0 up to 1. Each `draw` is independent of the others.
    pub fn share(self, draw: u64) -> f32 {
        (mix(self.0 ^ draw) >> 40) as f32 / (1 << 24) as f32
    }

    /// A number from -1 up to 1.
    pub fn signed(self, draw: u64) -> f32 {
        self.share(draw) * 2.0 - 1.0
    }
}
