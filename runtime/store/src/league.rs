//! Tells one league's database from another's, and from an older copy of itself.

use serde::{Deserialize, Serialize};

use crate::database::{Row, Session, sql};
use crate::{Error, Location, Store};

/// What a database says of itself.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct League {
    /// Chosen by the first server to use it. Its copies have the same.
    pub id: String,
    /// How often [`Store::advance`] has been called.
    pub generation: i64,
    /// Whether it is a copy that no server has used yet.
    pub is_copy: bool,
}

/// What is at a [`Location`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Contents {
    /// No file, an empty one, or a database without our tables.
    Nothing,
    /// Our tables with no [`League`], as before schema 3.
    Unnamed,
    /// A league's data.
    League(League),
}

fn read(mut row: Row) -> Result<League, Error> {
    Ok(League { id: row.text()?, generation: row.integer()?, is_copy: row.flag()? })
}

impl Location {
    /// Looks at the database, without making or migrating it.
    pub async fn contents(&self) -> Result<Contents, Error> {
        let Some(session) = Session::reading(self).await? else { return Ok(Contents::Nothing) };
        if session.version().await? == 0 {
            return Ok(Contents::Nothing);
        } else if !session.tables().await?.iter().any(|table| table.name == "league") {
            return Ok(Contents::Unnamed);
        }
        let row = session.all("SELECT id, generation, copied FROM league").await?.pop();
        Ok(row.map(read).transpose()?.map_or(Contents::Unnamed, Contents::League))
    }
}

impl Store {
    /// Raises the generation, which makes every copy so far older than this database. If it has no
    /// id yet, it takes `new_id`.
    pub async fn advance(&self, new_id: &str) -> Result<League, Error> {
        let advance = sql!(
            "INSERT INTO league (slot, id, generation, copied) VALUES (1, $1, 1, 0)
             ON CONFLICT (slot) DO UPDATE SET generation = league.generation + 1, copied = 0
             RETURNING id, generation, copied",
            new_id,
        );
        read(self.database.one(advance).await?)
    }
}
