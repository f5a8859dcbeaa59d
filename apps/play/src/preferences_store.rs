//! Keeps the player's settings: in a file of their own, and in their profile where there is one.

use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use setpiece_client::{Access, Client, Home};
use setpiece_files::Draft;
use setpiece_presentation::Preferences;

const FILE: &str = "settings.json";
/// How long a change waits for the next, since a slider makes one each frame and a save is slow.
const SAVE_DELAY: Duration = Duration::from_millis(1500);

/// The player's preferences, and when to save them.
pub struct PreferencesStore {
    pub current: Preferences,
    /// As they were on the last frame.
    previous: Preferences,
    due: Option<Instant>,
    /// None if the file there could not be read, and so must not be replaced.
    path: Option<PathBuf>,
}

impl PreferencesStore {
    /// Reads the file. Also returns a warning if it is unreadable or had invalid values.
    pub fn open(home: &Home) -> (Self, Option<String>) {
        let path = home.folder().join(FILE);
        let read = match std::fs::read(&path) {
            Ok(bytes) => Preferences::from_bytes(&bytes).map_err(|error| error.to_string()),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Default::default()),
            Err(error) => Err(error.to_string()),
        };
        let (current, path, warning) = match read {
            Ok((current, corrected)) => (current, Some(path), corrections_warning(&corrected)),
            Err(why) => {
                let warning = format!(
                    "Cannot read {}, as {why}. It is left alone, and changes are not kept in it.",
                    path.display()
                );
                (Preferences::default(), None, Some(warning))
            }
        };
        (Self { previous: current.clone(), current, due: None, path }, warning)
    }

    /// Schedules a save, even if they have not changed.
    pub fn schedule_save(&mut self) {
        self.due = Some(Instant::now() + SAVE_DELAY);
    }

    /// Saves what has changed, once [`SAVE_DELAY`] has passed, or at once if this `is_last`.
    pub fn save_if_due(&mut self, client: Option<&mut Client>, is_last: bool) -> io::Result<()> {
        if self.current != self.previous {
            self.previous = self.current.clone();
            self.schedule_save();
        }
        if self.due.take_if(|due| is_last || *due <= Instant::now()).is_none() {
            return Ok(());
        }
        if let Some(client) = client
            && let Some((profile, Access::Writable)) = client.profile()
        {
            let changes = self.current.changes(profile);
            if !changes.is_empty() {
                client.save_profile(changes);
            }
        }
        let Some(path) = &self.path else { return Ok(()) };
        Draft::private(path, self.current.to_text()?.as_bytes())?.replace()
    }
}

/// The warning for settings that went back to their defaults.
pub fn corrections_warning(names: &[String]) -> Option<String> {
    let names = names.join(", ");
    (!names.is_empty()).then(|| {
        format!(
            "These settings had values that will not do, and are back at their defaults: {names}"
        )
    })
}
