//! Cuts from and inserts into TOML text by position, so that every other byte stays as it was.

use std::ops::Range;

const BLANKS: [char; 2] = [' ', '\t'];
const LINE_ENDS: [char; 2] = ['\n', '\r'];

pub(super) struct Splice<'a> {
    text: &'a str,
    /// For each byte, whether it goes.
    cut: Vec<bool>,
    inserts: Vec<(usize, String)>,
}

impl<'a> Splice<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, cut: vec![false; text.len()], inserts: Vec::new() }
    }

    /// The file's own line end.
    pub fn newline(&self) -> &'static str {
        let first = &self.text[self.line_end(0)..];
        ["\r\n", "\r"].into_iter().find(|end| first.starts_with(end)).unwrap_or("\n")
    }

    pub fn insert(&mut self, at: usize, text: impl Into<String>) {
        self.inserts.push((at, text.into()));
    }

    pub fn replace(&mut self, range: Range<usize>, text: String) {
        self.insert(range.start, text);
        self.cut[range].fill(true);
    }

    /// Adds a line under the one that holds `at`.
    pub fn add_line(&mut self, at: usize, line: &str) {
        self.insert(self.line_end(at), format!("{}{line}", self.newline()));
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
            self.cut[item.clone()].fill(true);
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
        self.cut[statement.start..end].fill(true);
        self.tidy(&statement);
    }

    /// Where a dotted key starts, given where its last part does. `inline` is for one in braces.
    pub fn statement_start(&self, key: usize, inline: bool) -> usize {
        let line = self.line_start(key);
        let opening = self.text[line..key].rfind(['{', ',']).filter(|_| inline);
        self.skip_blanks(opening.map_or(line, |at| line + at + 1))
    }

    pub fn line_start(&self, at: usize) -> usize {
        self.text[..at].rfind(LINE_ENDS).map_or(0, |end| end + 1)
    }

    pub fn finish(mut self) -> String {
        self.inserts.sort_by_key(|(at, _)| *at);
        let mut inserts = self.inserts.into_iter().peekable();
        let mut out = String::with_capacity(self.text.len());
        for (at, c) in self.text.char_indices() {
            while let Some((_, text)) = inserts.next_if(|(place, _)| *place <= at) {
                out += &text;
            }
            out.extend((!self.cut[at]).then_some(c));
        }
        out.extend(inserts.map(|(_, text)| text));
        out
    }

    fn line_end(&self, at: usize) -> usize {
        self.text[at..].find(LINE_ENDS).map_or(self.text.len(), |end| at + end)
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
        self.cut[comma..end].fill(true);
        true
    }

    /// Takes the space that a cut left at the end of its line, or the line if that is all it has.
    fn tidy(&mut self, removed: &Range<usize>) {
        let (start, end) = (self.line_start(removed.start), self.line_end(removed.end));
        let shows = |&at: &usize| !self.cut[at] && !b" \t".contains(&self.text.as_bytes()[at]);
        let range = match (start..end).rfind(shows) {
            Some(last) => last + 1..end,
            None if end < self.text.len() => {
                start..end + if self.text[end..].starts_with("\r\n") { 2 } else { 1 }
            }
            None => {
                start.saturating_sub(1 + usize::from(self.text[..start].ends_with("\r\n")))..end
            }
        };
        self.cut[range].fill(true);
    }
}
