//! SQLite in memory and in virtual time, behind faults that a simulation chooses.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use rusqlite::Connection;
use tokio::time::sleep;

use super::sqlite::{configure, transact};
use super::{Database, Row, Statement};
use crate::{Error, Store, schema};

/// What happens to one operation.
#[derive(Clone, Debug, Default)]
pub struct Fate {
    /// How long it takes to reach the database.
    pub before: Duration,
    /// What it fails with in place of running.
    pub refusal: Option<Error>,
    /// How long its answer takes to come back.
    pub after: Duration,
    /// Whether that answer is lost, whatever was committed.
    pub is_unanswered: bool,
}

/// The world between one server and a simulated database.
pub trait Faults: Send + Sync {
    /// The database's clock.
    fn now(&self) -> i64;

    /// Decides an operation's fate from its SQL, which it may rewrite to plant a bug.
    fn fate(&self, statements: &mut [&mut String]) -> Fate;
}

/// A database that any number of stores share.
#[derive(Clone, Debug)]
pub struct SimulatedDatabase(Arc<Mutex<Connection>>);

#[derive(Clone)]
pub(crate) struct Link(SimulatedDatabase, Arc<dyn Faults>);

impl SimulatedDatabase {
    /// An empty database with this release's schema.
    pub fn new() -> Result<Self, Error> {
        let connection = Connection::open_in_memory()?;
        configure(&connection)?;
        schema::MIGRATIONS.iter().try_for_each(|script| connection.execute_batch(script))?;
        Ok(Self(Arc::new(Mutex::new(connection))))
    }

    /// A store whose every operation meets these faults.
    pub fn connect(&self, faults: Arc<dyn Faults>) -> Store {
        Store { database: Database::Sqlite(super::Sqlite::Simulated(Link(self.clone(), faults))) }
    }
}

impl Link {
    pub async fn run(&self, mut statements: Vec<Statement>) -> Result<Vec<Row>, Error> {
        let Self(SimulatedDatabase(connection), faults) = self;
        let fate = faults.fate(&mut Vec::from_iter(statements.iter_mut().map(|it| &mut it.sql)));
        wait(fate.before).await;
        fate.refusal.map_or(Ok(()), Err)?;
        for statement in statements.iter_mut().filter(|it| it.sql.contains("{now}")) {
            statement.parameters.push(faults.now().into());
            let parameter = format!("${}", statement.parameters.len());
            statement.sql = statement.sql.replace("{now}", &parameter);
        }
        let rows =
            transact(&mut connection.lock().unwrap_or_else(PoisonError::into_inner), &statements);
        wait(fate.after).await;
        match fate.is_unanswered {
            true => Err(Error::Unavailable("the connection was lost".to_owned())),
            false => Ok(rows?),
        }
    }
}

async fn wait(time: Duration) {
    if !time.is_zero() {
        sleep(time).await;
    }
}
