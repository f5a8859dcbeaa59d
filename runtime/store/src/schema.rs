//! Brings a database's schema up to this release's.

use crate::StoreError;
use crate::database::{BulkTransaction, Database, SqlStatement, sql};

/// Each version's statements. A released one is never edited: a change is another file, which
/// only adds, so that servers of the release before can finish their matches beside it.
pub(crate) const MIGRATIONS: &[&str] = &[
    include_str!("migrations/1.sql"),
    include_str!("migrations/2.sql"),
    include_str!("migrations/3.sql"),
];

pub(crate) const VERSIONS_TABLE: &str =
    "CREATE TABLE IF NOT EXISTS schema_versions (version BIGINT PRIMARY KEY)";
/// The query for a database's version.
const VERSION: &str = "SELECT COALESCE(MAX(version), 0) FROM schema_versions";

/// Each version commits whole with its number, so a crash leaves the one before.
pub(crate) async fn migrate(database: &Database, migrations: &[&str]) -> Result<(), StoreError> {
    database.atomically(vec![database.schema_lock(), sql!(VERSIONS_TABLE)]).await?;
    let (found, known) = (version(database).await?, migrations.len() as i64);
    if found > known {
        return Err(StoreError::TooNew { found, known });
    }
    for (number, script) in (1..).zip(migrations).filter(|(number, _)| *number > found) {
        let claim = sql!("INSERT INTO schema_versions VALUES ($1)", number);
        let statements = vec![database.schema_lock(), claim, SqlStatement::script(script)];
        // Another server may have got there first.
        if let Err(error) = database.atomically(statements).await
            && version(database).await? < number
        {
            return Err(error);
        }
    }
    Ok(())
}

async fn version(database: &Database) -> Result<i64, StoreError> {
    database.one(sql!(VERSION)).await?.integer()
}

impl BulkTransaction {
    /// The schema's version, or 0 if this is not a database of ours.
    pub async fn version(&self) -> Result<i64, StoreError> {
        match self.tables().await?.iter().any(|table| table.name == "schema_versions") {
            true => self.number(VERSION).await,
            false => Ok(0),
        }
    }
}
