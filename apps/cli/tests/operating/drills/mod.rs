//! Drills: things go wrong in real time. They need PostgreSQL, and must run one at a time.

mod agones;
mod database;
mod fleet;
mod flood;
#[path = "../../support/memory.rs"]
mod memory;
mod postgres;

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use crate::deployment::Deployment;

/// Prints what a drill measured.
fn report(figures: std::fmt::Arguments) {
    let _ = writeln!(std::io::stderr(), "\n    {figures}");
}

/// Runs the script that starts and stops the tests' own PostgreSQL.
fn postgres(action: &str) {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../../.ci/postgres");
    assert!(Command::new(script).arg(action).status().unwrap().success());
}

/// A session of `psql` on a deployment's database. Dropping it ends any transaction that it has
/// open.
struct PsqlSession(Child);

impl PsqlSession {
    fn open(deployment: &Deployment) -> Self {
        let mut psql = Command::new("psql");
        psql.args([&deployment.url, "-qAt", "-vON_ERROR_STOP=1"]);
        Self(psql.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap())
    }

    /// One that makes every other wait for a table.
    fn locking(deployment: &Deployment, table: &str) -> Self {
        let mut session = Self::open(deployment);
        session.ask(&format!("BEGIN; LOCK {table}; SELECT 1"));
        session
    }

    /// Runs statements whose answer is one line.
    fn ask(&mut self, sql: &str) -> String {
        writeln!(self.0.stdin.as_ref().unwrap(), "{sql};").unwrap();
        BufReader::new(self.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap()
    }
}

impl Drop for PsqlSession {
    fn drop(&mut self) {
        let _ = self.0.wait();
    }
}
