//! Diagnostics as the page lists them, each with its fixes and the move that it is in.

use std::sync::Arc;

use serde::Serialize;
use setpiece_compiler::analysis::{FileRole, Symbol, Truncated};
use setpiece_compiler::{Diagnostic, Severity};

use crate::version::Version;

const MAX_LISTED: usize = 100;

#[derive(Clone, Serialize)]
pub struct Problem {
    is_error: bool,
    code: String,
    message: String,
    help: Option<String>,
    file: String,
    line: usize,
    /// That line.
    text: String,
    #[serde(rename = "move")]
    in_move: Option<Arc<str>>,
    /// The titles of those that touch only the playbook's own files.
    fixes: Vec<String>,
}

/// The first of `diagnostics`, which are of this version, with errors before warnings.
pub fn problems(version: &Version, diagnostics: &[Diagnostic]) -> Vec<Problem> {
    let analysis = &version.analysis;
    let problem = |diagnostic: &Diagnostic| {
        let Diagnostic { code, message, help, at, fixes, .. } = diagnostic;
        let file = analysis.file(&at.file);
        let mut lines = file.map_or("", |it| analysis.text(it)).split_inclusive('\n');
        let start: usize = lines.by_ref().take(at.line.saturating_sub(1)).map(str::len).sum();
        let text = lines.next().unwrap_or_default();
        let moveset = file.filter(|&it| matches!(analysis.role(it), FileRole::Moveset(_)));
        let headers = analysis.moves().iter().filter(|_| moveset.is_some()).filter_map(|name| {
            let header = analysis.definition(&Symbol::Move(Arc::clone(name)))?;
            (Some(header.file) == moveset && header.start < start + text.len())
                .then_some((header.start, name))
        });
        let is_own = |path: &String| !version.sources.is_inherited(path);
        let fixes = fixes.iter().filter(|fix| fix.change.files.keys().all(is_own));
        Problem {
            is_error: diagnostic.severity() == Severity::Error,
            code: code.to_string(),
            message: message.clone(),
            help: help.clone(),
            file: at.file.clone(),
            line: at.line,
            text: Truncated(text.trim()).to_string(),
            in_move: headers.max().map(|it| Arc::clone(it.1)),
            fixes: fixes.map(|fix| fix.title.clone()).collect(),
        }
    };
    let mut sorted: Vec<_> = diagnostics.iter().collect();
    sorted.sort_by_key(|it| it.severity() != Severity::Error);
    sorted.into_iter().take(MAX_LISTED).map(problem).collect()
}
