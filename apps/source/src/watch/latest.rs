//! Reads a playbook's folder on demand, for a program that also writes to it.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, anyhow};
use setpiece_compiler::Sources;

use super::events::FileEvents;
use super::folder::{GRACE, OPEN_LIMIT};
use super::unfinished;

/// A playbook's files as they were last read, and whether another program may still be saving one.
pub struct LatestFiles {
    path: PathBuf,
    events: FileEvents,
    sources: Sources,
    changed: Instant,
    /// Why the last change looked like part of a save, and the files before it.
    doubt: Option<(String, Sources)>,
}

impl LatestFiles {
    /// Reads a folder for the first time. `note` is told if the system gives no file events.
    pub fn new(path: &Path, note: fn(&str)) -> Result<Self> {
        let (events, sources) = (FileEvents::new(path, note), crate::read_folder(path)?);
        Ok(Self { path: path.to_owned(), events, sources, changed: Instant::now(), doubt: None })
    }

    /// The files at the last reading.
    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// Reads the folder again, and says whether anything had changed.
    pub fn read(&mut self) -> Result<bool> {
        self.events.listen(&self.sources.parent_folders().map(str::to_owned).collect::<Vec<_>>());
        let now = Sources::from_folder(&self.path).map_err(|it| anyhow!("{it}: {}", it.source))?;
        let has_changed = now != self.sources;
        if has_changed {
            self.doubt = unfinished::sign(&self.sources, &now)
                .map(|sign| (sign.to_string(), self.sources.clone()));
            (self.sources, self.changed) = (now, Instant::now());
        }
        Ok(has_changed)
    }

    /// As [`Self::read`], after this program's own write, which is known to be whole.
    pub fn read_back(&mut self) {
        // The write stands even if this fails, and the next reading says why.
        let _ = self.read();
        self.doubt = None;
    }

    /// Why replacing the file at `path` now might lose the rest of another program's save.
    pub fn unfinished_save(&self, path: &str) -> Option<String> {
        let open = self.events.being_written().filter(|_| self.changed.elapsed() < OPEN_LIMIT);
        let doubt = self.doubt.as_ref().filter(|(_, before)| {
            let has_changed = before.changed_since(&self.sources).iter().any(|it| it.0 == path);
            has_changed && self.changed.elapsed() < GRACE
        });
        open.map(|file| format!("`{file}` is still open for writing"))
            .or(doubt.map(|it| it.0.clone()))
    }
}
