//! Collects problems as the passes find them, and puts them in order at the end.

use std::fmt;
use std::ops::Range;

use setpiece_playbook::Printable;

use super::locate::Locator;
use super::spelling::Speller;
use super::{Code, Diagnostic, Severity};
use crate::files::File;

/// Errors kept from one run. It is enough for several in every move of the largest playbook.
const MAX_ERRORS: usize = 20_000;

/// Characters of a designer's own text that a message repeats.
const MAX_SHOWN_CHARS: usize = 64;

/// Where something was written: bytes of a file's decoded text, or the file as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    pub file: usize,
    pub span: Option<(usize, usize)>,
}

impl Place {
    pub fn new(file: usize, span: Range<usize>) -> Self {
        Self { file, span: Some((span.start, span.end)) }
    }

    pub fn whole(file: usize) -> Self {
        Self { file, span: None }
    }

    pub fn range(self) -> Range<usize> {
        let (start, end) = self.span.unwrap_or_default();
        start..end
    }
}

/// A diagnostic in the making, before its places are turned into lines and columns.
pub(crate) struct Problem {
    code: Code,
    message: String,
    at: (Place, String),
    related: Vec<(Place, String)>,
    help: Option<String>,
}

impl Problem {
    /// Says something under the main place.
    pub fn note(&mut self, note: impl Into<String>) -> &mut Self {
        self.at.1 = note.into();
        self
    }

    /// Shows another place that is involved.
    pub fn also(&mut self, place: Place, note: impl Into<String>) -> &mut Self {
        self.related.push((place, note.into()));
        self
    }

    /// Gives a fix, unless a likelier one was given first.
    pub fn help(&mut self, help: impl Into<String>) -> &mut Self {
        self.help.get_or_insert_with(|| help.into());
        self
    }

    /// Offers a spelling as the fix, if there is one.
    pub fn suggest(&mut self, spelling: Option<&str>) -> &mut Self {
        match spelling {
            Some(spelling) => self.help(format!("did you mean `{}`?", Shown(spelling))),
            None => self,
        }
    }
}

/// Every problem found so far.
#[derive(Default)]
pub(crate) struct Report {
    problems: Vec<Problem>,
    errors: usize,
    /// Takes each error past the limit in turn, so that callers need not know of it.
    overflow: Option<Problem>,
    speller: Speller,
}

impl Report {
    pub fn add(&mut self, code: Code, place: Place, message: impl Into<String>) -> &mut Problem {
        let (message, at) = (message.into(), (place, String::new()));
        let problem = Problem { code, message, at, related: Vec::new(), help: None };
        if code.severity() == Severity::Error {
            self.errors += 1;
            if self.errors > MAX_ERRORS {
                return self.overflow.insert(problem);
            }
        }
        self.problems.push_mut(problem)
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// The candidate that `word` is most likely a slip for.
    pub fn closest<'a>(
        &mut self,
        word: &str,
        candidates: impl IntoIterator<Item = &'a str>,
    ) -> Option<&'a str> {
        self.speller.closest(word, candidates)
    }

    /// Errors and then warnings, each in the order of the source.
    pub fn finish(mut self, files: &[File<'_>]) -> Vec<Diagnostic> {
        self.problems.sort_by_key(|problem| (problem.code.severity(), problem.at.0));
        if let Some(last) = self.overflow.take() {
            let message = format!(
                "there are {} errors, and only the limit of {MAX_ERRORS} are reported",
                self.errors
            );
            let at = (Place::whole(last.at.0.file), String::new());
            let code = Code::LimitExceeded;
            self.problems.insert(0, Problem { code, message, at, related: Vec::new(), help: None });
        }
        let mut locator = Locator::new(files);
        let printable = |text: String| Printable(&text).to_string();
        let mut label = |(place, note)| locator.label(place, printable(note));
        let finish = |problem: Problem| Diagnostic {
            code: problem.code,
            message: printable(problem.message),
            at: label(problem.at),
            related: problem.related.into_iter().map(&mut label).collect(),
            help: problem.help.map(printable),
        };
        self.problems.into_iter().map(finish).collect()
    }
}

/// A designer's own text inside a message, cut short if it is very long.
pub(crate) struct Shown<'a>(pub &'a str);

impl fmt::Display for Shown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.char_indices().nth(MAX_SHOWN_CHARS) {
            Some((end, _)) => write!(f, "{}…", &self.0[..end]),
            None => f.write_str(self.0),
        }
    }
}

/// Names as a sentence offers them: `` `a`, `b` or `c` ``.
pub(crate) fn one_of<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let names: Vec<_> = names.into_iter().map(|name| format!("`{name}`")).collect();
    match names.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
        _ => names.concat(),
    }
}
