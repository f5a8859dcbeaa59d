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

use crate::club::Club;

/// Prints what a drill measured.
fn report(figures: std::fmt::Arguments) {
    let _ = writeln!(std::io::stderr(), "\n    {figures}");
}

/// Runs the script that starts and stops the tests' own PostgreSQL.
fn postgres(action: &str) {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../../.ci/postgres");
    assert!(Command::new(script).arg(action).status().unwrap().success());
}

/// A session of `psql` on a club's database. Dropping it ends any transaction that it has open.
struct Session(Child);

impl Session {
    fn open(club: &Club) -> Self {
        let mut psql = Command::new("psql");
        psql.args([&club.url, "-qAt", "-vON_ERROR_STOP=1"]);
        Self(psql.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap())
    }

    /// One that makes every other wait for a table.
    fn locking(club: &Club, table: &str) -> Self {
        let mut session = Self::open(club);
        session.ask(&format!("BEGIN; LOCK {table}; SELECT 1"));
        session
    }

    /// Runs statements whose answer is one line.
    fn ask(&mut self, sql: &str) -> String {
        writeln!(self.0.stdin.as_ref().unwrap(), "{sql};").unwrap();
        BufReader::new(self.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap()
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let _ = self.0.wait();
    }
}
