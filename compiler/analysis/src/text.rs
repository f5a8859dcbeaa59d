//! Helpers for a designer's own text: showing it in a message, and writing it as TOML.

use std::fmt;

use toml_writer::{ToTomlKey, ToTomlValue, TomlKeyBuilder, TomlStringBuilder};

/// Characters of a designer's own text that a message repeats.
const MAX_SHOWN_CHARS: usize = 64;

/// A designer's own text inside a message, cut short if it is very long.
pub struct Truncated<'a>(pub &'a str);

impl fmt::Display for Truncated<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.char_indices().nth(MAX_SHOWN_CHARS) {
            Some((end, _)) => write!(f, "{}…", &self.0[..end]),
            None => f.write_str(self.0),
        }
    }
}

/// `text`, which is one line, for Markdown. Only a code span keeps it from becoming a link, a mention
/// or an emoji.
pub fn code_span(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, pad) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
    format!("{fence}{pad}{text}{pad}{fence}")
}

/// Names as a sentence offers them: `` `a`, `b` or `c` ``.
pub fn one_of<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let names: Vec<_> = names.into_iter().map(|name| format!("`{name}`")).collect();
    match names.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
        _ => names.concat(),
    }
}

/// Whether `1,000` or the like reads as well in English as it does in French.
pub fn could_be_thousands(digits: &str) -> bool {
    digits.trim_start_matches(['+', '-']).split_once(',').is_some_and(|(whole, part)| {
        (1..=3).contains(&whole.len()) && !whole.starts_with('0') && part.len() == 3
    })
}

/// Whether `c` is a control, a mark of direction, an unusual space or the like.
pub fn is_invisible(c: char) -> bool {
    // After a letter, Rust's own escaping lets accents and other combining marks through.
    let shown = || format!("a{c}").escape_debug().count() == 2;
    c.is_control() || !(c.is_ascii() || shown())
}

/// `path` after `prefix`, which is a folder with its `/` or a git revision with its `:`. Each `../`
/// that leads to a variant's parent takes a folder off the prefix.
pub fn path_from(mut prefix: &str, mut path: &str) -> String {
    while let Some((rest, folder)) = path.strip_prefix("../").zip(prefix.strip_suffix('/')) {
        let start = folder.rfind(['/', '\\', ':']).map_or(0, |at| at + 1);
        if ["", ".", ".."].contains(&&folder[start..]) {
            break;
        }
        (prefix, path) = (&folder[..start], rest);
    }
    format!("{prefix}{path}")
}

/// `name` as a TOML key.
pub fn toml_key(name: &str) -> String {
    let builder = TomlKeyBuilder::new(name);
    builder.as_unquoted().unwrap_or_else(|| builder.as_basic()).to_toml_key()
}

/// `text` as a TOML string on one line.
pub fn toml_string(text: &str) -> String {
    TomlStringBuilder::new(text).as_basic().to_toml_value()
}
