//! A playbook's folder that a command edits: saves the files that differ, and shows what changed.

use std::path::Path;

use anyhow::Result;
use setpiece_compiler::analysis::Analysis;
use setpiece_compiler::{SNAPSHOT_FILE, Sources, diff};
use setpiece_playbook::{Playbook, Printable};
use setpiece_source::write::refuse_read_only;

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
        if is_dry_run {
            let names = names(self.dir, &files);
            return output::stdout(&format!("{changes:#}\nA dry run: it would update {names}\n"));
        }
        output::stdout(&format!("{changes:#}\n{}", write(self.dir, &files, !changes.is_empty())?))
    }
}

fn names(dir: &Path, files: &[(&str, &[u8])]) -> String {
    let prefix = source::prefix(dir);
    let names = files.iter().map(|(path, _)| Printable(&format!("{prefix}{path}")).to_string());
    names.collect::<Vec<_>>().join(", ")
}

/// Writes files of the playbook in `dir`, all or none, and gives the line that says so.
pub fn write(dir: &Path, files: &[(&str, &[u8])], changes_values: bool) -> Result<String> {
    for path in files.iter().map(|(path, _)| dir.join(path)) {
        refuse_read_only(&path, &path)?;
    }
    output::write_files(files.iter().map(|&(path, bytes)| (dir.join(path), bytes)))?;
    let next = match changes_values && dir.join(SNAPSHOT_FILE).exists() {
        true => "; `setpiece snapshot` on its playbook records the change",
        false => "",
    };
    Ok(format!("Updated {}{next}\n", names(dir, files)))
}
