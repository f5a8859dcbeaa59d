//! What is said to people on standard error: notes, errors and diagnostics.

use std::io::Write;

use anstyle::{AnsiColor, Style};
use setpiece_compiler::{Compilation, Diagnostic, Renderer, Severity};
use setpiece_playbook::{Printable, counted};

/// Writes to standard error, in colour only where the terminal and `NO_COLOR` allow it.
pub fn stderr(text: &str) {
    // There is nowhere left to report a failure.
    let _ = anstream::stderr().lock().write_all(text.as_bytes());
}

/// Tells the user something that is not a result.
pub fn note(message: &str) {
    labelled(AnsiColor::BrightCyan, "note", message);
}

/// Tells the user why a command failed.
pub fn error(error: &anyhow::Error) {
    labelled(AnsiColor::BrightRed, "error", &format!("{error:#}"));
}

fn labelled(colour: AnsiColor, label: &str, message: &str) {
    let style = Style::new().bold().fg_color(Some(colour.into()));
    stderr(&format!("{style}{label}{style:#}: {}\n", Printable(message)));
}

/// Shows diagnostics on standard error.
pub fn show(diagnostics: &[Diagnostic], prefix: &str) {
    stderr(&Renderer::default().prefix(prefix).colour(true).render(diagnostics));
}

/// `2 errors and 1 warning`, or `no problems`.
pub fn tally(compilation: &Compilation) -> String {
    let counts = [Severity::Error, Severity::Warning].map(|it| (compilation.count(it), it));
    let counts = counts.iter().filter(|(count, _)| *count > 0);
    let parts: Vec<_> = counts.map(|(count, it)| counted(*count, &it.to_string())).collect();
    if parts.is_empty() { "no problems".to_owned() } else { parts.join(" and ") }
}
