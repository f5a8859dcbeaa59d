//! The lease that lets one server at a time write a profile.
//!
//! Safety rests on the stamp alone: each take raises it, and each write checks it in the same
//! statement. Expiry, by the database's clock, only says when another server may take.

use std::time::Duration;

use crate::database::sql;
use crate::{Store, StoreError, StoredProfile, newcomers};

/// How long a lease keeps other servers out after it is taken or renewed.
pub const LEASE_TTL: Duration = Duration::from_secs(120);

/// The right to write one player's profile, until somebody takes it again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lease {
    player: String,
    stamp: i64,
    ttl: i64,
    /// The number of saves attempted. A save that timed out may still reach the database after the
    /// next one, and this number stops it from being applied.
    revision: i64,
}

/// What came of asking for a lease.
#[derive(Clone, Debug, PartialEq)]
pub enum LeaseOutcome {
    /// The lease, and the profile as it stood at that moment.
    Granted(Lease, StoredProfile),
    /// Another server's lease has not expired, or there is no room for another newcomer.
    Held,
}

impl Store {
    /// Takes a profile's lease if it is free, has expired, or is already `owner`'s.
    pub async fn take_lease(
        &self,
        player: &str,
        owner: &str,
        ttl: Duration,
    ) -> Result<LeaseOutcome, StoreError> {
        let ttl = i64::from(u32::try_from(ttl.as_millis()).unwrap_or(u32::MAX));
        let take = sql!(
            "INSERT INTO profiles (player, owner, stamp, expires, revision, document)
             SELECT player, $2, 1, {now} + $3, 0, '{}' FROM players WHERE player = $1
             ON CONFLICT (player) DO UPDATE
             SET owner = $2, stamp = profiles.stamp + 1, expires = {now} + $3, revision = 0
             WHERE profiles.owner IN ('', $2) OR profiles.expires <= {now}
             RETURNING stamp, document",
            player,
            owner,
            ttl,
        );
        let mut rows = self.database.atomically(vec![newcomers::register(player), take]).await?;
        let Some(mut row) = rows.pop() else { return Ok(LeaseOutcome::Held) };
        let lease = Lease { player: player.to_owned(), stamp: row.integer()?, ttl, revision: 0 };
        match row.text().and_then(|document| StoredProfile::from_json(&document)) {
            Ok(profile) => Ok(LeaseOutcome::Granted(lease, profile)),
            // The caller gets no lease, so it could never release this one.
            Err(damage) => self.release(&lease).await.and(Err(damage)),
        }
    }

    /// The profile as it was last saved, whoever holds it.
    pub async fn profile(&self, player: &str) -> Result<StoredProfile, StoreError> {
        let read = sql!("SELECT document FROM profiles WHERE player = $1", player);
        match self.database.first(read).await? {
            Some(mut row) => StoredProfile::from_json(&row.text()?),
            None => Ok(StoredProfile::default()),
        }
    }

    /// Commits a profile and renews its lease, or fails with [`StoreError::Stale`].
    pub async fn save(&self, lease: &mut Lease, profile: &StoredProfile) -> Result<(), StoreError> {
        lease.revision += 1;
        let save = sql!(
            "UPDATE profiles SET document = $4, revision = $3, expires = {now} + $5
             WHERE player = $1 AND stamp = $2 AND revision < $3 AND owner <> '' RETURNING stamp",
            &lease.player,
            lease.stamp,
            lease.revision,
            &profile.to_json(),
            lease.ttl,
        );
        self.database.first(save).await?.map(drop).ok_or(StoreError::Stale)
    }

    /// Starts the lease's time again, or fails with [`StoreError::Stale`].
    pub async fn renew(&self, lease: &Lease) -> Result<(), StoreError> {
        let renew = sql!(
            "UPDATE profiles SET expires = {now} + $3
             WHERE player = $1 AND stamp = $2 AND owner <> '' RETURNING stamp",
            &lease.player,
            lease.stamp,
            lease.ttl,
        );
        self.database.first(renew).await?.map(drop).ok_or(StoreError::Stale)
    }

    /// Lets any server take the profile at once. A stale lease releases nothing.
    pub async fn release(&self, lease: &Lease) -> Result<(), StoreError> {
        let release = "UPDATE profiles SET owner = '' WHERE player = $1 AND stamp = $2";
        self.database.first(sql!(release, &lease.player, lease.stamp)).await.map(drop)
    }

    /// Releases what `owner` held when it last ran, and returns how many leases that was.
    pub async fn reclaim(&self, owner: &str) -> Result<usize, StoreError> {
        let release =
            sql!("UPDATE profiles SET owner = '' WHERE owner = $1 RETURNING stamp", owner);
        Ok(self.database.all(release, Ok).await?.len())
    }
}
