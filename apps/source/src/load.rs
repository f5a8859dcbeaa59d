//! Makes a playbook of what was found, showing any diagnostics on the way.

use std::path::Path;

use anyhow::{Result, anyhow};
use setpiece_compiler::{Compilation, Sources, compile};
use setpiece_playbook::Playbook;

use crate::find::{BUILTIN, Found, find, find_or_builtin};
use crate::terminal;

impl Found {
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
    reported(compile(sources), prefix)
}

/// As [`compiled`], but it shows nothing unless there is an error.
pub fn compiled_quietly(sources: &Sources, prefix: &str) -> Result<Playbook> {
    quietly(compile(sources), prefix)
}

/// A compilation's playbook. Diagnostics are shown only if there is none.
pub fn quietly(mut compilation: Compilation, prefix: &str) -> Result<Playbook> {
    compilation.playbook.take().map_or_else(|| reported(compilation, prefix), Ok)
}

fn reported(compilation: Compilation, prefix: &str) -> Result<Playbook> {
    terminal::show(&compilation.diagnostics, prefix);
    let tally = terminal::tally(&compilation);
    compilation.playbook.ok_or_else(|| anyhow!("the playbook has {tally}"))
}
