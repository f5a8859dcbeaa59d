//! What a data folder remembers of its database, so that no server starts on a lost, other or older one.
//!
//! The database's generation rises as a server starts and as it stops. The folder is told after the
//! database, so a crash between the two leaves the database ahead, which is accepted. In between, the
//! folder follows the revision of bans and levels.

use std::io::ErrorKind;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use setpiece_store::{Contents, Location, Store};

use super::data_folder::{DataFolder, ID_FILE, RECORDINGS_FOLDER};
use super::permissions::make_private;

const FILE: &str = "database.json";
/// What adopting a database adds to the generation, so that the one it replaces is older even if
/// other servers have started on that many times.
const ADOPTION: i64 = 1_000_000;
const FOLLOW_EVERY: Duration = Duration::from_secs(1);

/// Why a folder takes note of its database.
#[derive(Clone, Copy, PartialEq)]
pub enum Reason {
    Start,
    Stop,
    Adoption,
}

#[derive(Serialize, Deserialize)]
struct Known {
    league: String,
    generation: i64,
    revision: i64,
    /// Whether the server may have written since that generation began.
    in_use: bool,
    /// Only for messages: a database may move. It has no password.
    location: String,
}

impl Known {
    fn read(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(FILE);
        let bytes = match std::fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            read => read.with_context(|| format!("cannot read `{}`", path.display()))?,
        };
        serde_json::from_slice(&bytes).with_context(|| {
            format!(
                "`{}` is damaged; if the server's database is the right one, run `setpiece store \
                 adopt` with the server's settings",
                path.display()
            )
        })
    }

    fn write(&self, folder: &Path) -> Result<()> {
        let text = serde_json::to_string_pretty(self)? + "\n";
        crate::output::write_file(&folder.join(FILE), text.as_bytes())
    }

    /// Why this is not the folder's database as the server left it.
    fn objection(&self, contents: &Contents) -> Option<&'static str> {
        match contents {
            Contents::Nothing => Some("is missing or empty"),
            Contents::Unnamed => Some("is another league's, or a backup from an earlier release"),
            Contents::League(it) if it.id != self.league => Some("is another league's"),
            Contents::League(it) if it.generation < self.generation => Some(
                "is older than the one that this server last used, so it may lack bans and purchases",
            ),
            Contents::League(it)
                if it.generation == self.generation && it.is_copy && self.in_use =>
            {
                Some(
                    "is a copy, and the server did not stop cleanly before it was made, so it may lack bans and purchases",
                )
            }
            Contents::League(it) if it.revision < self.revision => {
                Some("is older than the one that this server last used, and lacks a ban or a level")
            }
            Contents::League(_) => None,
        }
    }
}

/// Fails, and says what to do, unless the folder is new or this is its database. Changes neither.
pub async fn check(folder: &Path, location: &Location) -> Result<()> {
    let known = Known::read(folder)?;
    let contents = contents(location).await?;
    let objection = match &known {
        Some(known) => known.objection(&contents),
        // The first release kept no record, but a folder that it has run from had a database.
        None if contents == Contents::Nothing && has_served(folder) => Some("is missing or empty"),
        None => None,
    };
    let Some(objection) = objection else { return Ok(()) };
    let go_back = match known {
        Some(known) if known.location != shown(location) => {
            format!("Last time its --store was {}: give that again. ", known.location)
        }
        Some(_) => String::new(),
        None => "If it ran with --store, give that again. ".to_owned(),
    };
    let otherwise = match contents {
        Contents::Nothing => {
            "To restore a backup, run `setpiece store copy BACKUP DATABASE` and then `setpiece \
             store adopt`. To start afresh with no bans, levels or purchases, run `setpiece store \
             adopt --empty`."
        }
        Contents::Unnamed | Contents::League(_) => {
            "To use this one as it is, as when you restore a backup, run `setpiece store adopt`."
        }
    };
    bail!(
        "the data folder `{}` has had a database, but {location} {objection}. {go_back}{otherwise} \
         Give `adopt` the server's --data and --store, or its --config",
        folder.display()
    )
}

/// Whether a folder with no record has been served from. One with `--name` has no id.
fn has_served(folder: &Path) -> bool {
    folder.join(ID_FILE).exists()
        || (folder.join(RECORDINGS_FOLDER).exists() && !folder.join(FILE).exists())
}

/// Records that a new folder has no database yet, in case its first start fails.
pub fn mark_if_new(folder: &DataFolder) -> Result<()> {
    let path = folder.path().join(FILE);
    if path.exists() || has_served(folder.path()) {
        return Ok(());
    }
    crate::output::write_file(&path, b"null\n")
}

pub async fn contents(location: &Location) -> Result<Contents> {
    location.contents().await.with_context(|| format!("cannot open the database {location}"))
}

/// Connects and migrates, making the database if there is none.
pub async fn open(location: &Location) -> Result<Store> {
    let is_lost = |file: &Path| file.metadata().map_or(true, |it| it.len() == 0);
    let mut files = location.files();
    if files.next().is_some_and(|database| is_lost(&database))
        && let Some(log) = files.next().filter(|log| !is_lost(log))
    {
        bail!(
            "`{}` is left from a database that is gone, and a new one would erase it; move it away",
            log.display()
        );
    }
    let store = Store::open(location).await;
    let store = store.with_context(|| format!("cannot open the database {location}"))?;
    location.files().for_each(|file| make_private(&file));
    Ok(store)
}

/// Makes this the folder's database, and every copy of it so far an older one.
pub async fn remember(
    folder: &DataFolder,
    location: &Location,
    store: &Store,
    reason: Reason,
) -> Result<()> {
    let last = || Known::read(folder.path()).ok().flatten().map_or(0, |known| known.generation);
    let least = if reason == Reason::Adoption { last().saturating_add(ADOPTION) } else { 1 };
    let league = store.advance(&setpiece_ops::random()?, least).await;
    let league = league.with_context(|| format!("cannot write to the database {location}"))?;
    let known = Known {
        league: league.id,
        generation: league.generation,
        revision: league.revision,
        in_use: reason == Reason::Start,
        location: shown(location),
    };
    known.write(folder.path())
}

/// Keeps the folder's record up with the bans and levels, so that after a crash an earlier state of
/// the same run is refused too.
pub async fn follow(folder: &DataFolder, store: &Store) -> std::convert::Infallible {
    let mut noted = 0;
    loop {
        // Whatever fails here is an outage, which is reported elsewhere, and is tried again.
        if let Ok(revision) = store.standings_revision().await
            && revision > noted
            && let Ok(Some(known)) = Known::read(folder.path())
            && (revision <= known.revision
                || Known { revision, ..known }.write(folder.path()).is_ok())
        {
            noted = revision;
        }
        tokio::time::sleep(FOLLOW_EVERY).await;
    }
}

/// The same from any working folder.
fn shown(location: &Location) -> String {
    let path = location.path().and_then(|path| std::path::absolute(path).ok());
    path.map_or_else(|| location.to_string(), |path| Location::file(path).to_string())
}
