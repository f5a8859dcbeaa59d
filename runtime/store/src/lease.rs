//! The lease that lets one server at a time write a profile.
//!
//! Safety rests on the stamp alone: each take raises it, and each write checks it in the same
//! statement. Expiry, by the database's clock, only says when another server may take.

use std::time::Duration;

use crate::database::sql;
use crate::{Error, Profile, Store, newcomers};

/// How long a lease keeps other servers out after it is taken or renewed.
pub const LEASE_TTL: Duration = Duration::from_secs(120);

/// The right to write one player's profile, until somebody takes it again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lease {
    player: String,
    stamp: i64,
    ttl: i64,
    /// Saves attempted. One that was given up for lost may still arrive, after the next.
    revision: i64,
}

/// What came of asking for a lease.
#[derive(Clone, Debug, PartialEq)]
pub enum Take {
    /// The lease, and the profile as it stood at that moment.
    Granted(Lease, Profile),
    /// Another server's lease has not expired, or there is no room for another newcomer.
    Held,
}

impl Store {
    /// Takes a profile's lease if it is free, has expired, or is already `owner`'s.
    pub async fn take(&self, player: &str, owner: &str, ttl: Duration) -> Result<Take, Error> {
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
        let Some(mut row) = rows.pop() else { return Ok(Take::Held) };
        let lease = Lease { player: player.to_owned(), stamp: row.integer()?, ttl, revision: 0 };
        match row.text().and_then(|document| Profile::from_json(&document)) {
            Ok(profile) => Ok(Take::Granted(lease, profile)),
            // The caller gets no lease, so it could never release this one.
            Err(damage) => self.release(&lease).await.and(Err(damage)),
        }
    }

    /// The profile as it was last saved, whoever holds it.
    pub async fn profile(&self, player: &str) -> Result<Profile, Error> {
        let read = sql!("SELECT document FROM profiles WHERE player = $1", player);
        match self.database.first(read).await? {
            Some(mut row) => Profile::from_json(&row.text()?),
            None => Ok(Profile::default()),
        }
    }

    /// Commits a profile and renews its lease, or fails with [`Error::Stale`].
    pub async fn save(&self, lease: &mut Lease, profile: &Profile) -> Result<(), Error> {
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
        self.database.first(save).await?.map(drop).ok_or(Error::Stale)
    }

    /// Starts the lease's time again, or fails with [`Error::Stale`].
    pub async fn renew(&self, lease: &Lease) -> Result<(), Error> {
        let renew = sql!(
            "UPDATE profiles SET expires = {now} + $3
             WHERE player = $1 AND stamp = $2 AND owner <> '' RETURNING stamp",
            &lease.player,
            lease.stamp,
            lease.ttl,
        );
        self.database.first(renew).await?.map(drop).ok_or(Error::Stale)
    }

    /// Lets any server take the profile at once. A stale lease releases nothing.
    pub async fn release(&self, lease: &Lease) -> Result<(), Error> {
        let release = "UPDATE profiles SET owner = '' WHERE player = $1 AND stamp = $2";
        self.database.first(sql!(release, &lease.player, lease.stamp)).await.map(drop)
    }

    /// Releases what `owner` held when it last ran, and returns how many leases that was.
    pub async fn reclaim(&self, owner: &str) -> Result<usize, Error> {
        let release =
            sql!("UPDATE profiles SET owner = '' WHERE owner = $1 RETURNING stamp", owner);
        Ok(self.database.all(release, Ok).await?.len())
    }
}
