//! How well a room's bots play.

use std::fmt;

use serde::{Deserialize, Serialize};

/// How quickly a room's bots react, and how well they aim and time their moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Difficulty {
    /// As a beginner does.
    Easy,
    /// As someone who plays regularly does.
    #[default]
    Normal,
    /// As an expert does.
    Hard,
}

impl Difficulty {
    /// Each one, easiest first.
    pub const ALL: &'static [Self] = &[Self::Easy, Self::Normal, Self::Hard];

    /// Its name in lower case, which is also how it displays.
    pub fn name(self) -> &'static str {
        match self {
            Self::Easy => "easy",
            Self::Normal => "normal",
            Self::Hard => "hard",
        }
    }
}

impl fmt::Display for Difficulty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
