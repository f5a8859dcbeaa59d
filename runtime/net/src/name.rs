//! The names of players and rooms, which cannot exist unchecked.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use setpiece_playbook::Printable;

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

    /// The name of a room that nobody named.
    pub(crate) fn of_fixture(team_size: u8) -> Self {
        Self(format!("{team_size} v {team_size}"))
    }
}

impl FromStr for Name {
    type Err = NameError;

    /// Checks `text`, after trimming the space around it.
    fn from_str(text: &str) -> Result<Self, NameError> {
        let text = text.trim();
        if text.is_empty() {
            Err(NameError::Empty)
        } else if text.chars().nth(MAX_NAME_CHARS).is_some() {
            Err(NameError::TooLong)
        } else if Printable(text).to_string() != text || text.contains(['\u{2028}', '\u{2029}']) {
            Err(NameError::Control)
        } else {
            Ok(Self(text.to_owned()))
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
    fn a_name_is_one_visible_line() {
        assert_eq!(" Zoë 10 ".parse::<Name>().unwrap().as_str(), "Zoë 10");
        assert_eq!(" \t".parse::<Name>(), Err(NameError::Empty));
        for text in ["a\nb", "\x1b[2J", "a\u{202e}b", "a\u{2028}b", "a\u{9b}b"] {
            assert_eq!(text.parse::<Name>(), Err(NameError::Control), "{text:?}");
        }
    }
}
