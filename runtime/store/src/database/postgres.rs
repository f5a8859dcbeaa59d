//! PostgreSQL: a few connections, each made when it is needed and dropped when it fails.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::Semaphore;
use tokio::task::JoinHandle;
use tokio_postgres::error::SqlState;
use tokio_postgres::types::{ToSql, Type};
use tokio_postgres::{Client, Config};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::{SqlRow, SqlStatement, SqlValue};
use crate::StoreError;
use crate::postgres_tls::TlsSettings;

const NOW: &str = "CAST(EXTRACT(EPOCH FROM clock_timestamp()) * 1000 AS BIGINT)";
/// Connections from one server. PostgreSQL's default of 100 then serves a fleet of 24.
const MAX_CONNECTIONS: usize = 4;
/// How long an operation may take, with its wait for a connection.
const TIMEOUT: Duration = Duration::from_secs(5);
/// A server that has given up must not keep its place in a queue for a lock. Commits wait for the
/// disk, whatever the database's default is.
///
/// These last for the transaction alone. A pooler such as PgBouncer gives the next one another
/// connection, and this one to another client.
pub(super) const BEGIN: &str = "BEGIN ISOLATION LEVEL READ COMMITTED; \
    SET LOCAL lock_timeout = '5s'; \
    SELECT set_config('synchronous_commit', 'on', true) \
    WHERE current_setting('synchronous_commit') = 'off'";
/// A server that is paused inside a transaction must not keep its locks.
const IDLE_TIMEOUT: &str = "SET LOCAL idle_in_transaction_session_timeout = '3s'";
pub(super) const SCHEMA_LOCK: &str = "SELECT pg_advisory_xact_lock(8910)";

pub(crate) struct Postgres {
    config: Config,
    tls: TlsSettings,
    connector: MakeRustlsConnect,
    turns: Semaphore,
    idle: Mutex<Vec<PostgresConnection>>,
}

pub(crate) struct PostgresConnection {
    pub(super) client: Client,
    socket: JoinHandle<Result<(), tokio_postgres::Error>>,
}

impl Drop for PostgresConnection {
    /// Left alone, the task would wait for ever on a database that has stopped answering.
    fn drop(&mut self) {
        self.socket.abort();
    }
}

impl Postgres {
    pub fn new(config: &Config, tls: &TlsSettings) -> Result<Self, StoreError> {
        let connector = MakeRustlsConnect::new(tls.client()?);
        let mut config = config.clone();
        if config.get_application_name().is_none() {
            config.application_name("setpiece");
        }
        // As in psql, so that a password need not be on a command line, where other users see it.
        if let (None, Ok(password)) = (config.get_password(), std::env::var("PGPASSWORD")) {
            config.password(password);
        }
        let (turns, idle) = (Semaphore::new(MAX_CONNECTIONS), Mutex::default());
        Ok(Self { config, tls: tls.clone(), connector, turns, idle })
    }

    pub async fn run(&self, statements: Vec<SqlStatement>) -> Result<Vec<SqlRow>, StoreError> {
        let attempt = async {
            let _turn = self.turns.acquire().await;
            let open = std::iter::from_fn(|| self.idle().pop()).find(|it| !it.client.is_closed());
            let connection = match open {
                Some(connection) => connection,
                None => self.connect().await?,
            };
            // After a failure or a time-out the connection is dropped, which rolls back.
            let rows = transact(&connection.client, &statements).await?;
            self.idle().push(connection);
            Ok(rows)
        };
        tokio::time::timeout(TIMEOUT, attempt).await.unwrap_or_else(|_| {
            // The idle connections are probably dead too, and each would take another timeout to
            // find that out.
            self.idle().clear();
            Err(no_answer(TIMEOUT))
        })
    }

    pub(super) async fn connect_in_time(&self) -> Result<PostgresConnection, StoreError> {
        tokio::time::timeout(TIMEOUT, self.connect()).await.map_err(|_| no_answer(TIMEOUT))?
    }

    async fn connect(&self) -> Result<PostgresConnection, StoreError> {
        let connected = self.config.connect(self.connector.clone()).await;
        let (client, socket) =
            connected.map_err(|error| match error.to_string().contains("TLS") {
                true => StoreError::Unavailable(format!(
                    "{}; {}",
                    StoreError::unavailable(&error),
                    self.tls.advice()
                )),
                false => StoreError::unavailable(&error),
            })?;
        Ok(PostgresConnection { client, socket: tokio::spawn(socket) })
    }

    fn idle(&self) -> MutexGuard<'_, Vec<PostgresConnection>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) fn no_answer(time: Duration) -> StoreError {
    StoreError::Unavailable(format!("PostgreSQL did not answer in {time:?}"))
}

async fn transact(client: &Client, statements: &[SqlStatement]) -> Result<Vec<SqlRow>, StoreError> {
    let begin = format!("{BEGIN}; {IDLE_TIMEOUT}");
    if let [only] = statements {
        // The driver sends requests in the order that they are first polled, so these take one
        // round trip. After a failure, the commit rolls back.
        let (begin, commit) = (client.batch_execute(&begin), client.batch_execute("COMMIT"));
        let (begun, rows, committed) = tokio::join!(biased; begin, query(client, only), commit);
        begun?;
        let rows = rows?;
        committed?;
        return Ok(rows);
    }
    client.batch_execute(&begin).await?;
    let mut rows = Vec::new();
    for statement in statements {
        rows = query(client, statement).await?;
    }
    client.batch_execute("COMMIT").await?;
    Ok(rows)
}

pub(super) async fn query(
    client: &Client,
    statement: &SqlStatement,
) -> Result<Vec<SqlRow>, StoreError> {
    if statement.is_script {
        client.batch_execute(&statement.sql.replace("{now}", NOW)).await?;
        return Ok(Vec::new());
    }
    let parameters: Vec<_> = statement.parameters.iter().map(typed).collect();
    let rows = client.query_typed(&statement.sql.replace("{now}", NOW), &parameters).await?;
    let read = |row: &tokio_postgres::Row| {
        let value = |at| {
            row.try_get(at).map(SqlValue::Integer).or_else(|_| row.try_get(at).map(SqlValue::Text))
        };
        SqlRow((0..row.len()).map(|at| value(at).ok()).collect::<Vec<_>>().into_iter())
    };
    Ok(rows.iter().map(read).collect())
}

fn typed(value: &SqlValue) -> (&(dyn ToSql + Sync), Type) {
    match value {
        SqlValue::Integer(number) => (number, Type::INT8),
        SqlValue::Text(text) => (text, Type::TEXT),
    }
}

impl From<tokio_postgres::Error> for StoreError {
    fn from(error: tokio_postgres::Error) -> Self {
        match error.as_db_error() {
            Some(refusal) if *refusal.code() == SqlState::UNIQUE_VIOLATION => Self::Taken,
            // The classes of data exceptions and of broken constraints.
            Some(refusal) if matches!(refusal.code().code().get(..2), Some("22" | "23")) => {
                Self::Unusable(refusal.message().to_owned())
            }
            // A trigger's refusal, and a value that is too large for an index.
            Some(refusal) if matches!(refusal.code().code().get(..2), Some("P0" | "54")) => {
                Self::Unusable(refusal.message().to_owned())
            }
            Some(refusal)
                if [SqlState::DATA_CORRUPTED, SqlState::INDEX_CORRUPTED]
                    .contains(refusal.code()) =>
            {
                Self::Damaged(refusal.message().to_owned())
            }
            _ => Self::unavailable(&error),
        }
    }
}
