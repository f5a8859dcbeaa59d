//! SQLite: one connection that writes and one that reads, used from Tokio's blocking threads.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use rusqlite::types::{Assign, ValueRef};
use rusqlite::{Connection, ErrorCode, ToSql, TransactionBehavior, ffi, params_from_iter};
use tokio::sync::Mutex;
use tokio::task::spawn_blocking;

use super::{SqlRow, SqlStatement, SqlValue};
use crate::StoreError;

pub(super) const NOW: &str = "CAST(unixepoch('subsec') * 1000 AS INTEGER)";
/// How long to wait for a turn at the connection, and then for another process that has the file.
const TIMEOUT: Duration = Duration::from_secs(5);
/// More than there are statements in this crate.
const CACHED_STATEMENTS: usize = 64;

#[derive(Clone)]
pub(crate) enum Sqlite {
    File(Arc<OpenFile>),
    #[cfg(feature = "simulation")]
    Simulated(super::simulated::SimulatedConnection),
}

pub(crate) struct OpenFile {
    /// A connection apart from the writer, so that reads do not queue behind a write that waits for
    /// a lock.
    reader: Arc<Mutex<Connection>>,
    writer: Arc<Mutex<Connection>>,
    /// The database and its write-ahead log, as they were when they were opened.
    files: Vec<(PathBuf, FileIdentity)>,
}

/// A file's device and inode, and whether it is empty.
type FileIdentity = ((u64, u64), bool);

impl Sqlite {
    pub async fn open(path: PathBuf) -> Result<Self, StoreError> {
        let opened = spawn_blocking(move || OpenFile::new(&path)).await;
        Ok(Self::File(Arc::new(opened.map_err(|error| StoreError::unavailable(&error))??)))
    }

    pub async fn run(&self, statements: Vec<SqlStatement>) -> Result<Vec<SqlRow>, StoreError> {
        match self {
            Self::File(file) => Arc::clone(file).run(statements).await,
            #[cfg(feature = "simulation")]
            Self::Simulated(connection) => connection.run(statements).await,
        }
    }
}

impl OpenFile {
    fn new(path: &Path) -> rusqlite::Result<Self> {
        let (writer, reader) = (connect(path)?, connect(path)?);
        // The first read makes the log.
        reader.execute_batch("PRAGMA query_only = ON; SELECT 1 FROM sqlite_schema LIMIT 0")?;
        // SQLite's own form of the path has no links in it, and the log is beside that.
        let path = writer.path().map_or(path.as_os_str(), AsRef::as_ref).to_owned();
        // On Unix the umask sees to a new database, and SQLite gives its mode to the files beside it.
        if cfg!(windows) {
            for file in crate::DatabaseLocation::file(&path).files() {
                let _ = setpiece_files::make_private(&file);
            }
        }
        let mut log = path.clone();
        log.push("-wal");
        let identified = |path: PathBuf| identify(&path).map(|identity| (path, identity));
        let files = [path.into(), log.into()].into_iter().filter_map(identified).collect();
        let [reader, writer] = [reader, writer].map(|it| Arc::new(Mutex::new(it)));
        Ok(Self { reader, writer, files })
    }

    async fn run(
        self: Arc<Self>,
        statements: Vec<SqlStatement>,
    ) -> Result<Vec<SqlRow>, StoreError> {
        let is_read =
            matches!(&statements[..], [it] if !it.is_script && it.sql.starts_with("SELECT"));
        let connection = Arc::clone(if is_read { &self.reader } else { &self.writer });
        let turn = tokio::time::timeout(TIMEOUT, connection.lock_owned()).await;
        let mut connection =
            turn.map_err(|_| StoreError::Unavailable("SQLite is busy".to_owned()))?;
        let run = move || {
            self.check_in_place()?;
            let rows = transact(&mut connection, &statements)?;
            self.check_in_place().map(|()| rows)
        };
        spawn_blocking(run).await.map_err(|error| StoreError::unavailable(&error))?
    }

