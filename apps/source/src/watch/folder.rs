//! Follows a playbook's folder as it is saved.
//!
//! Events from the system make this quick, but what counts is what is read. So a folder that sends
//! none, such as one on a network drive, is still followed.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use setpiece_compiler::Sources;

use super::activity::Activity;
use super::unfinished::{self, Doubt};

/// How long the files must stay the same. It spans an editor's steps in one save.
const QUIET: Duration = Duration::from_millis(40);
/// The same for a file that has gone or lost its end, which may or may not be meant.
const GRACE: Duration = Duration::from_secs(3);
/// The same for a file that is open for writing, in case word of its closing never comes.
const OPEN_LIMIT: Duration = Duration::from_secs(60);
/// How long a wait goes on before it is explained.
const SILENT: Duration = Duration::from_millis(500);
/// How often the folder is read when nothing is heard.
const POLL: Duration = Duration::from_millis(500);

/// A folder's files, or why it cannot be listed.
type Reading = Result<Sources, String>;

/// A playbook's folder, being followed.
pub struct Folder {
    path: PathBuf,
    activity: Activity,
    note: fn(&str),
    /// What [`Self::next_save`] last gave.
    given: Option<Reading>,
    /// The last files that were accepted, which show what a new reading lacks.
    good: Sources,
}

impl Folder {
    /// Follows a folder. `note` is told why, whenever a save will be slow to come.
    pub fn new(path: &Path, note: fn(&str)) -> Self {
        let activity = Activity::new(path, note);
        Self { path: path.to_owned(), activity, note, given: None, good: Sources::default() }
    }

    /// Waits for the files to settle as something new, and gives what `build` makes of them. The
    /// first call gives them as they are.
    pub fn next_save<T>(&mut self, build: impl FnOnce(&Sources) -> Result<T>) -> Result<T> {
        let reading = self.settled();
        self.given = Some(reading.clone());
        let sources = reading.map_err(|why| anyhow!(why))?;
        if let Some(doubt @ Doubt::Emptied(_)) = unfinished::doubt(&self.good, &sources) {
            return Err(anyhow!("{doubt}; if that is meant, delete it or put a comment in it"));
        }
        let built = build(&sources)?;
        self.good = sources;
        Ok(built)
    }

    fn settled(&mut self) -> Reading {
        let (mut seen, mut since, mut explained) = (self.read(), Instant::now(), false);
        loop {
            let is_news = self.given.as_ref() != Some(&seen);
            let stirred = self.activity.wait(if is_news { QUIET } else { POLL });
            let now = self.read();
            if stirred || now != seen {
                (seen, since, explained) = (now, Instant::now(), false);
            } else if is_news {
                let (patience, why) = self.patience(&seen);
                if since.elapsed() >= patience {
                    return seen;
                } else if since.elapsed() >= SILENT && !std::mem::replace(&mut explained, true) {
                    let seconds = patience.as_secs();
                    (self.note)(&format!("{why}; waiting up to {seconds} s for the save to end"));
                }
            }
        }
    }

    /// How long a reading must stand before it is believed, and why.
    fn patience(&self, reading: &Reading) -> (Duration, String) {
        if let Some(file) = self.activity.being_written() {
            return (OPEN_LIMIT, format!("`{file}` is still open for writing"));
        }
        let doubt = match reading {
            Ok(sources) => unfinished::doubt(&self.good, sources).map(|doubt| doubt.to_string()),
            Err(why) => Some(why.clone()),
        };
        doubt.map_or((QUIET, String::new()), |why| (GRACE, why))
    }

    fn read(&mut self) -> Reading {
        // First, so that no save can fall between the reading and the listening.
        self.activity.listen();
        Sources::from_folder(&self.path).map_err(|error| format!("{error}: {}", error.source))
    }
}
