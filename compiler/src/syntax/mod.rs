//! Parses a file as TOML, keeping everything that a syntax error does not touch.
//!
//! The parser's own recovery can swallow the rest of a file or invent values, and each later pass
//! would report its guesses. So when a file does not parse, every statement is tried alone, the
//! broken ones are reported once and overwritten with spaces, and what is left is parsed again.
//! Offsets do not move, so places in the tree are still places in the file.

mod advice;
mod bounds;
mod duplicates;
mod entry;
mod statements;
mod tree;

use std::cell::OnceCell;
use std::ops::Range;

use setpiece_playbook::limits::MAX_NESTING;
use toml::de::DeTable;

pub(crate) use bounds::within_bounds;
use bounds::{has_short_keys, too_deep};
pub(crate) use entry::{Entry, Table};
use statements::Statement;
pub(crate) use tree::Node;

use crate::diagnostic::{Code, Place, Report};
use crate::files::File;

/// Broken statements in one file, past which it is taken not to be TOML at all.
const MAX_SYNTAX_ERRORS: usize = 5000;
/// The longest statement that is searched past a repeated key. The parser keeps every error that it
/// finds there, and each byte can be one.
const MAX_SEARCHED_BYTES: usize = 64 * 1024;

/// A parsed file, and what is known to be missing from it.
#[derive(Default)]
pub(crate) struct Document<'a> {
    file: usize,
    root: Box<[tree::Child<'a>]>,
    /// The offsets of the headers whose tables lost a key, rising.
    gaps: Vec<usize>,
    /// Whether whole tables may be missing, so that a name's absence proves nothing.
    pub partial: bool,
}

impl<'a> Document<'a> {
    /// Parses file number `at`. If it needs mending, the mended text is kept in `spare`.
    pub fn parse(
        at: usize,
        file: &'a File<'a>,
        spare: &'a OnceCell<String>,
        report: &mut Report,
    ) -> Self {
        let mut document = Self { file: at, ..Self::default() };
        let text = &*file.text;
        if !file.readable {
            document.partial = true;
            return document;
        }
        // Measuring the depth is a second pass of the lexer, which most files can do without.
        let early = has_short_keys(text).then(|| DeTable::parse(text));
        if !matches!(early, Some(Ok(_)))
            && let Some(span) = too_deep(text)
        {
            let message = format!("this is nested deeper than the limit of {MAX_NESTING}");
            report
                .add(Code::LimitExceeded, Place::new(at, span), message)
                .help("check that each `[` and `{` before it is closed");
            document.partial = true;
        } else if let Ok(root) = early.unwrap_or_else(|| DeTable::parse(text)) {
            document.root = tree::compact(root);
        } else {
            let mended = document.mend(text, report);
            document.root =
                tree::compact(DeTable::parse_recoverable(spare.get_or_init(|| mended)).0);
        }
        document
    }

    /// The keys at the top of the file.
    pub fn root(&self) -> Table<'_> {
        Table::new(self.file, &self.root)
    }

    /// The file as a whole.
    pub fn place(&self) -> Place {
        Place::whole(self.file)
    }

    /// Whether a syntax error took a key out of `table`, so that a key's absence proves nothing.
    pub fn lost_key_of(&self, table: Entry<'_>) -> bool {
        self.gaps.binary_search(&table.place.range().start).is_ok()
    }

    /// Whether a syntax error took anything out.
    pub fn lost_anything(&self) -> bool {
        self.partial || !self.gaps.is_empty()
    }

    /// Reports all that keeps `text` from parsing, and returns it without those parts.
    fn mend(&mut self, text: &str, report: &mut Report) -> String {
        let statements = statements::split(text);
        let mut mended = text.to_owned();
        let (mut owner, mut orphaned, mut errors) = (None::<&Statement>, false, 0);
        for statement in &statements {
            let written = &text[statement.span.clone()];
            let error = syntax_error(written);
            if let Some(depth) = statement.header {
                orphaned = error.is_some();
                self.partial |= orphaned;
                // The rows of `[[moves.Name.pose]]` still belong to `[moves.Name]`.
                owner = if depth <= 2 { Some(statement) } else { owner };
            }
            if let Some(error) = &error {
                errors += 1;
                if errors > MAX_SYNTAX_ERRORS {
                    return self.give_up(report);
                }
                advice::explain(self.file, text, statement, error, report);
                self.gaps.extend(owner.map(|header| header.span.start));
                // It may have been a whole table on one line, or open text that ran over headers.
                self.partial |=
                    owner.is_none_or(|header| header.header != Some(2)) || written.contains("\n[");
            }
            if error.is_some() || orphaned {
                blank(&mut mended, statement.span.clone());
            }
        }
        let Some(sections) = duplicates::report(self.file, &mended, &statements, report) else {
            return self.give_up(report);
        };
        for section in sections {
            blank(&mut mended, section.span);
            self.partial |= !section.is_move;
        }
        mended
    }

    /// Reports that the file is past mending, and returns what is left of it.
    fn give_up(&mut self, report: &mut Report) -> String {
        let message =
            format!("the file has more syntax errors than the limit of {MAX_SYNTAX_ERRORS}");
        report.add(Code::LimitExceeded, self.place(), message);
        self.partial = true;
        String::new()
    }
}

/// What is wrong with one statement, leaving repeated keys for [`duplicates`] to show.
fn syntax_error(statement: &str) -> Option<toml::de::Error> {
    let is_repeat = |error: &toml::de::Error| error.message() == "duplicate key";
    match DeTable::parse(statement).err()? {
        first if !is_repeat(&first) || statement.len() > MAX_SEARCHED_BYTES => Some(first),
        _ => DeTable::parse_recoverable(statement).1.into_iter().find(|error| !is_repeat(error)),
    }
}

fn blank(text: &mut String, span: Range<usize>) {
    let spaces = " ".repeat(span.len());
    text.replace_range(span, &spaces);
}
