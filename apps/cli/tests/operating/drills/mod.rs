//! Drills: things go wrong in real time. They need PostgreSQL, and must run one at a time.

mod agones;
mod database;
mod fleet;
mod flood;
#[path = "../../support/memory.rs"]
mod memory;

/// Prints what a drill measured.
fn report(figures: std::fmt::Arguments) {
    use std::io::Write;
    let _ = writeln!(std::io::stderr(), "\n    {figures}");
}

/// Runs the script that starts and stops the tests' own PostgreSQL.
fn postgres(action: &str) {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../../.ci/postgres");
    assert!(std::process::Command::new(script).arg(action).status().unwrap().success());
}
