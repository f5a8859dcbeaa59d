//! Follows a `.pbk` file. Its length and hash show whether it is whole, so it is simply polled,
//! which also sees a symbolic link being pointed elsewhere.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::Result;
use setpiece_playbook::{Hash, Playbook};

const POLL: Duration = Duration::from_millis(100);
/// The polls for which a changed file goes on being read. Some file systems keep times to two
/// seconds, and would hide a second write within them.
const REREADS: u32 = 25;
/// The polls for which an error must stand, so that a copy in progress is not complained of.
const ERROR_POLLS: u32 = 5;

/// A `.pbk` file, being followed.
pub struct BinaryWatcher {
    path: PathBuf,
    stamp: Option<(u64, SystemTime)>,
    /// Polls since the stamp changed.
    age: u32,
    /// What [`Self::next_save`] last gave.
    last_returned: Result<Hash, String>,
}

impl BinaryWatcher {
    /// Follows the file that the playbook with this hash was loaded from.
    pub fn new(path: &Path, loaded: Hash) -> Self {
        Self { path: path.to_owned(), stamp: None, age: 0, last_returned: Ok(loaded) }
    }

    /// Waits until the file holds another playbook, or has something new wrong with it.
    pub fn next_save(&mut self) -> Result<Playbook> {
        loop {
            std::thread::sleep(POLL);
            let found = self.path.metadata().ok();
            let stamp = found.and_then(|found| Some((found.len(), found.modified().ok()?)));
            self.age = if stamp == self.stamp { self.age.saturating_add(1) } else { 0 };
            self.stamp = stamp;
            if self.age > REREADS {
                continue;
            }
            let loaded = crate::binary(&self.path);
            let outcome = loaded.as_ref().map(Playbook::hash).map_err(|error| format!("{error:#}"));
            if outcome != self.last_returned && (outcome.is_ok() || self.age >= ERROR_POLLS) {
                self.last_returned = outcome;
                return loaded;
            }
        }
    }
}
