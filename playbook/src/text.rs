//! Comparing and showing names, which may be any text.

use std::fmt;

/// The form in which two names that differ only in letter case are equal.
pub fn fold_case(name: &str) -> String {
    if name.is_ascii() {
        return name.to_ascii_lowercase();
    }
    // By way of upper case, so that ß meets SS and ς meets σ.
    name.chars().flat_map(char::to_uppercase).flat_map(char::to_lowercase).collect()
}

/// Whether `name` is letters, digits and `_`, with no digit first, as a category's or field's must be.
pub fn is_word(name: &str) -> bool {
    name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || c == '_')
}

/// Shows text on one line with its control characters escaped, so that it cannot drive a terminal.
#[derive(Clone, Copy, Debug)]
pub struct Printable<'a>(pub &'a str);

impl fmt::Display for Printable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_unsafe = |c: char| {
            c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        };
        let mut written = 0;
        for (at, c) in self.0.char_indices().filter(|&(_, c)| is_unsafe(c)) {
            write!(f, "{}{}", &self.0[written..at], c.escape_default())?;
            written = at + c.len_utf8();
        }
        f.write_str(&self.0[written..])
    }
}

/// `1 move` or `2 moves`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
