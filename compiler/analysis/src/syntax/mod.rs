//! Parses a file as TOML, keeping everything that a syntax error does not touch.
//!
//! The parser's own recovery can swallow the rest of a file or invent values, and each later pass
//! would report its guesses. So when a file does not parse, every statement is tried alone, the
//! broken ones are reported once and overwritten with spaces, and what is left is parsed again.
//! Offsets do not move, so places in the tree are still places in the file.

mod common_mistakes;
mod duplicates;
mod entry;
mod keys;
mod layered;
mod outline;
mod size_limits;
mod statements;
mod strings;
mod tree;
mod windows;

use std::cell::{LazyCell, OnceCell};
use std::ops::Range;
use std::sync::OnceLock;

pub(crate) use duplicates::duplicate_move;
pub(crate) use entry::{TomlEntry, TomlTable};
pub(crate) use keys::{KeyUse, ROOT_TABLE, key_uses};
pub(crate) use layered::LayeredTable;
pub use outline::{OutlinePiece, PathStep, PieceRole, outline};
use setpiece_playbook::limits::MAX_NESTING;
pub(crate) use size_limits::{count_marks, within_bounds};
use size_limits::{has_short_keys, too_deep};
pub(crate) use strings::written_range;
use toml::de::DeTable;
use tree::TomlTree;
pub(crate) use tree::TomlValue;
use windows::{SyntaxError, WINDOW, syntax_errors};

use crate::diagnostic::{Code, ProblemReport, SourcePlace};
use crate::files::SourceFile;

/// Broken statements in a playbook, past which the rest is taken not to be TOML at all.
const MAX_SYNTAX_ERRORS: usize = 5000;
/// The same, for the bytes in them.
const MAX_BROKEN_BYTES: usize = 256 * 1024;

/// The longest text that may have no more tokens than a window can. A large `balance.toml` has.
const MAX_SMALL_BYTES: usize = 8 * WINDOW;

/// How much of a playbook has been found broken so far.
#[derive(Default)]
pub(crate) struct SyntaxErrorCount {
    statements: usize,
    bytes: usize,
    is_past_limit: bool,
}

/// The tree of a text that has no syntax error, once it has been parsed.
#[derive(Default)]
pub(crate) struct SoundTree {
    /// Whether the text is small, and if it is valid too, its tree.
    small: OnceLock<(bool, Option<TomlTree>)>,
    /// The tree of a text that had to be measured first.
    measured: OnceLock<TomlTree>,
}

impl SoundTree {
    /// Whether [`Self::if_small`] may yet parse `text`.
    pub fn is_pending(&self, text: &str) -> bool {
        self.small.get().is_none() && text.len() <= MAX_SMALL_BYTES
    }

    /// Whether `text` is safe to parse at once, and its tree if it is valid too. Measuring its depth
    /// is a second pass of the lexer, which most files can do without.
    pub fn if_small(&self, text: &str) -> (bool, Option<&TomlTree>) {
        let (is_small, tree) = self.small.get_or_init(|| {
            let has_few_tokens = || toml_parser::Source::new(text).lex().nth(WINDOW).is_none();
            let is_short =
                text.len() <= WINDOW || text.len() <= MAX_SMALL_BYTES && has_few_tokens();
            let is_small = is_short && has_short_keys(text);
            (is_small, is_small.then(|| tree::parse(text)).flatten())
        });
        (*is_small, tree.as_ref())
    }
}

/// A broken file without its broken statements, and the tree of that.
pub(crate) struct RepairedText(String, TomlTree);

/// A parsed file, and what is known to be missing from it.
#[derive(Default)]
pub(crate) struct TomlDocument<'a> {
    file: usize,
    /// Which playbook has it, from 0 for the farthest parent.
    pub layer: usize,
    /// The text that `root` was parsed from, in which broken statements are blank.
    pub parsed_text: &'a str,
    root: &'a [tree::TomlChild],
    /// Whether `root` is all that the file says.
    pub is_sound: bool,
    /// The offsets of the headers whose tables lost a key, rising.
    gaps: Vec<usize>,
    /// Whether whole tables may be missing, so that a missing name is not reported.
    pub partial: bool,
}

