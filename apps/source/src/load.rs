//! Makes a playbook of what was found, showing any diagnostics on the way.

use std::path::Path;

use anyhow::{Result, anyhow};
use setpiece_compiler::analysis::Analysis;
use setpiece_compiler::{Compilation, Sources, compile};
use setpiece_playbook::Playbook;

use crate::find::{BUILTIN, FoundSource, find, find_or_builtin};
use crate::terminal;

impl FoundSource {
    /// The playbook, compiled if need be.
    pub fn load(self) -> Result<Playbook> {
        match self {
            Self::Binary(playbook) => Ok(*playbook),
            Self::Text { sources, prefix, .. } => compiled(&sources, &prefix),
            Self::Absent(why) => Err(why),
        }
    }
}

/// The playbook that `source` names.
pub fn load(source: &Path) -> Result<Playbook> {
    find(source)?.load()
}

/// The playbook that [`find_or_builtin`] finds.
pub fn load_or_builtin(source: Option<&Path>) -> Result<Playbook> {
    find_or_builtin(source)?.load()
}

/// The shipped playbook.
pub fn builtin() -> Result<Playbook> {
    load(Path::new(BUILTIN))
}

/// Compiles `sources` and shows their diagnostics, with `prefix` before each path.
pub fn compiled(sources: &Sources, prefix: &str) -> Result<Playbook> {
    take_playbook(compile(sources), prefix, Warnings::Shown)
}

/// As [`compiled`], but it shows nothing unless there is an error.
pub fn compiled_quietly(sources: &Sources, prefix: &str) -> Result<Playbook> {
    take_playbook(compile(sources), prefix, Warnings::Hidden)
}

/// Whether the warnings of a playbook that has no errors are shown.
#[derive(Clone, Copy, PartialEq)]
pub enum Warnings {
    /// For a command that builds or plays it.
    Shown,
    /// For a command that only looks at it.
    Hidden,
}

/// Analyses `sources` and shows their diagnostics. It fails if any is an error.
pub fn analysed(
    sources: &Sources,
    prefix: &str,
    warnings: Warnings,
) -> Result<(Playbook, Analysis)> {
    let analysis = Analysis::of(sources);
    Ok((take_playbook(analysis.compilation().clone(), prefix, warnings)?, analysis))
}

fn take_playbook(compilation: Compilation, prefix: &str, warnings: Warnings) -> Result<Playbook> {
    if warnings == Warnings::Shown || compilation.playbook.is_none() {
        terminal::show(&compilation.diagnostics, prefix);
    }
    let tally = terminal::tally(&compilation);
    compilation.playbook.ok_or_else(|| anyhow!("the playbook has {tally}"))
}
