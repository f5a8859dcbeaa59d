//! One connection in one long transaction, to read or to fill a whole database.
//!
//! It blocks its thread on SQLite, so it is for commands and for a server that has not started.

use std::path::Path;
use std::time::Duration;

use rusqlite::types::ValueRef;
use rusqlite::{OpenFlags, params_from_iter};

use super::postgres::{self, Postgres};
use super::{SqlStatement, SqlValue};
use crate::location::Backend;
use crate::{DatabaseLocation, StoreError};

/// Rows that are held in memory at once.
const BATCH_ROWS: usize = 200;
/// How long to wait for another process that has an SQLite file.
const BUSY_TIMEOUT: Duration = Duration::from_secs(5);
/// How long PostgreSQL may take over one step.
const STEP_TIMEOUT: Duration = Duration::from_secs(60);

/// A row's values. `None` is a null.
pub(crate) type SqlValues = Vec<Option<SqlValue>>;

pub(crate) struct TableLayout {
    pub name: String,
    pub columns: Vec<String>,
}

/// Dropping it rolls back.
pub(crate) enum BulkTransaction {
    Sqlite(rusqlite::Connection),
    Postgres(postgres::PostgresConnection),
}

impl BulkTransaction {
    /// Sees the database as it is at one moment, whoever writes to it. `None` if there is no file.
    pub async fn reading(location: &DatabaseLocation) -> Result<Option<Self>, StoreError> {
        let (transaction, begin) = match &location.0 {
            Backend::Sqlite(path) => match std::fs::metadata(path) {
                // SQLite would delete the log beside an empty file, which may be all that is left.
                Ok(file) if file.is_file() && file.len() == 0 => return Ok(None),
                Ok(_) => (Self::Sqlite(existing_file(path)?), "BEGIN"),
                Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(None),
                Err(error) => return Err(StoreError::unavailable(&error)),
            },
            Backend::Postgres { config, tls } => (
                Self::Postgres(Postgres::new(config, tls)?.connect_in_time().await?),
                "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
            ),
        };
        transaction.run(begin).await?;
        Ok(Some(transaction))
    }

    /// A server that starts meanwhile waits for the commit. An SQLite file must be there already.
    pub async fn writing(location: &DatabaseLocation) -> Result<Self, StoreError> {
        let (transaction, begin) = match &location.0 {
            Backend::Sqlite(path) => {
                (Self::Sqlite(existing_file(path)?), "BEGIN IMMEDIATE".to_owned())
            }
            Backend::Postgres { config, tls } => (
                Self::Postgres(Postgres::new(config, tls)?.connect_in_time().await?),
                format!("{}; {}", postgres::BEGIN, postgres::SCHEMA_LOCK),
            ),
        };
        transaction.run(&begin).await?;
        Ok(transaction)
    }

    pub fn in_memory() -> Result<Self, StoreError> {
        Ok(Self::Sqlite(rusqlite::Connection::open_in_memory()?))
    }

    /// Runs any number of statements.
    pub async fn run(&self, script: &str) -> Result<(), StoreError> {
        match self {
            Self::Sqlite(it) => Ok(it.execute_batch(&script.replace("{now}", super::sqlite::NOW))?),
            Self::Postgres(it) => {
                in_time(postgres::query(&it.client, &SqlStatement::script(script))).await.map(drop)
            }
        }
    }

    /// Passes on a query's rows, a few at a time. A value of a type that is not ours is an error.
    pub async fn each_batch(
        &self,
        select: &str,
        mut take: impl AsyncFnMut(Vec<SqlValues>) -> Result<(), StoreError>,
    ) -> Result<(), StoreError> {
        match self {
            Self::Sqlite(connection) => {
                let mut prepared = connection.prepare(select)?;
                let names: Vec<_> = prepared.column_names().map(String::from).collect();
                let (mut rows, mut batch) = (prepared.query([])?, Vec::new());
                while let Some(row) = rows.next()? {
                    let value = |(at, name): (usize, &String)| match row.get_ref(at)? {
                        ValueRef::Null => Ok(None),
                        ValueRef::Integer(number) => Ok(Some(SqlValue::Integer(number))),
                        other => match other.as_str() {
                            Ok(text) => Ok(Some(SqlValue::Text(text.to_owned()))),
                            Err(_) => Err(odd_value(name)),
                        },
                    };
                    batch.push(names.iter().enumerate().map(value).collect::<Result<_, _>>()?);
                    if batch.len() == BATCH_ROWS {
                        take(std::mem::take(&mut batch)).await?;
                    }
                }
                if batch.is_empty() { Ok(()) } else { take(batch).await }
            }
            Self::Postgres(connection) => {
                self.run(&format!("DECLARE batches NO SCROLL CURSOR FOR {select}")).await?;
                let fetch = format!("FETCH {BATCH_ROWS} FROM batches");
                loop {
                    let rows = in_time(connection.client.query_typed(&fetch, &[])).await?;
                    if rows.is_empty() {
                        return self.run("CLOSE batches").await;
                    }
                    take(rows.iter().map(postgres_values).collect::<Result<_, _>>()?).await?;
                }
            }
        }
    }