impl<'a> TomlDocument<'a> {
    /// Parses file number `at`. Its tree is kept in its cache, which may have it already, or in
    /// `repaired` if it has errors.
    pub fn parse(
        at: usize,
        file: &'a SourceFile<'a>,
        repaired: &'a OnceCell<RepairedText>,
        error_count: &mut SyntaxErrorCount,
        report: &mut ProblemReport,
    ) -> Self {
        let mut document = Self { file: at, layer: file.layer, ..Self::default() };
        let (text, sound) = (&*file.text, &file.cache.tree);
        if !file.readable || error_count.is_past_limit {
            document.partial = true;
            return document;
        }
        let (is_small, small_tree) = sound.if_small(text);
        if let Some(root) = small_tree.or(sound.measured.get()) {
            return Self { parsed_text: text, root, is_sound: true, ..document };
        }
        // A small text has been tried whole already.
        let first_error = LazyCell::new(|| (!is_small).then(|| syntax_errors(text).next())?);
        if let Some(span) = too_deep(text) {
            let message = format!("this is nested deeper than the limit of {MAX_NESTING}");
            report
                .add(Code::LimitExceeded, SourcePlace::new(at, span), message)
                .help("check that each `[` and `{` before it is closed");
            document.partial = true;
        } else if !is_small
            && first_error.is_none()
            && let Some(root) = tree::parse(text)
        {
            let root = sound.measured.get_or_init(|| root);
            return Self { parsed_text: text, root, is_sound: true, ..document };
        } else if let Some(found) =
            document.recover(text, first_error.as_ref(), is_small, error_count, report)
        {
            let RepairedText(text, root) = repaired.get_or_init(|| found);
            (document.parsed_text, document.root) = (text, root);
        } else {
            let (count, size) = (MAX_SYNTAX_ERRORS, MAX_BROKEN_BYTES >> 10);
            let message = format!(
                "there are more syntax errors than the limit of {count}, or of {size} KiB, so the rest is not read"
            );
            report.add(Code::LimitExceeded, document.place(), message);
            (document.partial, error_count.is_past_limit) = (true, true);
        }
        document
    }

    /// The keys at the top of the file.
    pub fn root(&self) -> TomlTable<'_> {
        TomlTable::new(self.file, self.root)
    }

    /// The file as a whole.
    pub fn place(&self) -> SourcePlace {
        SourcePlace::whole(self.file)
    }

    /// Whether a syntax error took a key out of `table`, so that a missing key is not reported.
    pub fn lost_key_of(&self, table: TomlEntry<'_>) -> bool {
        self.gaps.binary_search(&table.place.range().start).is_ok()
    }

    /// Whether a syntax error took anything out.
    pub fn lost_anything(&self) -> bool {
        self.partial || !self.gaps.is_empty()
    }

    /// Reports all that keeps `text` from parsing, and returns it without those parts, unless
    /// there are too many.
    fn recover(
        &mut self,
        text: &str,
        first_error: Option<&SyntaxError>,
        is_small: bool,
        error_count: &mut SyntaxErrorCount,
        report: &mut ProblemReport,
    ) -> Option<RepairedText> {
        let (mut headers, mut lost) = (Vec::new(), Vec::<Range<usize>>::new());
        let (mut owner, mut orphaned) = (None, false);
        // Repeated keys are left for `duplicates` to show.
        if first_error.is_some_and(SyntaxError::is_repeat)
            && syntax_errors(text)
                .take_while(SyntaxError::is_repeat)
                .nth(MAX_SYNTAX_ERRORS)
                .is_some()
        {
            return None;
        }
        for statement in statements::split(text) {
            let (span, was_orphaned) = (statement.span.clone(), orphaned);
            let error = syntax_errors(&text[span.clone()]).find(|error| !error.is_repeat());
            if let Some(depth) = statement.header {
                orphaned = error.is_some();
                self.partial |= orphaned;
                // The rows of `[[moves.Name.pose]]` still belong to `[moves.Name]`.
                owner = if depth <= 2 { Some((span.start, depth)) } else { owner };
            }
            if let Some(error) = &error {
                common_mistakes::explain(self.file, text, &statement, error, report);
                error_count.statements += 1;
                error_count.bytes += span.len();
                if error_count.statements >= MAX_SYNTAX_ERRORS
                    || error_count.bytes > MAX_BROKEN_BYTES
                {
                    return None;
                }
                self.gaps.extend(owner.map(|(start, _)| start));
                // It may have been a whole table on one line, or open text that ran over headers.
                self.partial |=
                    owner.is_none_or(|(_, depth)| depth != 2) || text[span.clone()].contains("\n[");
            }
            match lost.last_mut() {
                Some(last) if orphaned && was_orphaned => last.end = span.end,
                _ => lost.extend((error.is_some() || orphaned).then_some(span)),
            }
            headers.extend(statement.header.is_some().then_some(statement));
        }
        let mut repaired = text.to_owned();
        lost.into_iter().for_each(|span| blank(&mut repaired, span));
        if is_small && let Some(root) = tree::parse(&repaired) {
            return Some(RepairedText(repaired, root));
        }
        for section in duplicates::report(self.file, &repaired, &headers, report)? {
            blank(&mut repaired, section.span);
            self.partial |= !section.is_move;
        }
        let root = tree::compact(DeTable::parse_recoverable(&repaired).0);
        Some(RepairedText(repaired, root))
    }
}

fn blank(text: &mut String, span: Range<usize>) {
    let spaces = " ".repeat(span.len());
    text.replace_range(span, &spaces);
}
