//! Turns byte offsets into lines, columns and excerpts that are safe to print.

use std::collections::HashMap;

use super::{Excerpt, Label, Place};
use crate::files::File;

/// Bytes between the marks in a long line, which bounds the counting for one label.
const STRIDE: usize = 1024;

/// The longest line that is shown from its start, in bytes.
const LONG_LINE: usize = 400;

/// Bytes shown on each side of a place in a longer line.
const MARGIN: usize = 40;

/// An offset whose line and column are known.
#[derive(Clone, Copy)]
struct Mark {
    offset: usize,
    line_start: usize,
    line: usize,
    column: usize,
}

impl Mark {
    const START: Self = Self { offset: 0, line_start: 0, line: 1, column: 1 };

    fn advance(mut self, text: &str, offset: usize) -> Self {
        for (at, c) in text[self.offset..offset].char_indices() {
            self.column += 1;
            if c == '\n' {
                (self.line_start, self.line, self.column) =
                    (self.offset + at + 1, self.line + 1, 1);
            }
        }
        Self { offset, ..self }
    }
}

pub(crate) struct Locator<'a> {
    files: &'a [File<'a>],
    marks: HashMap<usize, Vec<Mark>>,
}

impl<'a> Locator<'a> {
    pub fn new(files: &'a [File<'a>]) -> Self {
        Self { files, marks: HashMap::new() }
    }

    pub fn label(&mut self, place: Place, note: String) -> Label {
        let File { path, text, .. } = &self.files[place.file];
        let file = (*path).to_owned();
        let Some((start, end)) = place.span else {
            return Label { file, line: 1, column: 1, note, excerpt: None };
        };
        let start = text.floor_char_boundary(start);
        let marks = self.marks.entry(place.file).or_insert_with(|| marks(text));
        let mark = marks[start / STRIDE].advance(text, start);
        let excerpt = excerpt(text, mark.line_start, start, text.ceil_char_boundary(end));
        Label { file, line: mark.line, column: mark.column, note, excerpt: Some(excerpt) }
    }
}

fn marks(text: &str) -> Vec<Mark> {
    let mut mark = Mark::START;
    let next = |step| {
        mark = mark.advance(text, text.floor_char_boundary(step * STRIDE));
        mark
    };
    (0..=text.len() / STRIDE).map(next).collect()
}

fn excerpt(text: &str, line_start: usize, start: usize, end: usize) -> Excerpt {
    let clipped = start - line_start > LONG_LINE;
    let (from, reach) = match clipped {
        true => (text.floor_char_boundary(start - MARGIN), 2 * MARGIN),
        false => (line_start, LONG_LINE),
    };
    let ahead = &text[start..text.floor_char_boundary(start + reach)];
    let to = start + ahead.find('\n').unwrap_or(ahead.len());
    let end = end.clamp(start, to);

    let mut shown = String::from(if clipped { "..." } else { "" });
    let mut push = |part: &str| {
        shown.extend(part.chars().map(harmless));
        shown.len()
    };
    let marked = push(&text[from..start])..push(&text[start..end]);
    push(&text[end..to]);
    Excerpt { text: shown, marked, clipped }
}

/// One character for one, so that columns stay true.
fn harmless(c: char) -> char {
    let reorders = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if (c.is_control() && c != '\t') || reorders { char::REPLACEMENT_CHARACTER } else { c }
}
