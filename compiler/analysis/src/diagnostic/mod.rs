//! Diagnostics as data: what is wrong, where, and what to do about it.

mod code;
mod fix;
mod locate;
mod render;
mod report;

use std::ops::Range;

pub use code::{Code, Severity};
pub use fix::Fix;
pub(crate) use fix::Remedy;
pub use locate::Locator;
pub use render::Renderer;
pub(crate) use report::{ProblemReport, SourcePlace};

/// One problem with a playbook's source. Its text holds no control characters, but `help` may
/// have several lines.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// What sort of problem it is.
    pub code: Code,
    /// What is wrong, in one line.
    pub message: String,
    /// Where it is.
    pub at: Label,
    /// The other places involved, such as the first of two definitions.
    pub related: Vec<Label>,
    /// The likely fix.
    pub help: Option<String>,
    /// Alternative edits that remove it, likeliest first. Only an `Analysis` has these, and only
    /// for the first few hundred diagnostics.
    #[doc(hidden)]
    pub fixes: Vec<Fix>,
}

impl Diagnostic {
    /// A problem at one place, found outside the compiler's passes.
    #[doc(hidden)]
    pub fn new(code: Code, message: String, at: Label, help: String) -> Self {
        Self { code, message, at, related: Vec::new(), help: Some(help), fixes: Vec::new() }
    }

    /// Whether it stops the build.
    pub fn severity(&self) -> Severity {
        self.code.severity()
    }
}

/// A stretch of one source line. A problem with a whole file is at line 1, column 1.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Label {
    /// The file's path from the playbook folder, with `/` between its parts.
    pub file: String,
    /// The line, from 1.
    pub line: usize,
    /// The first character, from 1.
    pub column: usize,
    /// The line that it ends on.
    #[doc(hidden)]
    pub end_line: usize,
    /// The character just past its end, from 1.
    #[doc(hidden)]
    pub end_column: usize,
    /// What to say about this stretch. It may be empty.
    pub note: String,
    excerpt: Option<Excerpt>,
}

impl Label {
    /// The start of a line in a file that is not source.
    #[doc(hidden)]
    pub fn line(file: &str, line: usize) -> Self {
        Self {
            file: file.to_owned(),
            line,
            column: 1,
            end_line: line,
            end_column: 1,
            note: String::new(),
            excerpt: None,
        }
    }
}

/// The source that a label underlines, so that a diagnostic can be shown without its files.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Excerpt {
    text: String,
    marked: Range<usize>,
    /// Whether the start of a very long line was left out.
    clipped: bool,
}
