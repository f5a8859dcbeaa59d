//! What a data folder remembers of its database, so that no server starts on a lost, other or older one.
//!
//! The database's generation rises as a server starts and as it stops. The folder is told after the
//! database, so a crash between the two leaves the database ahead, which is accepted. In between, the
//! folder follows the revision of bans and levels.

use std::convert::Infallible;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use setpiece_files::Draft;
use setpiece_store::{DatabaseContents, DatabaseLocation, Store};

use tokio::sync::watch;

use super::error::cannot;
use super::permissions::make_private;
use super::{DataFolder, DataFolderError, ID_FILE, RECORDINGS_FOLDER};
use crate::secret::random;

type Result<T> = std::result::Result<T, DataFolderError>;

const FILE: &str = "database.json";
/// What adopting a database adds to the generation, so that the one it replaces is older even if
/// other servers have started on that many times.
const ADOPTION: i64 = 1_000_000;
/// The least time between two writes of the revision, each of which waits for the disk.
const WRITE_INTERVAL: Duration = Duration::from_secs(1);

/// Why a folder takes note of its database.
#[derive(Clone, Copy, PartialEq)]
pub enum RememberReason {
    /// A server is about to use it.
    Start,
    /// The server has made its last write, so a copy made from now on is complete.
    Stop,
    /// The operator has chosen it in place of the one that the folder knew.
    Adoption,
}

/// The contents of `database.json`, which is `null` while the folder has had no database.
#[derive(Serialize, Deserialize)]
struct DatabaseRecord {
    league: String,
    generation: i64,
    revision: i64,
    /// Whether the server may have written since that generation began.
    in_use: bool,
    /// Only for messages: a database may move. It has no password.
    location: String,
}

impl DatabaseRecord {
    fn read(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(FILE);
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            read => read.map_err(cannot("read", &path))?,
        };
        serde_json::from_slice(&bytes).map_err(|error| DataFolderError::DamagedRecord(path, error))
    }

    fn write(&self, folder: &Path) -> Result<()> {
        write_record(folder, Some(self))
    }

    /// Why this is not the folder's database as the server left it.
    fn objection(&self, contents: &DatabaseContents) -> Option<&'static str> {
        match contents {
            DatabaseContents::Nothing => Some("is missing or empty"),
            DatabaseContents::Unnamed => {
                Some("is another league's, or a backup from an earlier release")
            }
            DatabaseContents::League(it) if it.id != self.league => Some("is another league's"),
            DatabaseContents::League(it) if it.generation < self.generation => Some(
                "is older than the one that this server last used, so it may lack bans and purchases",
            ),
            DatabaseContents::League(it)
                if it.generation == self.generation && it.is_copy && self.in_use =>
            {
                Some(
                    "is a copy, and the server did not stop cleanly before it was made, so it may lack bans and purchases",
                )
            }
            DatabaseContents::League(it) if it.revision < self.revision => {
                Some("is older than the one that this server last used, and lacks a ban or a level")
            }
            DatabaseContents::League(_) => None,
        }
    }
}

/// Replaces the record in one step, so that a crash leaves the old one or the new one.
fn write_record(folder: &Path, record: Option<&DatabaseRecord>) -> Result<()> {
    let path = folder.join(FILE);
    let replace = || -> io::Result<()> {
        let target = path.canonicalize().unwrap_or_else(|_| path.clone());
        let text = serde_json::to_string_pretty(&record)? + "\n";
        let draft = if target.exists() { Draft::new } else { Draft::private };
        draft(&target, text.as_bytes())?.replace()
    };
    replace().map_err(cannot("write", &path))
}

/// Fails, and says what to do, unless the folder is new or this is its database. Changes neither.
pub async fn check(folder: &Path, location: &DatabaseLocation) -> Result<()> {
    let known = DatabaseRecord::read(folder)?;
    let contents = contents(location).await?;
    let objection = match &known {
        Some(known) => known.objection(&contents),
        // The first release kept no record, but a folder that it has run from had a database.
        None if contents == DatabaseContents::Nothing && has_served(folder) => {
            Some("is missing or empty")
        }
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
        DatabaseContents::Nothing => {
            "To restore a backup, run `setpiece store copy BACKUP DATABASE` and then `setpiece \
             store adopt`. To start afresh with no bans, levels or purchases, run `setpiece store \
             adopt --empty`."
        }
        DatabaseContents::Unnamed | DatabaseContents::League(_) => {
            "To use this one as it is, as when you restore a backup, run `setpiece store adopt`."
        }
    };
    Err(DataFolderError::WrongDatabase {
        folder: folder.to_owned(),
        location: location.to_string(),
        objection,
        advice: go_back + otherwise,
    })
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
    write_record(folder.path(), None)
}

/// What is at `location`. Nothing is made or migrated.
pub async fn contents(location: &DatabaseLocation) -> Result<DatabaseContents> {
    location
        .contents()
        .await
        .map_err(|error| DataFolderError::OpenDatabase(location.to_string(), error))
}

/// Connects and migrates, making the database if there is none.
pub async fn open(location: &DatabaseLocation) -> Result<Store> {
    let is_lost = |file: &Path| file.metadata().map_or(true, |it| it.len() == 0);
    let mut files = location.files();
    if files.next().is_some_and(|database| is_lost(&database))
        && let Some(log) = files.next().filter(|log| !is_lost(log))
    {
        return Err(DataFolderError::OrphanedLog(log));
    }
    let store = Store::open(location).await;
    let store =
        store.map_err(|error| DataFolderError::OpenDatabase(location.to_string(), error))?;
    location.files().for_each(|file| make_private(&file));
    Ok(store)
}

/// Makes this the folder's database, and every copy of it so far an older one.
pub async fn remember(
    folder: &DataFolder,
    location: &DatabaseLocation,
    store: &Store,
    reason: RememberReason,
) -> Result<()> {
    let last =
        || DatabaseRecord::read(folder.path()).ok().flatten().map_or(0, |known| known.generation);
    let least =
        if reason == RememberReason::Adoption { last().saturating_add(ADOPTION) } else { 1 };
    let league = store.advance(&random()?, least).await;
    let league =
        league.map_err(|error| DataFolderError::WriteDatabase(location.to_string(), error))?;
    let known = DatabaseRecord {
        league: league.id,
        generation: league.generation,
        revision: league.revision,
        in_use: reason == RememberReason::Start,
        location: shown(location),
    };
    known.write(folder.path())
}

/// Keeps the folder's record up with the bans and levels, so that after a crash an earlier state of
/// the same run is refused too.
///
/// `revisions` is [`StorageService::revisions`](crate::StorageService::revisions).
pub async fn follow(folder: &DataFolder, mut revisions: watch::Receiver<i64>) -> Infallible {
    loop {
        let revision = *revisions.borrow_and_update();
        let is_noted = note_revision(folder.path(), revision).is_ok();
        tokio::time::sleep(WRITE_INTERVAL).await;
        // A write that failed, as on a full disk, is tried again with no wait for a change.
        if is_noted && revisions.changed().await.is_err() {
            return std::future::pending().await;
        }
    }
}

fn note_revision(folder: &Path, revision: i64) -> Result<()> {
    match DatabaseRecord::read(folder)? {
        Some(known) if revision > known.revision => {
            DatabaseRecord { revision, ..known }.write(folder)
        }
        Some(_) | None => Ok(()),
    }
}

/// A location as text that is the same from any working folder.
fn shown(location: &DatabaseLocation) -> String {
    let path = location.path().and_then(|path| std::path::absolute(path).ok());
    path.map_or_else(|| location.to_string(), |path| DatabaseLocation::file(path).to_string())
}
