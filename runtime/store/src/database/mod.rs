//! Runs statements on either database.
//!
//! SQL is written once, with `$1` for a parameter and `{now}` for the database's clock. Its only
//! types are `BIGINT` and `TEXT`.

mod postgres;
mod session;
#[cfg(feature = "simulation")]
pub(crate) mod simulated;
mod sqlite;
pub(crate) mod tls;

use std::sync::Arc;

use self::postgres::Postgres;
pub(crate) use self::session::{Session, Table, clone_file};
use self::sqlite::Sqlite;
use crate::location::Place;
use crate::{Error, Location};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Value {
    Integer(i64),
    Text(String),
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Self::Integer(number)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        // PostgreSQL's text cannot hold a NUL, and the two databases must agree.
        Self::Text(text.replace('\0', "\u{fffd}"))
    }
}

impl From<&String> for Value {
    fn from(text: &String) -> Self {
        text.as_str().into()
    }
}

pub(crate) struct Statement {
    pub sql: String,
    pub parameters: Vec<Value>,
    is_script: bool,
}

impl Statement {
    pub fn new(sql: String, parameters: Vec<Value>) -> Self {
        Self { sql, parameters, is_script: false }
    }

    /// Any number of statements, which the database itself tells apart. They return no rows.
    pub fn script(sql: &str) -> Self {
        Self { sql: sql.to_owned(), parameters: Vec::new(), is_script: true }
    }
}

/// A [`Statement`] from its SQL and its parameters.
macro_rules! sql {
    ($sql:expr $(, $parameter:expr)* $(,)?) => {
        $crate::database::Statement::new($sql.into(), vec![$($parameter.into()),*])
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
) -> Statement {
    let filter = match before {
        Some(_) => format!("WHERE ({time}, id) < (SELECT {time}, id FROM {table} WHERE id = $1)"),
        None => String::new(),
    };
    let list =
        format!("SELECT {columns} FROM {table} {filter} ORDER BY {time} DESC, id DESC LIMIT $2");
    sql!(list, before.unwrap_or_default(), i64::from(limit))
}

/// A row's values, to be taken from left to right. `None` is a null, or a type that is not ours.
pub(crate) struct Row(std::vec::IntoIter<Option<Value>>);

impl Row {
    pub fn integer<T: TryFrom<i64>>(&mut self) -> Result<T, Error> {
        match self.0.next().flatten() {
            Some(Value::Integer(number)) => T::try_from(number)
                .map_err(|_| Error::Unusable(format!("{number} is out of range"))),
            other => Err(Error::Unusable(format!("expected an integer, and found {other:?}"))),
        }
    }

    pub fn flag(&mut self) -> Result<bool, Error> {
        Ok(self.integer::<i64>()? != 0)
    }

    pub fn text(&mut self) -> Result<String, Error> {
        match self.0.next().flatten() {
            Some(Value::Text(text)) => Ok(text),
            other => Err(Error::Unusable(format!("expected text, and found {other:?}"))),
        }
    }
}

#[derive(Clone)]
pub(crate) enum Database {
    Sqlite(Sqlite),
    Postgres(Arc<Postgres>),
}

impl Database {
    pub async fn open(location: &Location) -> Result<Self, Error> {
        Ok(match &location.0 {
            Place::Sqlite(path) => Self::Sqlite(Sqlite::open(path.clone()).await?),
            Place::Postgres { config, tls } => {
                Self::Postgres(Arc::new(Postgres::new(config, tls)?))
            }
        })
    }

    /// Commits all of the statements or none, and returns the rows of the last.
    pub async fn atomically(&self, statements: Vec<Statement>) -> Result<Vec<Row>, Error> {
        match self {
            Self::Sqlite(sqlite) => sqlite.run(statements).await,
            Self::Postgres(postgres) => postgres.run(statements).await,
        }
    }

    pub async fn all<T>(
        &self,
        statement: Statement,
        read: impl FnMut(Row) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        self.atomically(vec![statement]).await?.into_iter().map(read).collect()
    }

    pub async fn first(&self, statement: Statement) -> Result<Option<Row>, Error> {
        Ok(self.atomically(vec![statement]).await?.into_iter().next())
    }

    pub async fn one(&self, statement: Statement) -> Result<Row, Error> {
        self.first(statement).await?.ok_or_else(|| Error::Unusable("a row is missing".to_owned()))
    }

    /// Fails if a [`page`] is to come before a row that is not there, which would look like the end.
    pub async fn check_cursor(&self, table: &str, before: Option<&str>) -> Result<(), Error> {
        let Some(id) = before else { return Ok(()) };
        let row = self.first(sql!(format!("SELECT id FROM {table} WHERE id = $1"), id)).await?;
        row.map(drop).ok_or(Error::NoSuchRow)
    }

    /// Makes servers that start together take turns at the schema, until the transaction ends.
    pub fn schema_lock(&self) -> Statement {
        match self {
            // Its transactions already exclude each other.
            Self::Sqlite(_) => sql!("SELECT 1"),
            Self::Postgres(_) => sql!(postgres::SCHEMA_LOCK),
        }
    }
}
