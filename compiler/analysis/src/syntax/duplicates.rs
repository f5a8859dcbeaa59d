//! Reports keys and tables that are given twice, with both places.
//!
//! The parser's error holds only the second place, so the first is found from its events.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use toml::de::DeTable;
use toml_parser::Source;
use toml_parser::parser::{Event, EventKind};

use super::statements::TomlStatement;
use super::windows::syntax_errors;
use crate::diagnostic::{Code, ProblemReport, SourcePlace};
use crate::text::Truncated;

/// A key that has the same path as an earlier one.
struct RepeatedKey<'a> {
    name: Cow<'a, str>,
    earlier: Range<usize>,
    is_move: bool,
}

/// A repeated header with the keys under it.
pub(super) struct RepeatedSection {
    pub span: Range<usize>,
    /// Whether it is a move's, whose name lives on in the first.
    pub is_move: bool,
}

/// Reports what is wrong with `text`, whose statements each parse alone. Returns the sections
/// under repeated headers, whose keys would only repeat the complaint, or nothing if there are
/// too many errors to go on.
pub(super) fn report(
    file: usize,
    text: &str,
    headers: &[TomlStatement],
    report: &mut ProblemReport,
) -> Option<Vec<RepeatedSection>> {
    if syntax_errors(text).nth(super::MAX_SYNTAX_ERRORS).is_some() {
        return None;
    }
    let mut errors = DeTable::parse_recoverable(text).1;
    if errors.len() > super::MAX_SYNTAX_ERRORS {
        return None;
    }
    errors.sort_by_key(|error| error.span().map(|span| span.start));
    errors.dedup_by_key(|error| error.span());
    let repeats = if errors.is_empty() { HashMap::new() } else { repeats(text) };

    let mut sections = Vec::<RepeatedSection>::new();
    for error in errors {
        let span = error.span().unwrap_or_default();
        if sections.last().is_some_and(|section| section.span.contains(&span.start)) {
            continue;
        }
        let next = headers.partition_point(|header| header.span.start <= span.start);
        if let Some(header) = headers[..next].last().filter(|it| it.span.contains(&span.start)) {
            let end = headers.get(next).map_or(text.len(), |next| next.span.start);
            let is_move = repeats.get(&span.start).is_some_and(|repeat| repeat.is_move);
            sections.push(RepeatedSection { span: header.span.start..end, is_move });
        }
        let place = SourcePlace::new(file, span.clone());
        let Some(RepeatedKey { name, earlier, is_move }) = repeats.get(&span.start) else {
            report.add(Code::Syntax, place, error.message());
            continue;
        };
        let earlier = SourcePlace::new(file, earlier.clone());
        if *is_move {
            duplicate_move(name, place, earlier, report);
        } else {
            report
                .add(Code::DuplicateKey, place, format!("`{}` is given twice", Truncated(name)))
                .note("given again here")
                .also(earlier, "first given here")
                .help("remove one, or check that a `[header]` between them is not missing");
        }
    }
    Some(sections)
}

/// Reports that the move `name` is defined `again`.
pub(crate) fn duplicate_move(
    name: &str,
    again: SourcePlace,
    first: SourcePlace,
    report: &mut ProblemReport,
) {
    report
        .add(Code::DuplicateMove, again, format!("the move `{}` is defined twice", Truncated(name)))
        .note("defined again here")
        .also(first, "first defined here")
        .help("rename one; a name is unique in the whole playbook, whatever its letter case");
}

/// Each repeated key, by its offset.
fn repeats(text: &str) -> HashMap<usize, RepeatedKey<'_>> {
    const ROOT: usize = 0;
    let source = Source::new(text);
    // Each path has a number, and is known by its parent's number and its last key.
    let mut paths = HashMap::<(usize, Cow<str>), (usize, Range<usize>)>::new();
    let (mut table, mut path, mut moves) = (ROOT, ROOT, None);
    let mut enclosing = Vec::new();
    let mut repeats = HashMap::new();

    let mut on_event = |event: Event| match event.kind() {
        EventKind::StdTableOpen | EventKind::ArrayTableOpen => path = ROOT,
        EventKind::StdTableClose | EventKind::ArrayTableClose => table = path,
        EventKind::InlineTableOpen | EventKind::ArrayOpen => {
            enclosing.push(std::mem::replace(&mut table, path));
        }
        EventKind::InlineTableClose | EventKind::ArrayClose => {
            table = enclosing.pop().unwrap_or(ROOT);
            path = table;
        }
        EventKind::Scalar => path = table,
        EventKind::SimpleKey => {
            let mut name = Cow::Borrowed("");
            source.get(event).inspect(|raw| raw.decode_key(&mut name, &mut ()));
            let span = event.span().start()..event.span().end();
            let (parent, fresh) = (path, paths.len() + 1);
            let (id, last) = paths.entry((parent, name.clone())).or_insert((fresh, span.clone()));
            path = *id;
            if parent == ROOT && name == "moves" {
                moves = Some(path);
            }
            if path != fresh {
                let earlier = std::mem::replace(last, span.clone());
                repeats.insert(
                    span.start,
                    RepeatedKey { name, earlier, is_move: moves == Some(parent) },
                );
            }
        }
        _ => {}
    };
    toml_parser::parser::parse_document(&source.lex().into_vec(), &mut on_event, &mut ());
    repeats
}
