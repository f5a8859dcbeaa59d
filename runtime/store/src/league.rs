//! Tells one league's database from another's, and from an older copy of itself.

use serde::{Deserialize, Serialize};

use crate::database::{BulkTransaction, SqlRow, sql};
use crate::{DatabaseLocation, Store, StoreError};

/// Which league a database belongs to, and how new it is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LeagueVersion {
    /// Chosen by the first server to use it. Its copies have the same.
    pub id: String,
    /// It rises with each [`Store::advance`].
    pub generation: i64,
    /// Whether it is a copy that no server has used yet.
    pub is_copy: bool,
    /// Its [revision of bans and levels](Store::standing_revision).
    pub revision: i64,
}

/// What is at a [`DatabaseLocation`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DatabaseContents {
    /// No file, an empty one, or a database without our tables.
    Nothing,
    /// Our tables with no [`LeagueVersion`], as before schema 3.
    Unnamed,
    /// A league's data.
    League(LeagueVersion),
}

fn read(mut row: SqlRow) -> Result<LeagueVersion, StoreError> {
    let (id, generation) = (row.text()?, row.integer()?);
    Ok(LeagueVersion { id, generation, is_copy: row.flag()?, revision: row.integer()? })
}

impl DatabaseLocation {
    /// Looks at the database, without making or migrating it.
    pub async fn contents(&self) -> Result<DatabaseContents, StoreError> {
        let Some(transaction) = BulkTransaction::reading(self).await? else {
            return Ok(DatabaseContents::Nothing);
        };
        if transaction.version().await? == 0 {
            return Ok(DatabaseContents::Nothing);
        } else if !transaction.tables().await?.iter().any(|table| table.name == "league") {
            return Ok(DatabaseContents::Unnamed);
        }
        let select = "SELECT id, generation, copied, revision FROM league, standings";
        let row = transaction.all(select).await?.pop();
        Ok(row.map(read).transpose()?.map_or(DatabaseContents::Unnamed, DatabaseContents::League))
    }
}

impl Store {
    /// Raises the generation, to `least` or more, which makes every copy so far older than this
    /// database. If it has no id yet, it takes `new_id`.
    pub async fn advance(&self, new_id: &str, least: i64) -> Result<LeagueVersion, StoreError> {
        let advance = sql!(
            "INSERT INTO league (slot, id, generation, copied) VALUES (1, $1, $2, 0)
             ON CONFLICT (slot) DO UPDATE SET copied = 0,
                 generation = CASE WHEN league.generation < $2 THEN $2 ELSE league.generation + 1 END
             RETURNING id, generation, copied, (SELECT revision FROM standings)",
            new_id,
            least,
        );
        read(self.database.one(advance).await?)
    }
}
