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
mod windows;

use std::cell::OnceCell;
use std::ops::Range;

use setpiece_playbook::limits::MAX_NESTING;
use toml::de::DeTable;

pub(crate) use bounds::within_bounds;
use bounds::{has_short_keys, too_deep};
pub(crate) use entry::{Entry, Table};
pub(crate) use tree::Node;
use windows::{Flaw, WINDOW, flaws};

use crate::diagnostic::{Code, Place, Report};
use crate::files::File;

/// Broken statements in a playbook, past which the rest is taken not to be TOML at all.
const MAX_SYNTAX_ERRORS: usize = 5000;
/// The same, for the bytes in them.
const MAX_BROKEN_BYTES: usize = 256 * 1024;

/// How much of a playbook has been found broken so far.
#[derive(Default)]
pub(crate) struct Damage {
    statements: usize,
    bytes: usize,
    is_past_limit: bool,
}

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
        damage: &mut Damage,
        report: &mut Report,
    ) -> Self {
        let mut document = Self { file: at, ..Self::default() };
        let text = &*file.text;
        if !file.readable || damage.is_past_limit {
            document.partial = true;
            return document;
        }
        let whole =
            || DeTable::parse(text).ok().filter(|it| tree::malformed(it.get_ref()).is_none());
        // Measuring the depth is a second pass of the lexer, which most files can do without.
        let early = (text.len() <= WINDOW && has_short_keys(text)).then(whole);
        let is_sound = || flaws(text).next().is_none();
        if !matches!(early, Some(Some(_)))
            && let Some(span) = too_deep(text)
        {
            let message = format!("this is nested deeper than the limit of {MAX_NESTING}");
            report
                .add(Code::LimitExceeded, Place::new(at, span), message)
                .help("check that each `[` and `{` before it is closed");
            document.partial = true;
        } else if let Some(root) = early.unwrap_or_else(|| is_sound().then(whole).flatten()) {
            document.root = tree::compact(root);
        } else if let Some(mended) = document.mend(text, damage, report) {
            document.root =
                tree::compact(DeTable::parse_recoverable(spare.get_or_init(|| mended)).0);
        } else {
            let (count, size) = (MAX_SYNTAX_ERRORS, MAX_BROKEN_BYTES >> 10);
            let message = format!(
                "there are more syntax errors than the limit of {count}, or of {size} KiB, so the rest is not read"
            );
            report.add(Code::LimitExceeded, document.place(), message);
            (document.partial, damage.is_past_limit) = (true, true);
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

    /// Reports all that keeps `text` from parsing, and returns it without those parts, unless it
    /// is past mending.
    fn mend(&mut self, text: &str, damage: &mut Damage, report: &mut Report) -> Option<String> {
        let (mut headers, mut lost) = (Vec::new(), Vec::<Range<usize>>::new());
        let (mut owner, mut orphaned) = (None, false);
        // Repeated keys are left for `duplicates` to show.
        let mut repeats = flaws(text).take(MAX_SYNTAX_ERRORS + 1).filter(Flaw::is_repeat);
        if repeats.nth(MAX_SYNTAX_ERRORS).is_some() {
            return None;
        }
        for statement in statements::split(text) {
            let (span, was_orphaned) = (statement.span.clone(), orphaned);
            let flaw = flaws(&text[span.clone()]).find(|flaw| !flaw.is_repeat());
            if let Some(depth) = statement.header {
                orphaned = flaw.is_some();
                self.partial |= orphaned;
                // The rows of `[[moves.Name.pose]]` still belong to `[moves.Name]`.
                owner = if depth <= 2 { Some((span.start, depth)) } else { owner };
            }
            if let Some(flaw) = &flaw {
                advice::explain(self.file, text, &statement, flaw, report);
                damage.statements += 1;
                damage.bytes += span.len();
                if damage.statements >= MAX_SYNTAX_ERRORS || damage.bytes > MAX_BROKEN_BYTES {
                    return None;
                }
                self.gaps.extend(owner.map(|(start, _)| start));
                // It may have been a whole table on one line, or open text that ran over headers.
                self.partial |=
                    owner.is_none_or(|(_, depth)| depth != 2) || text[span.clone()].contains("\n[");
            }
            match lost.last_mut() {
                Some(last) if orphaned && was_orphaned => last.end = span.end,
                _ => lost.extend((flaw.is_some() || orphaned).then_some(span)),
            }
            headers.extend(statement.header.is_some().then_some(statement));
        }
        let mut mended = text.to_owned();
        lost.into_iter().for_each(|span| blank(&mut mended, span));
        for section in duplicates::report(self.file, &mended, &headers, report)? {
            blank(&mut mended, section.span);
            self.partial |= !section.is_move;
        }
        Some(mended)
    }
}

fn blank(text: &mut String, span: Range<usize>) {
    let spaces = " ".repeat(span.len());
    text.replace_range(span, &spaces);
}
