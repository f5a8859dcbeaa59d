//! Diagnostics as JSON.
//!
//! The comments on these types are the descriptions in `schemas/output/check.schema.json`.

use schemars::JsonSchema;
use serde::Serialize;
use setpiece_analysis::{Diagnostic, Label, path_from};

use crate::json::indented;

/// What `setpiece check --format json` prints, with `prefix` before each file's path.
pub fn check_json(diagnostics: &[Diagnostic], prefix: &str) -> String {
    let at = |label: &Label| PositionJson {
        file: path_from(prefix, &label.file),
        line: label.line,
        column: label.column,
    };
    let diagnostics = diagnostics.iter().map(|each| DiagnosticJson {
        severity: each.severity().to_string(),
        code: each.code.name(),
        message: &each.message,
        at: at(&each.at),
        help: each.help.as_deref(),
        related: each.related.iter().map(|it| RelatedJson { at: at(it), note: &it.note }).collect(),
    });
    indented(&CheckDocument { diagnostics: diagnostics.collect() })
}

/// The problems in a playbook's source.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "setpiece check --format json")]
pub(crate) struct CheckDocument<'a> {
    /// Errors, and then warnings.
    diagnostics: Vec<DiagnosticJson<'a>>,
}

/// One problem.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Diagnostic")]
struct DiagnosticJson<'a> {
    /// `error` or `warning`.
    severity: String,
    /// What sort of problem it is, such as `unknown-kind`. Later releases add codes.
    code: &'static str,
    /// What is wrong, in one line.
    message: &'a str,
    #[serde(flatten)]
    at: PositionJson,
    /// What to do about it, or null.
    help: Option<&'a str>,
    /// The other places involved.
    related: Vec<RelatedJson<'a>>,
}

/// Another place that a problem involves.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Related")]
struct RelatedJson<'a> {
    #[serde(flatten)]
    at: PositionJson,
    /// What it has to do with the problem. It may be empty.
    note: &'a str,
}

#[derive(Serialize, JsonSchema)]
struct PositionJson {
    /// The file's path, starting with the folder as it was given.
    file: String,
    /// The line, from 1.
    line: usize,
    /// The character in the line, from 1.
    column: usize,
}
