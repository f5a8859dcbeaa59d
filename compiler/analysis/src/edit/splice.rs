//! Makes the text edits that add and remove TOML lines and list items, leaving all else as it is.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::source_change::TextEdit;

const BLANKS: [char; 2] = [' ', '\t'];

/// Edits to one text, whose lines end in `\n`.
pub(super) struct Splice<'a> {
    text: &'a str,
    /// The bytes to remove. A set, because removals of neighbouring items overlap.
    cut: BTreeSet<usize>,
    edits: Vec<TextEdit>,
}

impl<'a> Splice<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, cut: BTreeSet::new(), edits: Vec::new() }
    }

    pub fn insert(&mut self, at: usize, text: impl Into<String>) {
        self.replace(at..at, text.into());
    }

    pub fn replace(&mut self, range: Range<usize>, text: String) {
        self.edits.push(TextEdit { range, text });
    }

    /// Adds a line under the one that holds `at`.
    pub fn add_line(&mut self, at: usize, line: &str) {
        self.insert(self.line_end(at), format!("\n{line}"));
    }

    /// Adds to a list that closes just before `end`, and whose last item is at `last`.
    pub fn add_item(&mut self, last: Option<Range<usize>>, end: usize, items: &[String]) {
        let Some(last) = last else { return self.insert(end - 1, items.join(", ")) };
        let comma = self.comma_after(last.end);
        if self.line_end(last.end) >= end {
            return self.insert(last.end, format!(", {}", items.join(", ")));
        }
        if comma.is_none() {
            self.insert(last.end, ",");
        }
        let line = &self.text[self.line_start(last.start)..];
        let indent = &line[..line.len() - line.trim_start_matches(BLANKS).len()];
        let line = format!("{indent}{},", items.join(", "));
        self.add_line(comma.unwrap_or(last.end), &line);
    }

    /// Removes the `items` of one list that are marked, with their commas.
    pub fn remove_items(&mut self, items: &[(Range<usize>, bool)]) {
        for (item, _) in items.iter().filter(|(_, marked)| *marked) {
            self.cut.extend(item.clone());
            if !self.cut_comma_after(item.end)
                && let Some((kept, _)) = items.iter().rfind(|(_, marked)| !marked)
            {
                self.cut_comma_after(kept.end);
            }
        }
        items.iter().filter(|(_, marked)| *marked).for_each(|(item, _)| self.tidy(item));
    }

    /// Removes `key = value`. A comment after it stays.
    pub fn remove_statement(&mut self, statement: Range<usize>) {
        let end = self.skip_blanks(statement.end);
        self.cut.extend(statement.start..end);
        self.tidy(&statement);
    }

    /// Removes a table's `lines`, the comments straight above them, and the gap before those.
    pub fn remove_section(&mut self, lines: Range<usize>) {
        let start = self.back_over(self.comments_start(lines.start), str::is_empty);
        let end = (self.line_end(lines.end) + 1).min(self.text.len());
        self.cut.extend(start..end);
    }

    /// The start of the line that holds `at`, or of the comments straight above it.
    pub fn comments_start(&self, at: usize) -> usize {
        let line = self.line_start(at);
        // Comments that open the file are about all of it.
        Some(self.back_over(line, |it| it.starts_with('#'))).filter(|&at| at > 0).unwrap_or(line)
    }

    fn back_over(&self, line: usize, is_passed: fn(&str) -> bool) -> usize {
        let above = self.text[..line].split_inclusive('\n').rev();
        line - above.take_while(|it| is_passed(it.trim())).map(str::len).sum::<usize>()
    }

    /// Where a dotted key starts, given where its last part does. `inline` is for one in braces.
    pub fn statement_start(&self, key: usize, inline: bool) -> usize {
        let line = self.line_start(key);
        let opening = self.text[line..key].rfind(['{', ',']).filter(|_| inline);
        self.skip_blanks(opening.map_or(line, |at| line + at + 1))
    }

    pub fn line_start(&self, at: usize) -> usize {
        self.text[..at].rfind('\n').map_or(0, |end| end + 1)
    }

    pub fn finish(mut self) -> Vec<TextEdit> {
        let cut: Vec<_> = self.cut.into_iter().collect();
        let runs = cut.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..run[0] + run.len());
        self.edits.extend(runs.map(|range| TextEdit { range, text: String::new() }));
        self.edits
    }

    fn line_end(&self, at: usize) -> usize {
        self.text[at..].find('\n').map_or(self.text.len(), |end| at + end)
    }

    fn skip_blanks(&self, at: usize) -> usize {
        self.text.len() - self.text[at..].trim_start_matches(BLANKS).len()
    }

    /// Inside a list, line ends and comments may come between an item and its comma.
    fn comma_after(&self, mut at: usize) -> Option<usize> {
        loop {
            at = self.text.len() - self.text[at..].trim_start().len();
            match self.text[at..].chars().next()? {
                '#' => at = self.line_end(at),
                next => return (next == ',').then_some(at),
            }
        }
    }

    fn cut_comma_after(&mut self, at: usize) -> bool {
        let Some(comma) = self.comma_after(at) else { return false };
        let end = self.skip_blanks(comma + 1);
        self.cut.extend(comma..end);
        true
    }

    /// Takes the space that a cut left at the end of its line, or the line if that is all it has.
    fn tidy(&mut self, removed: &Range<usize>) {
        let (start, end) = (self.line_start(removed.start), self.line_end(removed.end));
        let shows =
            |&at: &usize| !self.cut.contains(&at) && !b" \t".contains(&self.text.as_bytes()[at]);
        let range = match (start..end).rfind(shows) {
            Some(last) => last + 1..end,
            None if end < self.text.len() => start..end + 1,
            None => start.saturating_sub(1)..end,
        };
        self.cut.extend(range);
    }
}
