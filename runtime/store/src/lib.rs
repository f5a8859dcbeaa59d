//! What a server remembers: players, their profiles and purchases, results, and an audit log.
//!
//! This crate is internal, and its API may change in any release.
//!
//! Each operation is one statement or one transaction, in SQL that SQLite and PostgreSQL share. A
//! call that fails may have committed all the same, so every write is safe to repeat. Players are
//! named by their public keys, as text. Times are milliseconds since 1970.
#![cfg_attr(not(test), warn(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

mod audit;
mod copy;
mod database;
mod error;
mod league;
mod lease;
mod location;
mod lookup;
mod newcomers;
mod players;
mod profile;
mod receipts;
mod results;
mod schema;
mod settings;
#[cfg(test)]
mod tests;

pub use self::audit::{AuditEntry, Change};
pub use self::copy::{Copied, CopyError, copy};
use self::database::Database;
#[cfg(feature = "simulation")]
pub use self::database::simulated::{Fate, Faults, SimulatedDatabase};
pub use self::error::Error;
pub use self::league::{Contents, League};
pub use self::lease::{LEASE_TTL, Lease, Take};
pub use self::location::{Location, LocationError};
pub use self::players::{Claim, FOREVER, Player};
pub use self::profile::{OutOfBounds, Profile};
pub use self::receipts::{Granted, Receipt};
pub use self::results::{Appearance, MatchResult, Statistics};

/// A database. Its clones share their connections, which are made again as needed.
#[derive(Clone)]
pub struct Store {
    database: Database,
}

impl Store {
    /// Connects, and brings the schema up to this release's.
    pub async fn open(location: &Location) -> Result<Self, Error> {
        let database = Database::open(location).await?;
        schema::migrate(&database, schema::MIGRATIONS).await?;
        Ok(Self { database })
    }
}
