//! Text as a quoted literal in another language.

use setpiece_analysis::is_invisible;

/// `text` in double quotes. `escape` spells a character that a reader could not see.
pub(super) fn quoted(text: &str, escape: fn(u32) -> String) -> String {
    let mut out = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => out.extend(['\\', c]),
            '\n' => out.push_str("\\n"),
            _ if is_invisible(c) => out.push_str(&escape(c.into())),
            _ => out.push(c),
        }
    }
    out.push('"');
    out
}
