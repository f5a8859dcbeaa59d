//! Collects problems as the passes find them, and puts them in order at the end.

use std::ops::Range;

use setpiece_playbook::Printable;

use super::locate::Locator;
use super::{Code, Diagnostic, Fix, Remedy, Severity};
use crate::span::{FileId, Span};
use crate::spelling::Speller;
use crate::text::Truncated;

/// Errors kept from one run. It is enough for several in every move of the largest playbook.
const MAX_ERRORS: usize = 20_000;

/// Where something was written: bytes of a file's decoded text, or the file as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct SourcePlace {
    pub file: usize,
    /// One more than the first byte's offset, or 0 for the whole file, which so sorts first. There
    /// are several places for each move, so they are kept small.
    after_start: u32,
    end: u32,
}

impl SourcePlace {
    /// The limit on a file's size keeps `span` within 32 bits.
    pub fn new(file: usize, span: Range<usize>) -> Self {
        Self { file, after_start: span.start as u32 + 1, end: span.end as u32 }
    }

    pub fn whole(file: usize) -> Self {
        Self { file, after_start: 0, end: 0 }
    }

    pub fn range(self) -> Range<usize> {
        self.after_start.saturating_sub(1) as usize..self.end as usize
    }

    pub fn is_whole(self) -> bool {
        self.after_start == 0
    }

    /// A whole file becomes the empty span at its start.
    pub fn to_span(self) -> Span {
        let Range { start, end } = self.range();
        Span { file: FileId(self.file), start, end }
    }
}

/// A diagnostic in the making, before its places are turned into lines and columns.
pub(crate) struct PendingDiagnostic {
    code: Code,
    message: String,
    at: (SourcePlace, String),
    related: Vec<(SourcePlace, String)>,
    help: Option<String>,
    remedy: Option<Box<Remedy>>,
}

impl PendingDiagnostic {
    fn new(code: Code, place: SourcePlace, message: String) -> Self {
        let at = (place, String::new());
        Self { code, message, at, related: Vec::new(), help: None, remedy: None }
    }

    /// Says how the source could be edited to remove it, if that is known.
    pub fn remedy(&mut self, remedy: Option<Remedy>) -> &mut Self {
        self.remedy = remedy.map(Box::new);
        self
    }

    /// Says something under the main place.
    pub fn note(&mut self, note: impl Into<String>) -> &mut Self {
        self.at.1 = note.into();
        self
    }

    /// Shows another place that is involved.
    pub fn also(&mut self, place: SourcePlace, note: impl Into<String>) -> &mut Self {
        self.related.push((place, note.into()));
        self
    }

    /// Gives advice, unless likelier advice was given first.
    pub fn help(&mut self, help: impl Into<String>) -> &mut Self {
        self.help.get_or_insert_with(|| help.into());
        self
    }

    /// Offers a spelling as the advice, if there is one.
    pub fn suggest(&mut self, spelling: Option<&str>) -> &mut Self {
        match spelling {
            Some(spelling) => self.help(format!("did you mean `{}`?", Truncated(spelling))),
            None => self,
        }
    }
}

/// Every problem found so far.
#[derive(Default)]
pub(crate) struct ProblemReport {
    problems: Vec<PendingDiagnostic>,
    errors: usize,
    /// Takes each error past the limit in turn, so that callers need not know of it.
    overflow: Option<PendingDiagnostic>,
    speller: Speller,
}

impl ProblemReport {
    pub fn add(
        &mut self,
        code: Code,
        place: SourcePlace,
        message: impl Into<String>,
    ) -> &mut PendingDiagnostic {
        let problem = PendingDiagnostic::new(code, place, message.into());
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

    pub fn error_count(&self) -> usize {
        self.errors
    }

    /// How many problems have been added, warnings too.
    pub fn count(&self) -> usize {
        self.problems.len() + self.errors.saturating_sub(MAX_ERRORS)
    }

    pub fn speller(&mut self) -> &mut Speller {
        &mut self.speller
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
    pub fn finish(
        mut self,
        mut locator: Locator<'_>,
        mut fixes: impl FnMut(Remedy) -> Vec<Fix>,
    ) -> Vec<Diagnostic> {
        self.problems.sort_by_key(|problem| (problem.code.severity(), problem.at.0));
        if let Some(last) = self.overflow.take() {
            let message = format!(
                "there are {} errors, and only the limit of {MAX_ERRORS} are reported",
                self.errors
            );
            let place = SourcePlace::whole(last.at.0.file);
            self.problems.insert(0, PendingDiagnostic::new(Code::LimitExceeded, place, message));
        }
        let printable = |text: String| Printable(&text).to_string();
        let mut label = |(place, note)| locator.label(place, printable(note));
        let finish = |problem: PendingDiagnostic| Diagnostic {
            code: problem.code,
            message: printable(problem.message),
            at: label(problem.at),
            related: problem.related.into_iter().map(&mut label).collect(),
            help: problem.help.map(printable),
            fixes: problem.remedy.map_or_else(Vec::new, |remedy| fixes(*remedy)),
        };
        self.problems.into_iter().map(finish).collect()
    }
}