    pub async fn all(&self, select: &str) -> Result<Vec<super::SqlRow>, StoreError> {
        let mut all = Vec::new();
        let keep = async |batch: Vec<SqlValues>| {
            all.extend(batch.into_iter().map(|values| super::SqlRow(values.into_iter())));
            Ok(())
        };
        self.each_batch(select, keep).await?;
        Ok(all)
    }

    /// The answer to a query for one number.
    pub async fn number<T: TryFrom<i64>>(&self, select: &str) -> Result<T, StoreError> {
        let row = self.all(select).await?.pop();
        row.ok_or_else(|| StoreError::Unusable("a row is missing".to_owned()))?.integer()
    }

    pub async fn insert(
        &self,
        table: &TableLayout,
        rows: Vec<SqlValues>,
    ) -> Result<(), StoreError> {
        let (mut parameters, mut tuples) = (Vec::new(), Vec::new());
        for row in rows {
            let slot = |value: Option<SqlValue>| {
                let Some(value) = value else { return "NULL".to_owned() };
                parameters.push(value);
                match self {
                    Self::Sqlite(_) => "?".to_owned(),
                    Self::Postgres(_) => format!("${}", parameters.len()),
                }
            };
            tuples.push(format!("({})", row.into_iter().map(slot).collect::<Vec<_>>().join(", ")));
        }
        let (name, columns) = (&table.name, table.columns.join(", "));
        let sql = format!("INSERT INTO {name} ({columns}) VALUES {}", tuples.join(", "));
        match self {
            Self::Sqlite(it) => Ok(it.execute(&sql, params_from_iter(&parameters)).map(drop)?),
            Self::Postgres(it) => {
                in_time(postgres::query(&it.client, &SqlStatement::new(sql, parameters)))
                    .await
                    .map(drop)
            }
        }
    }

    /// Every table, in the order that they were made: one that is referred to comes first.
    pub async fn tables(&self) -> Result<Vec<TableLayout>, StoreError> {
        let list = match self {
            Self::Sqlite(_) => {
                "SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c
                 WHERE t.type = 'table' AND t.name NOT GLOB 'sqlite_*' ORDER BY t.rowid, c.cid"
            }
            Self::Postgres(_) => {
                "SELECT t.relname::text, c.attname::text
                 FROM pg_class t JOIN pg_attribute c ON c.attrelid = t.oid
                 WHERE t.relkind IN ('r', 'p') AND pg_table_is_visible(t.oid)
                 AND t.relnamespace <> 'pg_catalog'::regnamespace
                 AND c.attnum > 0 AND NOT c.attisdropped ORDER BY t.oid, c.attnum"
            }
        };
        let mut tables: Vec<TableLayout> = Vec::new();
        for mut row in self.all(list).await? {
            let (name, column) = (row.text()?, row.text()?);
            match tables.last_mut() {
                Some(table) if table.name == name => table.columns.push(column),
                _ => tables.push(TableLayout { name, columns: vec![column] }),
            }
        }
        Ok(tables)
    }
}

/// Writes one SQLite file, as it is at one moment, into another that is empty.
pub(crate) fn clone_file(from: &Path, to: &Path) -> Result<(), StoreError> {
    let to = to
        .to_str()
        .ok_or_else(|| StoreError::Unusable("the file's name is not UTF-8".to_owned()))?;
    Ok(existing_file(from)?.execute("VACUUM INTO ?", [to]).map(drop)?)
}

/// Not read-only, since such a connection leaves its `-wal` and `-shm` files behind.
fn existing_file(path: &Path) -> Result<rusqlite::Connection, StoreError> {
    let flags = OpenFlags::default().difference(OpenFlags::SQLITE_OPEN_CREATE);
    let connection = rusqlite::Connection::open_with_flags(path, flags)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    Ok(connection)
}

fn postgres_values(row: &tokio_postgres::Row) -> Result<SqlValues, StoreError> {
    let value = |(at, column): (usize, &tokio_postgres::Column)| {
        let integer = row.try_get::<_, Option<i64>>(at).map(|it| it.map(SqlValue::Integer));
        let text = |_| row.try_get::<_, Option<String>>(at).map(|it| it.map(SqlValue::Text));
        integer.or_else(text).map_err(|_| odd_value(column.name()))
    };
    row.columns().iter().enumerate().map(value).collect()
}

fn odd_value(column: &str) -> StoreError {
    StoreError::Unusable(format!("one in `{column}` is neither a whole number nor UTF-8 text"))
}

async fn in_time<T>(
    step: impl Future<Output = Result<T, impl Into<StoreError>>>,
) -> Result<T, StoreError> {
    let outcome = tokio::time::timeout(STEP_TIMEOUT, step).await;
    outcome.map_err(|_| postgres::no_answer(STEP_TIMEOUT))?.map_err(Into::into)
}
