//! What a data folder remembers of its database, so that no server starts on a lost, other or older one.
//!
//! The database's generation rises as a server starts and as it stops. The folder is told after the
//! database, so a crash between the two leaves the database ahead, which is accepted.

use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use setpiece_store::{Contents, Location, Store};

use super::data_folder::{DataFolder, ID_FILE};
use super::permissions::make_private;

const FILE: &str = "database.json";

#[derive(Serialize, Deserialize)]
struct Known {
    league: String,
    generation: i64,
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
        None if contents == Contents::Nothing && folder.join(ID_FILE).exists() => {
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
    in_use: bool,
) -> Result<()> {
    let league = store.advance(&setpiece_ops::random()?).await;
    let league = league.with_context(|| format!("cannot write to the database {location}"))?;
    let known = Known {
        league: league.id,
        generation: league.generation,
        in_use,
        location: shown(location),
    };
    let text = serde_json::to_string_pretty(&known)? + "\n";
    crate::output::write_file(&folder.path().join(FILE), text.as_bytes())
}

/// The same from any working folder.
fn shown(location: &Location) -> String {
    let path = location.path().and_then(|path| std::path::absolute(path).ok());
    path.map_or_else(|| location.to_string(), |path| Location::file(path).to_string())
}
