//! Turns byte offsets into lines, columns and excerpts that are safe to print.

use std::collections::HashMap;

use super::{Excerpt, Label, SourcePlace};
use crate::span::Span;

/// Bytes between the marks in a long line, which bounds the counting for one label.
const STRIDE: usize = 1024;

/// The longest line that is shown from its start, in bytes.
const LONG_LINE: usize = 400;

/// Bytes shown on each side of a place in a longer line.
const MARGIN: usize = 40;

/// An offset whose line and column are known.
#[derive(Clone, Copy)]
struct KnownPosition {
    offset: usize,
    line_start: usize,
    line: usize,
    column: usize,
}

impl KnownPosition {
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

/// Makes labels for places in a playbook's files.
pub struct Locator<'a> {
    /// Each file's path and text.
    files: Vec<(&'a str, &'a str)>,
    marks: HashMap<usize, Vec<KnownPosition>>,
}

impl<'a> Locator<'a> {
    pub(crate) fn new(files: Vec<(&'a str, &'a str)>) -> Self {
        Self { files, marks: HashMap::new() }
    }

    /// The lines, columns and excerpt of a span of the same analysis.
    pub fn locate(&mut self, span: Span) -> Label {
        self.label(SourcePlace::new(span.file.0, span.range()), String::new())
    }

    pub(crate) fn label(&mut self, place: SourcePlace, note: String) -> Label {
        let (path, text) = self.files[place.file];
        if place.is_whole() {
            return Label { note, ..Label::line(path, 1) };
        }
        let std::ops::Range { start, end } = place.range();
        let (start, end) = (text.floor_char_boundary(start), text.ceil_char_boundary(end));
        let marks = self.marks.entry(place.file).or_insert_with(|| marks(text));
        let first = marks[start / STRIDE].advance(text, start);
        let before_end = if end / STRIDE > start / STRIDE { marks[end / STRIDE] } else { first };
        let last = before_end.advance(text, end.max(start));
        Label {
            file: path.to_owned(),
            line: first.line,
            column: first.column,
            end_line: last.line,
            end_column: last.column,
            note,
            excerpt: Some(excerpt(text, first.line_start, start, end)),
        }
    }
}

fn marks(text: &str) -> Vec<KnownPosition> {
    let mut mark = KnownPosition::START;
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
        shown.extend(part.chars().map(printable));
        shown.len()
    };
    let marked = push(&text[from..start])..push(&text[start..end]);
    push(&text[end..to]);
    Excerpt { text: shown, marked, clipped }
}

/// Replaces a character that could control a terminal with one other, so that columns do not move.
fn printable(c: char) -> char {
    let reorders = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if (c.is_control() && c != '\t') || reorders { char::REPLACEMENT_CHARACTER } else { c }
}
