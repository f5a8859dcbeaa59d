//! The random numbers behind simulated faults.

/// A seeded generator. It is written out here so that a seed gives the same run in every release.
#[derive(Clone, Debug)]
pub struct SplitMix64(pub u64);

impl SplitMix64 {
    /// A number from zero up to, but not including, `bound`.
    pub fn below(&mut self, bound: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed ^ (mixed >> 31)) % bound
    }

    /// True with this chance, in percent.
    pub fn percent(&mut self, chance: impl Into<f64>) -> bool {
        (self.below(1_000_000) as f64) < chance.into() * 10_000.0
    }
}
