//! What a team can make of one move, beyond using it for what its kind is for.

/// A team's way with one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Habit {
    /// Never plays it, unless the ball must be played and no other move will do.
    Avoid,
    /// Picks it over others whenever it suits.
    Favour,
    /// Presses it to get about, with or without the ball.
    Travel,
    /// Presses it whenever a ball that the team does not have is near, hit or miss.
    Spam,
    /// Challenges for the ball with it, though that is not what its kind is for.
    Challenge,
    /// Shoots with it, and from well beyond the team's range.
    ShootFromRange,
    /// Jumps first, to reach a ball that is too high for it.
    Jump,
}

impl Habit {
    /// Every habit.
    pub const ALL: &[Self] = &[
        Self::Avoid,
        Self::Favour,
        Self::Travel,
        Self::Spam,
        Self::Challenge,
        Self::ShootFromRange,
        Self::Jump,
    ];

    /// Its name in JSON and in shards.
    pub fn name(self) -> &'static str {
        match self {
            Self::Avoid => "avoid",
            Self::Favour => "favour",
            Self::Travel => "travel",
            Self::Spam => "spam",
            Self::Challenge => "challenge",
            Self::ShootFromRange => "shoot_from_range",
            Self::Jump => "jump",
        }
    }

    /// What a team with it does: the words before the move's name, and those after.
    pub fn phrase(self) -> [&'static str; 2] {
        match self {
            Self::Avoid => ["never plays ", ""],
            Self::Favour => ["plays ", " whenever it suits"],
            Self::Travel => ["spams ", " to get about faster than sprinting"],
            Self::Spam => ["spams ", " near the ball, hit or miss"],
            Self::Challenge => ["takes the ball off opponents with ", ""],
            Self::ShootFromRange => ["shoots from long range with ", ""],
            Self::Jump => ["jumps into ", " to reach high balls"],
        }
    }
}
