//! The eight timing categories, a team's own, and the timing that they inject into moves.

use crate::{Hertz, Micros};

names! {
    /// A family of moves that share their timing.
    pub enum Category {
        /// Anything that no other category lists: traps, feints.
        Light = "light",
        /// A tool's main move, such as a plain shot or pass.
        Signature = "signature",
        /// Hard, showy strikes.
        Strike = "strike",
        /// Single touches that beat a defender.
        Dribble = "dribble",
        /// Skills of several touches.
        Flair = "flair",
        /// Headers.
        Aerial = "aerial",
        /// Tackles, slides and blocks.
        Challenge = "challenge",
        /// Dives, catches and throws.
        Keeper = "keeper",
    }
}

impl Category {
    /// How many categories there are.
    pub const COUNT: usize = <Self as crate::Named>::ALL.len();

    /// A sound timing to start from. Source files have no default: they define all eight.
    pub fn suggested(self) -> Timing {
        let (cooldown, duration, frequency) = match self {
            Self::Light => (0.25, 0.2, 8.0),
            Self::Signature => (0.5, 0.35, 6.0),
            Self::Strike => (1.0, 0.5, 5.0),
            Self::Dribble => (0.4, 0.25, 7.0),
            Self::Flair => (2.0, 0.7, 4.0),
            Self::Aerial => (1.0, 0.55, 4.5),
            Self::Challenge => (1.4, 0.6, 4.0),
            Self::Keeper => (1.2, 0.8, 4.0),
        };
        Timing {
            cooldown: Micros::from_seconds(cooldown),
            duration: Micros::from_seconds(duration),
            frequency: Hertz::new(frequency),
        }
    }
}

/// The three values that a category gives its moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timing {
    /// From a move's start until the same move can start again.
    pub cooldown: Micros,
    /// From a move's start to the end of its recovery.
    pub duration: Micros,
    /// The natural frequency of the critically damped spring in each joint.
    pub frequency: Hertz,
}

/// Which of a move's timing values are its own, and not its category's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Overrides {
    /// Whether it is in `[cooldowns]`.
    pub cooldown: bool,
    /// Whether it is in `[durations]`.
    pub duration: bool,
    /// Whether it is in `[frequencies]`.
    pub frequency: bool,
}

impl Overrides {
    pub(crate) const COMBINATIONS: usize = 8;

    pub(crate) fn from_bits(bits: u8) -> Self {
        Self { cooldown: bits & 1 != 0, duration: bits & 2 != 0, frequency: bits & 4 != 0 }
    }

    pub(crate) fn bits(self) -> u8 {
        u8::from(self.cooldown) | u8::from(self.duration) << 1 | u8::from(self.frequency) << 2
    }
}

/// A position in [`Playbook::categories`](crate::Playbook::categories), where the eight come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CategoryId(pub u8);

impl CategoryId {
    /// The position.
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// Whether it is a team's own, and not one of the eight.
    pub fn is_teams(self) -> bool {
        self.index() >= Category::COUNT
    }
}

impl From<Category> for CategoryId {
    fn from(category: Category) -> Self {
        Self(category as u8)
    }
}

/// One of the eight categories or of a team's own, with its values.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CategoryDefinition {
    /// Its name: letters, digits and `_`.
    pub name: String,
    /// The one of the eight that it is, or extends.
    pub base: Category,
    /// The timing that it gives its moves.
    pub timing: Timing,
    /// From the start of any of its moves until any of them can start. It is zero unless it is set.
    pub shared_cooldown: Micros,
}

impl CategoryDefinition {
    /// A category with no shared cooldown.
    pub fn new(name: &str, base: Category, timing: Timing) -> Self {
        Self { name: name.to_owned(), base, timing, shared_cooldown: Micros(0) }
    }
}
