//! The eight timing categories, and the timing that they inject into moves.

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

impl Timing {
    /// A move's timing: this category's, with the move's own cooldown if it has one.
    pub(crate) fn inject(self, cooldown: Option<Micros>) -> Self {
        Self { cooldown: cooldown.unwrap_or(self.cooldown), ..self }
    }
}
