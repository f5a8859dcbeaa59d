//! Marks the text that a designer wrote, such as a move's name, inside a report's sentences.

use setpiece_playbook::Printable;

/// Goes on both sides of a designer's own text. [`Printable`] never lets it through.
const MARK: char = '\u{1}';

/// Marks a designer's own text, so that each layout can keep it from being taken as markup.
pub fn user_text(text: &str) -> String {
    let shown = Printable(text).to_string();
    let quote = if shown.trim() != shown || shown.is_empty() { "\"" } else { "" };
    format!("{MARK}{quote}{shown}{quote}{MARK}")
}

/// The stretches of `text`, each with whether it is a designer's own.
pub fn spans(text: &str) -> impl Iterator<Item = (&str, bool)> {
    text.split(MARK).zip([false, true].into_iter().cycle())
}

/// `text` without its marks.
pub fn plain(text: &str) -> String {
    text.replace(MARK, "")
}
