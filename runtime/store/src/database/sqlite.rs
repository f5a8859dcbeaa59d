//! SQLite: one connection, used from Tokio's blocking threads.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use rusqlite::types::{Assign, ValueRef};
use rusqlite::{Connection, ErrorCode, ToSql, TransactionBehavior, ffi, params_from_iter};
use tokio::sync::Mutex;
use tokio::task::spawn_blocking;

use super::{Row, Statement, Value};
use crate::Error;

pub(super) const NOW: &str = "CAST(unixepoch('subsec') * 1000 AS INTEGER)";
/// How long to wait for a turn at the connection, and then for another process that has the file.
const PATIENCE: Duration = Duration::from_secs(5);
/// More than there are statements in this crate.
const CACHED_STATEMENTS: usize = 64;

#[derive(Clone)]
pub(crate) struct Sqlite(Arc<Mutex<Connection>>);

impl Sqlite {
    pub async fn open(path: PathBuf) -> Result<Self, Error> {
        let opened = spawn_blocking(move || connect(&path)).await;
        let connection = opened.map_err(|error| Error::unavailable(&error))??;
        Ok(Self(Arc::new(Mutex::new(connection))))
    }

    pub async fn run(&self, statements: Vec<Statement>) -> Result<Vec<Row>, Error> {
        let turn = tokio::time::timeout(PATIENCE, Arc::clone(&self.0).lock_owned()).await;
        let mut connection = turn.map_err(|_| Error::Unavailable("SQLite is busy".to_owned()))?;
        let ran = spawn_blocking(move || transact(&mut connection, &statements)).await;
        Ok(ran.map_err(|error| Error::unavailable(&error))??)
    }
}

fn connect(path: &Path) -> rusqlite::Result<Connection> {
    let connection = Connection::open(path)?;
    connection.busy_timeout(PATIENCE)?;
    connection.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
    let began = Instant::now();
    loop {
        // `FULL` puts each commit on the disk before it is acknowledged.
        match connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL") {
            // Of two that switch a new file to WAL at once, one is turned away without a wait.
            Err(error)
                if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy)
                    && began.elapsed() < PATIENCE =>
            {
                std::thread::sleep(Duration::from_millis(10));
            }
            outcome => return outcome.map(|()| connection),
        }
    }
}

fn transact(connection: &mut Connection, statements: &[Statement]) -> rusqlite::Result<Vec<Row>> {
    if let [only] = statements {
        return query(connection, only);
    }
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let rows = statements.iter().try_fold(Vec::new(), |_, each| query(&transaction, each))?;
    transaction.commit()?;
    Ok(rows)
}

fn query(connection: &Connection, statement: &Statement) -> rusqlite::Result<Vec<Row>> {
    if statement.is_script {
        return connection.execute_batch(&statement.sql.replace("{now}", NOW)).map(|()| Vec::new());
    }
    let sql = statement.sql.replace('$', "?").replace("{now}", NOW);
    let mut prepared = connection.prepare_cached(&sql)?;
    let columns = prepared.column_count();
    let read = |row: &rusqlite::Row| {
        let value = |column| match row.get_ref(column).ok()? {
            ValueRef::Integer(number) => Some(Value::Integer(number)),
            other => Some(Value::Text(other.as_str().ok()?.to_owned())),
        };
        Ok(Row((0..columns).map(value).collect::<Vec<_>>().into_iter()))
    };
    // Outside a transaction it is the step past the last row that commits, so all are read.
    prepared.query_map(params_from_iter(&statement.parameters), read)?.collect()
}

impl ToSql for Value {
    fn to_sql(&self, slot: Assign) -> rusqlite::Result<()> {
        match self {
            Self::Integer(number) => number.to_sql(slot),
            Self::Text(text) => text.to_sql(slot),
        }
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error().map(|it| (it.code, it.extended_code.get())) {
            Some((_, ffi::SQLITE_CONSTRAINT_UNIQUE | ffi::SQLITE_CONSTRAINT_PRIMARYKEY)) => {
                Self::Taken
            }
            Some((ErrorCode::ConstraintViolation, _)) => Self::Unusable(error.to_string()),
            _ => Self::Unavailable(error.to_string()),
        }
    }
}
