//! A playbook's folder that a command edits: saves the files that differ, and shows what changed.

use std::path::Path;

use anyhow::Result;
use setpiece_compiler::analysis::Analysis;
use setpiece_compiler::{SNAPSHOT_FILE, Sources, diff};
use setpiece_playbook::{Playbook, Printable};

use crate::output;
use crate::source::{self, Warnings};

/// A playbook as it was before the edit.
pub struct EditedFolder<'a> {
    dir: &'a Path,
    sources: Sources,
    playbook: Playbook,
    analysis: Analysis,
}

impl<'a> EditedFolder<'a> {
    /// Fails, showing why, if the playbook has errors.
    pub fn open(dir: &'a Path) -> Result<Self> {
        let sources = source::read_folder(dir)?;
        let (playbook, analysis) =
            source::analysed(&sources, &source::prefix(dir), Warnings::Hidden)?;
        Ok(Self { dir, sources, playbook, analysis })
    }

    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// Writes the files of `edited` that differ, unless it has errors or this is a dry run.
    pub fn save(self, edited: &Sources, is_dry_run: bool) -> Result<()> {
        let (prefix, files) = (source::prefix(self.dir), edited.changed_since(&self.sources));
        if files.is_empty() {
            return output::stdout("No changes: every file is as it was\n");
        }
        let old = source::measured(&self.playbook.into()).with_origins(&self.analysis);
        let (_, new) = source::resolved(edited, &prefix, Warnings::Shown)?;
        let changes = diff(&old, &new);
        let names = files.iter().map(|(path, _)| Printable(&format!("{prefix}{path}")).to_string());
        let names = names.collect::<Vec<_>>().join(", ");
        if is_dry_run {
            return output::stdout(&format!("{changes:#}\nA dry run: it would update {names}\n"));
        }
        output::write_files(files.iter().map(|&(path, bytes)| (self.dir.join(path), bytes)))?;
        let next = match self.dir.join(SNAPSHOT_FILE).exists() && !changes.is_empty() {
            true => "; `setpiece snapshot` on its playbook records the change",
            false => "",
        };
        output::stdout(&format!("{changes:#}\nUpdated {names}{next}\n"))
    }
}
