//! Brings a database's schema up to this release's.

use crate::Error;
use crate::database::{Database, Statement, sql};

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
pub(crate) const VERSION: &str = "SELECT COALESCE(MAX(version), 0) FROM schema_versions";

/// Each version commits whole with its number, so a crash leaves the one before.
pub(crate) async fn migrate(database: &Database, migrations: &[&str]) -> Result<(), Error> {
    database.atomically(vec![database.schema_lock(), sql!(VERSIONS_TABLE)]).await?;
    let (found, known) = (version(database).await?, migrations.len() as i64);
    if found > known {
        return Err(Error::TooNew { found, known });
    }
    for (number, script) in (1..).zip(migrations).filter(|(number, _)| *number > found) {
        let claim = sql!("INSERT INTO schema_versions VALUES ($1)", number);
        let statements = vec![database.schema_lock(), claim, Statement::script(script)];
        // Another server may have got there first.
        if let Err(error) = database.atomically(statements).await
            && version(database).await? < number
        {
            return Err(error);
        }
    }
    Ok(())
}

async fn version(database: &Database) -> Result<i64, Error> {
    database.one(sql!(VERSION)).await?.integer()
}
