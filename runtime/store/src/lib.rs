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
mod postgres_tls;
mod profile;
mod receipts;
mod results;
mod schema;
#[cfg(test)]
mod tests;

pub use self::audit::{AuditEntry, StandingChange};
pub use self::copy::{CopyError, CopySummary, copy};
use self::database::Database;
#[cfg(feature = "simulation")]
pub use self::database::simulated::{FaultInjector, InjectedFaults, SimulatedDatabase};
pub use self::error::StoreError;
pub use self::league::{DatabaseContents, LeagueVersion};
pub use self::lease::{LEASE_TTL, Lease, LeaseOutcome};
pub use self::location::{DatabaseLocation, LocationError};
pub use self::players::{FOREVER, NameClaim, StoredPlayer};
pub use self::profile::StoredProfile;
pub use self::receipts::{GrantOutcome, Receipt};
pub use self::results::{MatchResult, PlayerTotals, StoredAppearance, StoredStatistics};

/// A database. Its clones share their connections, which are made again as needed.
#[derive(Clone)]
pub struct Store {
    database: Database,
}

impl Store {
    /// Connects, and brings the schema up to this release's.
    pub async fn open(location: &DatabaseLocation) -> Result<Self, StoreError> {
        let database = Database::open(location).await?;
        schema::migrate(&database, schema::MIGRATIONS).await?;
        Ok(Self { database })
    }
}