    /// SQLite goes on committing to a file that has been deleted, and all of that would be lost.
    fn check_in_place(&self) -> Result<(), StoreError> {
        for (at, (path, (inode, _))) in self.files.iter().enumerate() {
            let what = match identify(path) {
                None => "deleted or moved",
                Some((found, _)) if found != *inode => "replaced",
                // A checkpoint may empty the log.
                Some((_, true)) if at == 0 => "emptied",
                Some(_) => continue,
            };
            return Err(StoreError::Unavailable(format!(
                "`{}` has been {what}; stop the server, restore the database, and start it again",
                path.display()
            )));
        }
        Ok(())
    }
}

/// Never opens the file, since closing it again would drop SQLite's locks on it.
fn identify(path: &Path) -> Option<FileIdentity> {
    let metadata = fs::metadata(path).ok()?;
    #[cfg(unix)]
    let inode = {
        use std::os::unix::fs::MetadataExt;
        (metadata.dev(), metadata.ino())
    };
    // Windows lets nobody delete or replace a database that is open.
    #[cfg(not(unix))]
    let inode = (0, 0);
    Some((inode, metadata.len() == 0))
}

pub(super) fn configure(connection: &Connection) -> rusqlite::Result<()> {
    connection.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
    connection.busy_timeout(TIMEOUT)
}

fn connect(path: &Path) -> rusqlite::Result<Connection> {
    let connection = Connection::open(path)?;
    configure(&connection)?;
    let began = Instant::now();
    loop {
        // `FULL` puts each commit on the disk before it is acknowledged.
        match connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL") {
            // Of two that switch a new file to WAL at once, one is turned away without a wait.
            Err(error)
                if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy)
                    && began.elapsed() < TIMEOUT =>
            {
                std::thread::sleep(Duration::from_millis(10));
            }
            outcome => return outcome.map(|()| connection),
        }
    }
}

pub(super) fn transact(
    connection: &mut Connection,
    statements: &[SqlStatement],
) -> rusqlite::Result<Vec<SqlRow>> {
    if let [only] = statements {
        return query(connection, only);
    }
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let rows = statements.iter().try_fold(Vec::new(), |_, each| query(&transaction, each))?;
    transaction.commit()?;
    Ok(rows)
}

fn query(connection: &Connection, statement: &SqlStatement) -> rusqlite::Result<Vec<SqlRow>> {
    if statement.is_script {
        return connection.execute_batch(&statement.sql.replace("{now}", NOW)).map(|()| Vec::new());
    }
    let sql = statement.sql.replace('$', "?").replace("{now}", NOW);
    let mut prepared = connection.prepare_cached(&sql)?;
    let columns = prepared.column_count();
    let read = |row: &rusqlite::Row| {
        let value = |column| match row.get_ref(column).ok()? {
            ValueRef::Integer(number) => Some(SqlValue::Integer(number)),
            other => Some(SqlValue::Text(other.as_str().ok()?.to_owned())),
        };
        Ok(SqlRow((0..columns).map(value).collect::<Vec<_>>().into_iter()))
    };
    // Outside a transaction it is the step past the last row that commits, so all are read.
    prepared.query_map(params_from_iter(&statement.parameters), read)?.collect()
}

impl ToSql for SqlValue {
    fn to_sql(&self, slot: Assign) -> rusqlite::Result<()> {
        match self {
            Self::Integer(number) => number.to_sql(slot),
            Self::Text(text) => text.to_sql(slot),
        }
    }
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error().map(|it| (it.code, it.extended_code.get())) {
            Some((_, ffi::SQLITE_CONSTRAINT_UNIQUE | ffi::SQLITE_CONSTRAINT_PRIMARYKEY)) => {
                Self::Taken
            }
            Some((ErrorCode::ConstraintViolation | ErrorCode::TooBig, _)) => {
                Self::Unusable(error.to_string())
            }
            Some((ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase, _)) => {
                Self::Damaged(error.to_string())
            }
            _ => Self::Unavailable(error.to_string()),
        }
    }
}
