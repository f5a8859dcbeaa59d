//! Finds text that would cost the parser too much stack or memory, before it is parsed.

use std::ops::Range;

use setpiece_playbook::limits::{MAX_MOVES, MAX_NESTING, MAX_ROWS};
use toml_parser::lexer::TokenKind;

use crate::diagnostic::{Code, ProblemReport, SourcePlace};
use crate::files::SourceFile;

/// TOML tables in a playbook. The parser spends a kilobyte on each.
const MAX_TABLES: usize = 150_000;
/// TOML values in a playbook, lists and their items among them.
const MAX_VALUES: usize = 1_500_000;

// A move has three lists of rows at most, and a row of a pose has 19 values in its table.
const _: () = assert!(MAX_MOVES * (3 * MAX_ROWS + 8) < MAX_TABLES);
const _: () = assert!(MAX_MOVES * (MAX_ROWS * (20 + 2 * 8) + 64) < MAX_VALUES);

/// How many bytes of `text` are of those that each table or value needs one of.
pub(crate) fn count_marks(text: &str) -> usize {
    // Sums that fit in a byte let the processor add many at once.
    let is_mark = |byte: u8| b"{[.,=".iter().fold(false, |found, &mark| found | (byte == mark));
    let in_part = |part: &[u8]| part.iter().map(|&byte| u8::from(is_mark(byte))).sum::<u8>();
    text.as_bytes().chunks(128).map(|part| usize::from(in_part(part))).sum()
}

/// Whether the files together are within the limits on tables and values. If not, it is reported.
pub(crate) fn within_bounds(files: &[SourceFile<'_>], report: &mut ProblemReport) -> bool {
    // A valid playbook is never past either limit, so one that is cheap to parse, a file at a time,
    // need not be counted.
    let marks = files.iter().map(|file| file.cache.marks);
    if marks.clone().all(|count| count <= MAX_TABLES) && marks.sum::<usize>() <= MAX_VALUES {
        return true;
    }
    let mut counter = SizeCounter::default();
    for (at, file) in files.iter().enumerate() {
        if let Some((span, message)) = counter.add(&file.text) {
            report
                .add(Code::LimitExceeded, SourcePlace::new(at, span), message)
                .note("the limit is passed here")
                .help("check the program that wrote the file");
            return false;
        }
    }
    true
}

/// Counts tables and values from tokens alone. It errs upward where the text is not valid.
#[derive(Default)]
struct SizeCounter {
    tables: usize,
    values: usize,
}

impl SizeCounter {
    /// Adds a file's, and says where and how a limit is passed.
    fn add(&mut self, text: &str) -> Option<(Range<usize>, String)> {
        use TokenKind::*;
        // The brackets that are open, and the mark before the word that is being read.
        let (mut open, mut before, mut in_header) = (Vec::new(), Newline, false);
        let mut word: Option<Range<usize>> = None;
        let mut dots = Vec::new();
        let (mut last_header, mut last_key) = ("", "");
        for token in toml_parser::Source::new(text).lex() {
            let (kind, span) = (token.kind(), token.span().start()..token.span().end());
            match kind {
                Whitespace | Comment => continue,
                Equals | Comma | Newline | Eof => {}
                LeftSquareBracket | RightSquareBracket | LeftCurlyBracket | RightCurlyBracket => {}
                _ => {
                    let word = word.get_or_insert(span.clone());
                    word.end = span.end;
                    if kind == Dot {
                        dots.push(span.end - word.start);
                    }
                    continue;
                }
            }
            if let Some(word) = word.take().map(|word| &text[word]) {
                let is_item = before == Equals || open.last() == Some(&LeftSquareBracket);
                if in_header {
                    self.tables += 1 + new_tables(word, &dots, &mut last_header);
                    last_key = "";
                } else if kind == Equals {
                    self.tables += new_tables(word, &dots, &mut last_key);
                } else {
                    // One dot in a value is a decimal point.
                    self.tables += dots.len().saturating_sub(is_item.into());
                    self.values += 1;
                }
                dots.clear();
            }
            in_header =
                kind == LeftSquareBracket && (in_header || (before == Newline && open.is_empty()));
            match kind {
                LeftSquareBracket | LeftCurlyBracket => {
                    self.values += usize::from(!in_header);
                    self.tables += usize::from(kind == LeftCurlyBracket);
                    open.push(kind);
                }
                RightSquareBracket | RightCurlyBracket => drop(open.pop()),
                _ => {}
            }
            if matches!(kind, LeftCurlyBracket | RightCurlyBracket) {
                last_key = "";
            }
            before = kind;

            let (what, limit) = match (self.tables > MAX_TABLES, self.values > MAX_VALUES) {
                (true, _) => ("tables", MAX_TABLES),
                (_, true) => ("values", MAX_VALUES),
                _ => continue,
            };
            let message = format!(
                "the playbook has more {what} than the limit of {limit}, which is enough for the limit of {MAX_MOVES} moves"
            );
            return Some((span, message));
        }
        None
    }
}

/// The tables on the way to a dotted key that the `last` one did not make. `dots` are the lengths
/// of the key's beginnings that end in one.
fn new_tables<'a>(key: &'a str, dots: &[usize], last: &mut &'a str) -> usize {
    let shared = key.bytes().zip(last.bytes().chain(*b".")).take_while(|(a, b)| a == b).count();
    *last = key;
    dots.iter().filter(|&&length| length > shared).count()
}

/// Whether no dotted key can be long enough for the tree to get dangerously deep.
pub(super) fn has_short_keys(text: &str) -> bool {
    const MAX_DOTS: usize = 8;
    let mut dots = 0;
    text.bytes().all(|byte| {
        dots = if byte == b'\n' { 0 } else { dots + usize::from(byte == b'.') };
        dots <= MAX_DOTS
    })
}

/// Where brackets or a dotted key go past the limit. The parser bounds each of them, but not their
/// product, and a tree thousands deep overflows the stack when it is dropped.
pub(super) fn too_deep(text: &str) -> Option<Range<usize>> {
    // Nothing after the last of these can go deeper.
    let text = &text[..=text.bytes().rposition(|byte| matches!(byte, b'[' | b'{' | b'.'))?];
    let (mut depth, mut dots) = (0usize, 0);
    let found = toml_parser::Source::new(text).lex().find(|token| {
        match token.kind() {
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => depth += 1,
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                depth = depth.saturating_sub(1);
            }
            TokenKind::Dot => dots += 1,
            TokenKind::Equals | TokenKind::Comma | TokenKind::Newline => dots = 0,
            _ => {}
        }
        depth > MAX_NESTING || dots > MAX_NESTING
    })?;
    Some(found.span().start()..found.span().end())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_to_write_a_table_counts_it_once() {
        for (text, tables, values) in [
            ("a = 0.5\nb = [1.5, \"{.}\"] # {\n", 0, 4),
            ("[moves.A]\npose = [\n{ at = 0.1 },\n{}]\n[moves.B]", 5, 4),
            ("[moves.A]\n[[moves.A.pose]]\n[[moves.A.pose]]", 4, 0),
            ("moves.A.x = 1\nmoves.A.y = 2\nmoves.B.x = 3", 3, 3),
            ("[[a]]\n[a.b.c]\n[[a]]\n[a.b.c]", 6, 0),
            ("x = [{ a.b = 1 }, { a.b = 1 }]", 4, 5),
        ] {
            let mut counter = SizeCounter::default();
            assert_eq!(counter.add(text), None);
            assert_eq!((counter.tables, counter.values), (tables, values), "{text}");
        }
    }
}
