//! The names of players and rooms, which cannot exist unchecked.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use unicode_security::skeleton;

use crate::guard::{Invalid, Unchecked};
use crate::limits::MAX_NAME_CHARS;

/// One line of 1 to 32 characters, with no space at either end and nothing that drives a terminal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Name(String);

/// Why text is not a [`Name`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NameError {
    /// There is nothing but space.
    #[error("a name cannot be empty")]
    Empty,
    /// It is past the limit.
    #[error("a name can have at most {MAX_NAME_CHARS} characters")]
    TooLong,
    /// It has a character that breaks a line, controls a terminal or reorders text.
    #[error("a name cannot hold control characters")]
    Control,
}

impl Name {
    /// The name as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// What makes a name unique. Case, spacing, invisible characters, forms such as full-width letters
    /// and look-alikes (the skeletons of Unicode's UTS #39) make no difference to it.
    ///
    /// Servers store this, so a change to it needs a migration.
    #[doc(hidden)]
    pub fn folded(&self) -> String {
        let mut text: String = self.0.nfkd().filter(|&c| !is_blank(c)).collect();
        if text.contains(|c: char| c.is_ascii_alphabetic()) {
            // Among Latin letters a Greek nu is there to pass for a v, and its capital would not.
            text = skeleton(&text).collect();
        }
        // A skeleton keeps case, and some letters are alike in only one.
        let capitals: String = skeleton(&text.to_uppercase()).collect();
        skeleton(&capitals.to_lowercase()).nfc().collect()
    }

    /// The name of a bot that fills a place.
    #[doc(hidden)]
    pub fn of_bot(number: usize) -> Self {
        Self(format!("Bot {number}"))
    }

    /// The name of a team that nobody named.
    pub(crate) fn of_team(team: setpiece_sim::Team) -> Self {
        Self(["Home", "Away"][team.index()].to_owned())
    }

    /// The name of a room that nobody named.
    #[doc(hidden)]
    pub fn of_team_size(team_size: u8) -> Self {
        Self(format!("{team_size} v {team_size}"))
    }
}

/// Space, the blank Braille cell, and Unicode's default ignorable code points.
fn is_blank(c: char) -> bool {
    c.is_whitespace()
        || matches!(
            u32::from(c),
            0xad | 0x34f | 0x61c | 0x115f..=0x1160 | 0x17b4..=0x17b5 | 0x180b..=0x180f
            | 0x200b..=0x200f | 0x202a..=0x202e | 0x2060..=0x206f | 0x2800 | 0x3164
            | 0xfe00..=0xfe0f | 0xfeff | 0xffa0 | 0xfff0..=0xfff8 | 0x1bca0..=0x1bca3
            | 0x1d173..=0x1d17a | 0xe0000..=0xe0fff
        )
}

impl FromStr for Name {
    type Err = NameError;

    /// Checks `text`, after trimming the space around it.
    fn from_str(text: &str) -> Result<Self, NameError> {
        match Unchecked::from(text.trim()).text(MAX_NAME_CHARS) {
            Ok(text) if text.chars().all(is_blank) => Err(NameError::Empty),
            Ok(text) => Ok(Self(text.to_owned())),
            Err(Invalid::TooLong(_)) => Err(NameError::TooLong),
            Err(_) => Err(NameError::Control),
        }
    }
}

impl TryFrom<String> for Name {
    type Error = NameError;

    fn try_from(text: String) -> Result<Self, NameError> {
        text.parse()
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_counts_characters_and_not_bytes() {
        assert!("⚽".repeat(32).parse::<Name>().is_ok());
        assert_eq!("a".repeat(33).parse::<Name>(), Err(NameError::TooLong));
    }

    #[test]
    fn names_that_read_alike_fold_alike() {
        let folded = |text: &str| text.parse::<Name>().unwrap().folded();
        for text in ["ZOË 10", "zoe\u{308}10", "Ｚｏë  １０", "Zo\u{200b}ë\u{a0}10"] {
            assert_eq!(folded(text), "zoëlo", "{text:?}");
        }
        for (real, copy) in [
            ("Ada", "\u{410}d\u{430}"),
            ("BOB", "\u{412}\u{41e}\u{412}"),
            ("Ian", "lan"),
            ("Dave", "Da\u{3bd}e"),
            ("Tom", "T0rn"),
            ("Борис", "БОРИС"),
            ("Νίκος", "ΝΊΚΟΣ"),
        ] {
            assert_eq!(folded(real), folded(copy), "{real}");
        }
        let numbered: std::collections::BTreeSet<_> =
            (0..1024).map(|n| folded(&format!("Bot {n}"))).collect();
        assert_eq!(numbered.len(), 1024);
        assert_ne!(folded("Zoe 10"), folded("Zoë 10"));
        assert_eq!("\u{3164}\u{200b}".parse::<Name>(), Err(NameError::Empty));
    }

    #[test]
    fn a_name_is_one_visible_line() {
        assert_eq!(" Zoë 10 ".parse::<Name>().unwrap().as_str(), "Zoë 10");
        assert_eq!(" \t".parse::<Name>(), Err(NameError::Empty));
        for text in ["a\nb", "\x1b[2J", "a\u{202e}b", "a\u{2028}b", "a\u{9b}b"] {
            assert_eq!(text.parse::<Name>(), Err(NameError::Control), "{text:?}");
        }
    }
}
