//! What players type besides names: lines of chat, reasons and passwords.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::guard::{Invalid, Unchecked};
use crate::limits::MAX_LINE_CHARS;

/// One line of up to 200 characters, with nothing that drives a terminal. It may be empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Line(String);

/// Why text is not a [`Line`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TextError {
    /// It is past the limit.
    #[error("a line can have at most {MAX_LINE_CHARS} characters")]
    TooLong,
    /// It has a character that breaks a line, controls a terminal or reorders text.
    #[error("a line cannot hold control characters")]
    Control,
}

/// A room's password. Only its hash is kept or sent, so a server never sees what was typed.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Password([u8; 32]);

impl Line {
    /// The line as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// As the end of a sentence that gives it as the reason, if there is one.
    #[doc(hidden)]
    pub fn as_reason(&self) -> String {
        if self.0.is_empty() { String::new() } else { format!(": {self}") }
    }
}

impl FromStr for Line {
    type Err = TextError;

    /// Checks `text`, after trimming the space around it.
    fn from_str(text: &str) -> Result<Self, TextError> {
        match Unchecked::from(text.trim()).text(MAX_LINE_CHARS) {
            Ok(text) => Ok(Self(text.to_owned())),
            Err(Invalid::TooLong(_)) => Err(TextError::TooLong),
            Err(_) => Err(TextError::Control),
        }
    }
}

impl TryFrom<String> for Line {
    type Error = TextError;

    fn try_from(text: String) -> Result<Self, TextError> {
        text.parse()
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl Password {
    /// The password that was typed. Space around it is ignored, and with nothing else there is none.
    pub fn new(typed: &str) -> Option<Self> {
        // Two keyboards can spell one accented letter in two ways.
        let typed: String = typed.trim().nfc().collect();
        let text = format!("setpiece room\0{typed}");
        (!typed.is_empty()).then(|| Self(crate::identity::sha256(text.as_bytes())))
    }
}

impl fmt::Debug for Password {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Password")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_short_and_plain() {
        assert_eq!(" <b>gg</b> ".parse::<Line>().unwrap().as_str(), "<b>gg</b>");
        assert_eq!("⚽".repeat(201).parse::<Line>(), Err(TextError::TooLong));
        assert_eq!("a\x1b[2J".parse::<Line>(), Err(TextError::Control));
    }

    #[test]
    fn a_password_is_the_same_however_it_was_typed_or_pasted() {
        assert_eq!(Password::new("caf\u{e9}"), Password::new(" cafe\u{301}\r\n"));
        assert_ne!(Password::new("cafe"), Password::new("Cafe"));
        assert_eq!(Password::new(" "), None);
    }
}
