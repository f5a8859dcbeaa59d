//! How well a bot sees, aims and times. It is set at a person's level, and is never searched: a
//! search would only make it perfect.

use setpiece_sim::internal::PlayerRng;

/// The limits of a bot's eyes and hands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BotSkill {
    /// Ticks from an opponent's kick or turn until an outfielder answers it.
    pub(crate) reaction: u32,
    /// The same for a keeper, who is set and has watched the wind-up.
    pub(crate) keeper_reaction: u32,
    /// The standard deviation of an unhurried shot's aim, in radians.
    pub(crate) aim_error: f32,
    /// The most ticks by which a press is late.
    pub(crate) timing_error: u32,
    /// The standard deviation of a judgement of distance, as a share of it.
    pub(crate) judgement_error: f32,
}

impl BotSkill {
    /// A beginner.
    pub const EASY: Self = Self {
        reaction: 42,
        keeper_reaction: 22,
        aim_error: 0.14,
        timing_error: 8,
        judgement_error: 0.35,
    };
    /// A person who plays regularly. The lab plays at this level.
    pub const NORMAL: Self = Self {
        reaction: 30,
        keeper_reaction: 11,
        aim_error: 0.115,
        timing_error: 3,
        judgement_error: 0.27,
    };
    /// An expert.
    pub const HARD: Self = Self {
        reaction: 20,
        keeper_reaction: 9,
        aim_error: 0.06,
        timing_error: 1,
        judgement_error: 0.1,
    };

    /// The ticks by which a keeper sees a kick before the rest of the team.
    pub(crate) fn keeper_s_head_start(&self) -> u32 {
        self.reaction - self.keeper_reaction
    }
}

/// A bell-shaped random number with a standard deviation of 1, from -3 to 3. It uses three draws.
pub(crate) fn error(rng: PlayerRng, draw: u64) -> f32 {
    (0..3).map(|part| rng.signed(draw + part)).sum()
}
