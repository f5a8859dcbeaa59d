//! PostgreSQL: a few connections, each made when it is needed and dropped when it fails.

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use tokio::sync::Semaphore;
use tokio::task::JoinHandle;
use tokio_postgres::config::SslMode;
use tokio_postgres::error::SqlState;
use tokio_postgres::types::{ToSql, Type};
use tokio_postgres::{Client, Config};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::{Row, Statement, Value};
use crate::Error;

const NOW: &str = "CAST(EXTRACT(EPOCH FROM clock_timestamp()) * 1000 AS BIGINT)";
/// Connections from one server. PostgreSQL's default of 100 then serves a fleet of 24.
const MAX_CONNECTIONS: usize = 4;
/// How long an operation may take, with its wait for a connection.
const PATIENCE: Duration = Duration::from_secs(5);
/// A server that is paused inside a transaction must not keep its locks, nor one that has given up
/// its place in a queue for them. Commits wait for the disk, whatever the database's default is.
const SESSION: &str = "SET idle_in_transaction_session_timeout = '3s'; SET lock_timeout = '5s'; \
    SET default_transaction_isolation = 'read committed'; \
    SELECT set_config('synchronous_commit', 'on', false) \
    WHERE current_setting('synchronous_commit') = 'off'";

pub(crate) struct Postgres {
    config: Config,
    tls: MakeRustlsConnect,
    turns: Semaphore,
    idle: Mutex<Vec<Connection>>,
}

struct Connection {
    client: Client,
    socket: JoinHandle<Result<(), tokio_postgres::Error>>,
}

impl Drop for Connection {
    /// Left alone, the task would wait for ever on a database that has stopped answering.
    fn drop(&mut self) {
        self.socket.abort();
    }
}

impl Postgres {
    pub fn new(config: &Config, roots: Option<&Path>) -> Result<Self, Error> {
        let mut trusted = rustls::RootCertStore::empty();
        if let Some(path) = roots {
            let found: Result<Vec<_>, _> =
                CertificateDer::pem_file_iter(path).and_then(Iterator::collect);
            trusted.add_parsable_certificates(found.map_err(|error| {
                Error::Unavailable(format!("cannot read `{}`: {error}", path.display()))
            })?);
        } else if config.get_ssl_mode() != SslMode::Disable {
            trusted.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
        }
        #[allow(
            deprecated,
            reason = "ring has no post-quantum key exchange, but QUIC has it built"
        )]
        let crypto = Arc::new(rustls::crypto::ring::default_provider());
        let tls = rustls::ClientConfig::builder_with_provider(crypto)
            .with_safe_default_protocol_versions()
            .map_err(|error| Error::unavailable(&error))?
            .with_root_certificates(trusted)
            .with_no_client_auth();
        let mut config = config.clone();
        if config.get_application_name().is_none() {
            config.application_name("setpiece");
        }
        let (turns, idle) = (Semaphore::new(MAX_CONNECTIONS), Mutex::default());
        Ok(Self { config, tls: MakeRustlsConnect::new(tls), turns, idle })
    }

    pub async fn run(&self, statements: Vec<Statement>) -> Result<Vec<Row>, Error> {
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
        tokio::time::timeout(PATIENCE, attempt).await.unwrap_or_else(|_| {
            // The others went the same way, and each would cost another wait to find that out.
            self.idle().clear();
            Err(Error::Unavailable(format!("PostgreSQL did not answer in {PATIENCE:?}")))
        })
    }

    async fn connect(&self) -> Result<Connection, Error> {
        let (client, socket) = self.config.connect(self.tls.clone()).await.map_err(|error| {
            let hint = match error.to_string().contains("TLS") {
                true => "; in the URL, name its authority with sslrootcert, or set sslmode=disable",
                false => "",
            };
            Error::Unavailable(format!("{}{hint}", Error::unavailable(&error)))
        })?;
        let connection = Connection { client, socket: tokio::spawn(socket) };
        connection.client.batch_execute(SESSION).await?;
        Ok(connection)
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Connection>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

async fn transact(client: &Client, statements: &[Statement]) -> Result<Vec<Row>, Error> {
    if let [only] = statements {
        return query(client, only).await;
    }
    client.batch_execute("BEGIN").await?;
    let mut rows = Vec::new();
    for statement in statements {
        rows = query(client, statement).await?;
    }
    client.batch_execute("COMMIT").await?;
    Ok(rows)
}

/// Returns once the database is ready for the next query, which is after a lone statement's commit.
async fn query(client: &Client, statement: &Statement) -> Result<Vec<Row>, Error> {
    if statement.is_script {
        client.batch_execute(&statement.sql.replace("{now}", NOW)).await?;
        return Ok(Vec::new());
    }
    let parameters: Vec<_> = statement.parameters.iter().map(typed).collect();
    let rows = client.query_typed(&statement.sql.replace("{now}", NOW), &parameters).await?;
    let read = |row: &tokio_postgres::Row| {
        let value =
            |at| row.try_get(at).map(Value::Integer).or_else(|_| row.try_get(at).map(Value::Text));
        Row((0..row.len()).map(|at| value(at).ok()).collect::<Vec<_>>().into_iter())
    };
    Ok(rows.iter().map(read).collect())
}

fn typed(value: &Value) -> (&(dyn ToSql + Sync), Type) {
    match value {
        Value::Integer(number) => (number, Type::INT8),
        Value::Text(text) => (text, Type::TEXT),
    }
}

impl From<tokio_postgres::Error> for Error {
    fn from(error: tokio_postgres::Error) -> Self {
        match error.as_db_error() {
            Some(refusal) if *refusal.code() == SqlState::UNIQUE_VIOLATION => Self::Taken,
            // The classes of data exceptions and of broken constraints.
            Some(refusal) if matches!(refusal.code().code().get(..2), Some("22" | "23")) => {
                Self::Unusable(refusal.message().to_owned())
            }
            _ => Self::unavailable(&error),
        }
    }
}
