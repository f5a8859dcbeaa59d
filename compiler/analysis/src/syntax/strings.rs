//! Finds where part of a string's value is in the string as it was written, with its escapes.

use std::ops::Range;

/// The bytes of `written`, a valid TOML string with its quotes, that give `part` of its value.
pub(crate) fn written_range(written: &str, part: Range<usize>) -> Range<usize> {
    let has_escapes = written.starts_with('"');
    let mut rest = match written.strip_prefix("\"\"\"").or(written.strip_prefix("'''")) {
        Some(lines) => lines.strip_prefix('\n').unwrap_or(lines),
        None => written.get(1..).unwrap_or_default(),
    };
    let (mut start, mut decoded) = (0, 0);
    while let Some(next) = rest.chars().next().filter(|_| decoded < part.end) {
        if decoded <= part.start {
            start = written.len() - rest.len();
        }
        let (read, given) = match next {
            '\\' if has_escapes => escape_lengths(&rest[1..]),
            _ => (next.len_utf8(), next.len_utf8()),
        };
        (rest, decoded) = (rest.get(read..).unwrap_or_default(), decoded + given);
    }
    start..written.len() - rest.len()
}

/// The bytes of an escape and of what it stands for, given the text after its backslash.
fn escape_lengths(after: &str) -> (usize, usize) {
    let digits = match after.chars().next() {
        Some('x') => 2,
        Some('u') => 4,
        Some('U') => 8,
        // A backslash that ends a line takes all the space after it.
        Some(' ' | '\t' | '\n') => {
            return (1 + after.len() - after.trim_start_matches([' ', '\t', '\n']).len(), 0);
        }
        _ => return (2, 1),
    };
    let code = after.get(1..=digits).and_then(|digits| u32::from_str_radix(digits, 16).ok());
    (2 + digits, code.and_then(char::from_u32).map_or(1, char::len_utf8))
}
