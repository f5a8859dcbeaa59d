//! Converts between the compiler's places in a text and the protocol's, which count UTF-16 units.

use line_index::{LineCol, LineIndex, TextSize, WideEncoding, WideLineCol};
use lsp_types::{Position, Range};
use setpiece_compiler::Label;

/// The lines of a file's decoded text.
pub struct Lines<'a> {
    pub text: &'a str,
    index: LineIndex,
    /// 1 if the editor's first line starts with a byte order mark, which decoded text lacks.
    mark: u32,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str, has_mark: bool) -> Self {
        Self { text, index: LineIndex::new(text), mark: has_mark.into() }
    }

    /// The byte at a position. One past the end of its line, or of the text, is at that end.
    pub fn offset(&self, Position { line, character }: Position) -> usize {
        let Some(bytes) = self.index.line(line) else { return self.text.len() };
        let (start, length) =
            (usize::from(bytes.start()), self.text[bytes].trim_end_matches('\n').len());
        let col =
            character.saturating_sub(if line == 0 { self.mark } else { 0 }).min(length as u32);
        let found = self.index.to_utf8(WideEncoding::Utf16, WideLineCol { line, col });
        self.text
            .floor_char_boundary(start + found.map_or(length, |it| length.min(it.col as usize)))
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = TextSize::new(self.text.floor_char_boundary(offset) as u32);
        self.wide(self.index.try_line_col(offset))
    }

    pub fn range(&self, bytes: std::ops::Range<usize>) -> Range {
        Range::new(self.position(bytes.start), self.position(bytes.end))
    }

    pub fn label_range(&self, label: &Label) -> Range {
        let at = |line: usize, character: usize| {
            let place = WideLineCol { line: line as u32 - 1, col: character as u32 - 1 };
            self.wide(self.index.to_utf8(WideEncoding::Utf32, place))
        };
        Range::new(at(label.line, label.column), at(label.end_line, label.end_column))
    }

    fn wide(&self, place: Option<LineCol>) -> Position {
        let wide = place.and_then(|it| self.index.to_wide(WideEncoding::Utf16, it));
        let WideLineCol { line, col } = wide.unwrap_or(WideLineCol { line: 0, col: 0 });
        Position::new(line, col + if line == 0 { self.mark } else { 0 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_position_counts_utf16_units_and_any_position_is_somewhere_in_the_text() {
        let lines = Lines::new("é⚽🥅x\nab", true);
        assert_eq!(
            [9, 12].map(|at| lines.position(at)),
            [Position::new(0, 5), Position::new(1, 1)]
        );
        let offset = |line, character| lines.offset(Position::new(line, character));
        assert_eq!([offset(0, 0), offset(0, 5), offset(1, 1)], [0, 9, 12]);
        // Half way through the goal, past a line's end, and past the last line.
        assert_eq!([offset(0, 4), offset(0, u32::MAX), offset(7, 0)], [5, 10, 13]);
    }
}
