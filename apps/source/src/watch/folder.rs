//! Follows a playbook's folder, and a variant's parents' too, as they are saved.
//!
//! File events only prompt a read, and the folder is polled as well. So a folder that sends no
//! events, such as one on a network drive, is still followed.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use setpiece_compiler::Sources;

use super::events::FileEvents;
use super::unfinished::{self, UnfinishedSign};

/// How long the files must stay the same. It spans an editor's steps in one save.
const QUIET: Duration = Duration::from_millis(40);
/// The same for a file that has gone or lost its end, which may or may not be meant.
pub(super) const GRACE: Duration = Duration::from_secs(3);
/// The same for a file that is open for writing, in case no event reports its closing.
pub(super) const OPEN_LIMIT: Duration = Duration::from_secs(60);
/// How long a wait goes on before it is explained.
const EXPLAIN_AFTER: Duration = Duration::from_millis(500);
/// How often the folder is read when there are no events.
const POLL: Duration = Duration::from_millis(500);

/// A folder's files, or why it cannot be listed.
type FolderContents = Result<Sources, String>;

/// A playbook's folder, being followed.
pub struct FolderWatcher {
    path: PathBuf,
    events: FileEvents,
    note: fn(&str),
    /// What [`Self::next_save`] last gave.
    last_returned: Option<FolderContents>,
    /// The last files that were accepted, which show what a new read lacks.
    good: Sources,
    /// The folders of the parents at the last read.
    parents: Vec<String>,
}

impl FolderWatcher {
    /// Follows a folder. `note` is told why, whenever a save will be slow to come.
    pub fn new(path: &Path, note: fn(&str)) -> Self {
        let events = FileEvents::new(path, note);
        Self {
            path: path.to_owned(),
            events,
            note,
            last_returned: None,
            good: Sources::default(),
            parents: Vec::new(),
        }
    }

    /// Waits for the files to settle as something new, and gives what `build` makes of them. The
    /// first call gives them as they are.
    pub fn next_save<T>(&mut self, build: impl FnOnce(&Sources) -> Result<T>) -> Result<T> {
        let contents = self.settled();
        self.last_returned = Some(contents.clone());
        let sources = contents.map_err(|why| anyhow!(why))?;
        if let Some(sign @ UnfinishedSign::Emptied(_)) = unfinished::sign(&self.good, &sources) {
            return Err(anyhow!("{sign}; if that is meant, delete it or put a comment in it"));
        }
        let built = build(&sources)?;
        self.good = sources;
        Ok(built)
    }

    /// Waits a moment, and says whether the files are no longer those of the last save. If so,
    /// [`Self::next_save`] gives them even if they change back.
    pub fn is_saved_again(&mut self) -> bool {
        self.events.wait(POLL);
        let now = self.read();
        self.last_returned.take_if(|last| *last != now);
        self.last_returned.is_none()
    }

    fn settled(&mut self) -> FolderContents {
        let (mut seen, mut since, mut explained) = (self.read(), Instant::now(), false);
        loop {
            let is_new = self.last_returned.as_ref() != Some(&seen);
            let touched = self.events.wait(if is_new { QUIET } else { POLL });
            let now = self.read();
            if touched || now != seen {
                (seen, since, explained) = (now, Instant::now(), false);
            } else if is_new {
                let (settle_time, why) = self.settle_time(&seen);
                if since.elapsed() >= settle_time {
                    return seen;
                } else if since.elapsed() >= EXPLAIN_AFTER
                    && !std::mem::replace(&mut explained, true)
                {
                    let seconds = settle_time.as_secs();
                    (self.note)(&format!("{why}; waiting up to {seconds} s for the save to end"));
                }
            }
        }
    }

    /// How long the contents must stay the same before they are accepted, and why.
    fn settle_time(&self, contents: &FolderContents) -> (Duration, String) {
        if let Some(file) = self.events.being_written() {
            return (OPEN_LIMIT, format!("`{file}` is still open for writing"));
        }
        let sign = match contents {
            Ok(sources) => unfinished::sign(&self.good, sources).map(|sign| sign.to_string()),
            Err(why) => Some(why.clone()),
        };
        sign.map_or((QUIET, String::new()), |why| (GRACE, why))
    }

    fn read(&mut self) -> FolderContents {
        // First, so that no save can fall between the reading and the listening.
        self.events.listen(&self.parents);
        let sources = Sources::from_folder(&self.path)
            .map_err(|error| format!("{error}: {}", error.source))?;
        self.parents = sources.parent_folders().map(str::to_owned).collect();
        Ok(sources)
    }
}
