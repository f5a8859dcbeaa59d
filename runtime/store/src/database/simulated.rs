//! SQLite in memory and in virtual time, behind faults that a simulation chooses.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use rusqlite::Connection;
use tokio::time::sleep;

use super::sqlite::{configure, transact};
use super::{Database, SqlRow, SqlStatement};
use crate::{Store, StoreError, schema};

/// The delays and the failure of one operation.
#[derive(Clone, Debug, Default)]
pub struct InjectedFaults {
    /// How long it takes to reach the database.
    pub before: Duration,
    /// What it fails with in place of running.
    pub refusal: Option<StoreError>,
    /// How long its answer takes to come back.
    pub after: Duration,
    /// Whether that answer is lost, whatever was committed.
    pub is_unanswered: bool,
}

/// Chooses the faults between one server and a simulated database.
pub trait FaultInjector: Send + Sync {
    /// The database's clock.
    fn now(&self) -> i64;

    /// Chooses an operation's faults from its SQL, which it may rewrite to plant a bug.
    fn inject(&self, statements: &mut [&mut String]) -> InjectedFaults;
}

/// A database that any number of stores share.
#[derive(Clone, Debug)]
pub struct SimulatedDatabase(Arc<Mutex<Connection>>);

#[derive(Clone)]
pub(crate) struct SimulatedConnection(SimulatedDatabase, Arc<dyn FaultInjector>);

impl SimulatedDatabase {
    /// An empty database with this release's schema.
    pub fn new() -> Result<Self, StoreError> {
        let connection = Connection::open_in_memory()?;
        configure(&connection)?;
        schema::MIGRATIONS.iter().try_for_each(|script| connection.execute_batch(script))?;
        Ok(Self(Arc::new(Mutex::new(connection))))
    }

    /// A store whose every operation meets these faults.
    pub fn connect(&self, faults: Arc<dyn FaultInjector>) -> Store {
        Store {
            database: Database::Sqlite(super::Sqlite::Simulated(SimulatedConnection(
                self.clone(),
                faults,
            ))),
        }
    }
}

impl SimulatedConnection {
    pub async fn run(&self, mut statements: Vec<SqlStatement>) -> Result<Vec<SqlRow>, StoreError> {
        let Self(SimulatedDatabase(connection), faults) = self;
        let injected =
            faults.inject(&mut Vec::from_iter(statements.iter_mut().map(|it| &mut it.sql)));
        wait(injected.before).await;
        injected.refusal.map_or(Ok(()), Err)?;
        for statement in statements.iter_mut().filter(|it| it.sql.contains("{now}")) {
            statement.parameters.push(faults.now().into());
            let parameter = format!("${}", statement.parameters.len());
            statement.sql = statement.sql.replace("{now}", &parameter);
        }
        let rows =
            transact(&mut connection.lock().unwrap_or_else(PoisonError::into_inner), &statements);
        wait(injected.after).await;
        match injected.is_unanswered {
            true => Err(StoreError::Unavailable("the connection was lost".to_owned())),
            false => Ok(rows?),
        }
    }
}

async fn wait(time: Duration) {
    if !time.is_zero() {
        sleep(time).await;
    }
}
