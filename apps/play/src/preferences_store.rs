//! Keeps the player's settings: in a file of their own, and in their profile where there is one.

use std::io;
use std::path::PathBuf;
use std::thread::{self, JoinHandle};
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
    /// The save that is under way. Waiting for the disk would hold up a frame, and the inputs with it.
    writer: Option<JoinHandle<io::Result<()>>>,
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
        (Self { previous: current.clone(), current, due: None, path, writer: None }, warning)
    }

    /// Schedules a save, even if they have not changed.
    pub fn schedule_save(&mut self) {
        self.due = Some(Instant::now() + SAVE_DELAY);
    }

    /// Starts to save what has changed, once [`SAVE_DELAY`] has passed. An error may be an
    /// earlier save's. If this `is_last`, it saves at once and waits for the result.
    pub fn save_if_due(&mut self, client: Option<&mut Client>, is_last: bool) -> io::Result<()> {
        if self.current != self.previous {
            self.previous = self.current.clone();
            self.schedule_save();
        }
        let earlier = self.collect_writer(is_last);
        // One at a time, so that an older save cannot land on a newer one.
        if self.writer.is_none()
            && self.due.take_if(|due| is_last || *due <= Instant::now()).is_some()
        {
            // It writes everything, so only its own result matters now.
            self.start_save(client)?;
            return self.collect_writer(is_last);
        }
        earlier
    }

    /// The result of the save that is under way, if it has ended or this `waits` for it.
    fn collect_writer(&mut self, waits: bool) -> io::Result<()> {
        let Some(writer) = self.writer.take_if(|it| waits || it.is_finished()) else {
            return Ok(());
        };
        writer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    fn start_save(&mut self, client: Option<&mut Client>) -> io::Result<()> {
        if let Some(client) = client
            && let Some((profile, Access::Writable)) = client.profile()
        {
            let changes = self.current.changes(profile);
            if !changes.is_empty() {
                client.save_profile(changes);
            }
        }
        let Some(path) = self.path.clone() else { return Ok(()) };
        let text = self.current.to_text()?;
        self.writer =
            Some(thread::spawn(move || Draft::private(&path, text.as_bytes())?.replace()));
        Ok(())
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

#[cfg(test)]
mod tests {
    use super::*;

    /// Renames the player, and runs the frame on which that save is due.
    fn start_saving(store: &mut PreferencesStore, name: &str) -> io::Result<()> {
        store.current.name = name.to_owned();
        (store.previous, store.due) = (store.current.clone(), Some(Instant::now()));
        store.save_if_due(None, false)
    }

    #[test]
    fn a_slow_save_holds_up_no_frame_and_the_newest_settings_are_kept() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path());
        let mut store = PreferencesStore::open(&home).0;
        let (finish, slow_disk) = std::sync::mpsc::channel();
        store.writer = Some(thread::spawn(move || slow_disk.recv().map_err(io::Error::other)));

        start_saving(&mut store, "Second").unwrap();
        assert!(store.due.is_some() && !folder.path().join(FILE).exists());
        finish.send(()).unwrap();
        store.save_if_due(None, true).unwrap();
        assert_eq!(PreferencesStore::open(&home).0.current.name, "Second");
    }

    #[test]
    fn a_save_that_fails_is_reported_once() {
        let folder = tempfile::tempdir().unwrap();
        let mut store = PreferencesStore::open(&Home::at(folder.path())).0;
        std::fs::create_dir(folder.path().join(FILE)).unwrap();

        let frames = [start_saving(&mut store, "Winger"), store.save_if_due(None, true)];
        assert_eq!(frames.iter().filter(|it| it.is_err()).count(), 1);
        store.save_if_due(None, true).unwrap();
    }
}
