//! Runs statements on either database.
//!
//! SQL is written once, with `$1` for a parameter and `{now}` for the database's clock. Its only
//! types are `BIGINT` and `TEXT`.

mod bulk_transaction;
mod postgres;
#[cfg(feature = "simulation")]
pub(crate) mod simulated;
mod sqlite;

use std::sync::Arc;

pub(crate) use self::bulk_transaction::{BulkTransaction, TableLayout, clone_file};
use self::postgres::Postgres;
use self::sqlite::Sqlite;
use crate::location::Backend;
use crate::{DatabaseLocation, StoreError};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum SqlValue {
    Integer(i64),
    Text(String),
}

impl From<i64> for SqlValue {
    fn from(number: i64) -> Self {
        Self::Integer(number)
    }
}

impl From<&str> for SqlValue {
    fn from(text: &str) -> Self {
        // PostgreSQL's text cannot hold a NUL, and the two databases must agree.
        Self::Text(text.replace('\0', "\u{fffd}"))
    }
}

impl From<&String> for SqlValue {
    fn from(text: &String) -> Self {
        text.as_str().into()
    }
}

pub(crate) struct SqlStatement {
    pub sql: String,
    pub parameters: Vec<SqlValue>,
    is_script: bool,
}

impl SqlStatement {
    pub fn new(sql: String, parameters: Vec<SqlValue>) -> Self {
        Self { sql, parameters, is_script: false }
    }

    /// Any number of statements, which the database itself tells apart. They return no rows.
    pub fn script(sql: &str) -> Self {
        Self { sql: sql.to_owned(), parameters: Vec::new(), is_script: true }
    }
}

/// A [`SqlStatement`] from its SQL and its parameters.
macro_rules! sql {
    ($sql:expr $(, $parameter:expr)* $(,)?) => {
        $crate::database::SqlStatement::new($sql.into(), vec![$($parameter.into()),*])
    };
}
pub(crate) use sql;

/// A table's latest rows by `time`, or those before the row with this id: many can share a time.
pub(crate) fn page(
    table: &str,
    columns: &str,
    time: &str,
    before: Option<&str>,
    limit: u32,
) -> SqlStatement {
    let filter = match before {
        Some(_) => format!("WHERE ({time}, id) < (SELECT {time}, id FROM {table} WHERE id = $1)"),
        None => String::new(),
    };
    let list =
        format!("SELECT {columns} FROM {table} {filter} ORDER BY {time} DESC, id DESC LIMIT $2");
    sql!(list, before.unwrap_or_default(), i64::from(limit))
}

/// A row's values, to be taken from left to right. `None` is a null, or a type that is not ours.
pub(crate) struct SqlRow(std::vec::IntoIter<Option<SqlValue>>);

impl SqlRow {
    pub fn integer<T: TryFrom<i64>>(&mut self) -> Result<T, StoreError> {
        match self.0.next().flatten() {
            Some(SqlValue::Integer(number)) => T::try_from(number)
                .map_err(|_| StoreError::Unusable(format!("{number} is out of range"))),
            other => Err(StoreError::Unusable(format!("expected an integer, and found {other:?}"))),
        }
    }

    pub fn flag(&mut self) -> Result<bool, StoreError> {
        Ok(self.integer::<i64>()? != 0)
    }

    pub fn text(&mut self) -> Result<String, StoreError> {
        match self.0.next().flatten() {
            Some(SqlValue::Text(text)) => Ok(text),
            other => Err(StoreError::Unusable(format!("expected text, and found {other:?}"))),
        }
    }
}

#[derive(Clone)]
pub(crate) enum Database {
    Sqlite(Sqlite),
    Postgres(Arc<Postgres>),
}

impl Database {
    pub async fn open(location: &DatabaseLocation) -> Result<Self, StoreError> {
        Ok(match &location.0 {
            Backend::Sqlite(path) => Self::Sqlite(Sqlite::open(path.clone()).await?),
            Backend::Postgres { config, tls } => {
                Self::Postgres(Arc::new(Postgres::new(config, tls)?))
            }
        })
    }

    /// Commits all of the statements or none, and returns the rows of the last.
    pub async fn atomically(
        &self,
        statements: Vec<SqlStatement>,
    ) -> Result<Vec<SqlRow>, StoreError> {
        match self {
            Self::Sqlite(sqlite) => sqlite.run(statements).await,
            Self::Postgres(postgres) => postgres.run(statements).await,
        }
    }

    pub async fn all<T>(
        &self,
        statement: SqlStatement,
        read: impl FnMut(SqlRow) -> Result<T, StoreError>,
    ) -> Result<Vec<T>, StoreError> {
        self.atomically(vec![statement]).await?.into_iter().map(read).collect()
    }

    pub async fn first(&self, statement: SqlStatement) -> Result<Option<SqlRow>, StoreError> {
        Ok(self.atomically(vec![statement]).await?.into_iter().next())
    }

    pub async fn one(&self, statement: SqlStatement) -> Result<SqlRow, StoreError> {
        self.first(statement)
            .await?
            .ok_or_else(|| StoreError::Unusable("a row is missing".to_owned()))
    }

    /// Fails if a [`page`] is to come before a row that is not there, which would look like the end.
    pub async fn check_cursor(&self, table: &str, before: Option<&str>) -> Result<(), StoreError> {
        let Some(id) = before else { return Ok(()) };
        let row = self.first(sql!(format!("SELECT id FROM {table} WHERE id = $1"), id)).await?;
        row.map(drop).ok_or(StoreError::NoSuchRow)
    }

    /// Makes servers that start together take turns at the schema, until the transaction ends.
    pub fn schema_lock(&self) -> SqlStatement {
        match self {
            // SQLite's transactions already exclude each other.
            Self::Sqlite(_) => sql!("SELECT 1"),
            Self::Postgres(_) => sql!(postgres::SCHEMA_LOCK),
        }
    }
}
