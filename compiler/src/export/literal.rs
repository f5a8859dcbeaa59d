//! Text as a quoted literal in another language.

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

/// Whether `c` is a control, a mark of direction, an unusual space or the like.
pub(crate) fn is_invisible(c: char) -> bool {
    // After a letter, Rust's own escaping lets accents and other combining marks through.
    let shown = || format!("a{c}").escape_debug().count() == 2;
    c.is_control() || !(c.is_ascii() || shown())
}
