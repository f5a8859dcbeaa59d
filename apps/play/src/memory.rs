//! Keeps the player's settings: in a file of their own, and in their profile where there is one.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use setpiece_client::{Access, Client, Home};
use setpiece_stage::Preferences;

const FILE: &str = "settings.json";
/// How long a change waits for the next, since a slider makes one each frame and a save is dear.
const SETTLE: Duration = Duration::from_millis(1500);

pub struct Memory {
    pub now: Preferences,
    /// As they were on the last frame.
    seen: Preferences,
    due: Option<Instant>,
    /// None if the file there could not be read, and so must not be replaced.
    path: Option<PathBuf>,
}

impl Memory {
    /// Also returns whatever the player should be told.
    pub fn open(home: &Home) -> (Self, Option<String>) {
        let path = home.folder().join(FILE);
        let read = match std::fs::read(&path) {
            Ok(bytes) => Preferences::from_bytes(&bytes).map_err(|error| error.to_string()),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Default::default()),
            Err(error) => Err(error.to_string()),
        };
        let (now, path, news) = match read {
            Ok((now, corrected)) => (now, Some(path), corrections(&corrected)),
            Err(why) => {
                let news = format!(
                    "Cannot read {}, as {why}. It is left alone, and changes are not kept in it.",
                    path.display()
                );
                (Preferences::default(), None, Some(news))
            }
        };
        (Self { seen: now.clone(), now, due: None, path }, news)
    }

    /// Has the settings saved soon, though they have not changed.
    pub fn touch(&mut self) {
        self.due = Some(Instant::now() + SETTLE);
    }

    /// Saves what has changed, once it has settled or if there will be no other chance.
    pub fn keep(&mut self, client: Option<&mut Client>, is_last: bool) -> io::Result<()> {
        if self.now != self.seen {
            self.seen = self.now.clone();
            self.touch();
        }
        if self.due.take_if(|due| is_last || *due <= Instant::now()).is_none() {
            return Ok(());
        }
        if let Some(client) = client
            && let Some((profile, Access::Writable)) = client.profile()
        {
            let changes = self.now.changes(profile);
            if !changes.is_empty() {
                client.save_profile(changes);
            }
        }
        let Some((path, folder)) = self.path.as_ref().and_then(|it| Some((it, it.parent()?)))
        else {
            return Ok(());
        };
        std::fs::create_dir_all(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(self.now.to_text().as_bytes())?;
        file.persist(path).map(drop).map_err(|error| error.error)
    }
}

/// What to say of settings that went back to their defaults.
pub fn corrections(names: &[String]) -> Option<String> {
    let names = names.join(", ");
    (!names.is_empty()).then(|| {
        format!(
            "These settings had values that will not do, and are back at their defaults: {names}"
        )
    })
}
