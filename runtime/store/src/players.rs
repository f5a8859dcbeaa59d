//! Each known key's name, level, ban and mute.

use crate::database::{SqlRow, sql};
use crate::{StandingChange, Store, StoreError, newcomers};

/// The end of a ban or a mute that has none.
pub const FOREVER: i64 = i64::MAX;

/// One key's standing. The default is that of an unknown key.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StoredPlayer {
    /// Their public key.
    pub key: String,
    /// The name that they hold, or nothing.
    pub name: String,
    /// Their level, from 0. A member's is 1.
    pub level: u8,
    /// When their ban ends.
    pub banned_until: i64,
    /// What they are told of it.
    pub ban_reason: String,
    /// When they may chat again.
    pub muted_until: i64,
    /// When they last connected, or 0.
    pub last_seen: i64,
}

/// What came of claiming a name that no other key holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameClaim {
    /// A regular holds it now.
    Regular,
    /// A newcomer holds it now.
    Newcomer,
    /// The key is new, and there is no room for another newcomer. Nothing was stored.
    NoRoom,
}

impl StoredPlayer {
    /// Someone of whom only the key is known.
    pub fn unknown(key: &str) -> Self {
        Self { key: key.to_owned(), ..Self::default() }
    }

    /// Does to this copy what [`Store::audit`] does to the stored one.
    pub fn apply(&mut self, change: &StandingChange) {
        match change {
            StandingChange::Level(level) => self.level = *level,
            StandingChange::Ban { until, reason } => {
                (self.banned_until, self.ban_reason) = (*until, reason.clone());
            }
            StandingChange::Mute { until } => self.muted_until = *until,
            StandingChange::ExtendBan { until, reason } => {
                if self.banned_until <= *until {
                    (self.banned_until, self.ban_reason) = (*until, reason.clone());
                }
            }
            StandingChange::ExtendMute { until } => self.muted_until = self.muted_until.max(*until),
            StandingChange::FreeName => self.name.clear(),
        }
    }
}

const SELECT: &str = "SELECT player, name, level, banned_until, ban_reason, \
    muted_until, last_seen FROM players";

/// A value that cannot be read counts as no level, or as a ban or a mute with no end. It is no
/// error, so that the other players' rows are still read.
fn read(mut row: SqlRow) -> Result<StoredPlayer, StoreError> {
    Ok(StoredPlayer {
        key: row.text().unwrap_or_default(),
        name: row.text().unwrap_or_default(),
        level: row.integer().unwrap_or(0),
        banned_until: row.integer().unwrap_or(FOREVER),
        ban_reason: row.text().unwrap_or_default(),
        muted_until: row.integer().unwrap_or(FOREVER),
        last_seen: row.integer().unwrap_or(0),
    })
}

impl Store {
    /// The player with this key.
    pub async fn player(&self, key: &str) -> Result<Option<StoredPlayer>, StoreError> {
        let find = sql!(format!("{SELECT} WHERE player = $1"), key);
        self.database.first(find).await?.map(read).transpose()
    }

    /// The player whose name folds to this.
    pub async fn player_named(&self, folded: &str) -> Result<Option<StoredPlayer>, StoreError> {
        let find = sql!(format!("{SELECT} WHERE folded = $1"), folded);
        self.database.first(find).await?.map(read).transpose()
    }

    /// Gives a key this name in place of its last, or fails with [`StoreError::Taken`].
    ///
    /// Two names are the same if they are once `folded`.
    pub async fn claim_name(
        &self,
        key: &str,
        name: &str,
        folded: &str,
    ) -> Result<NameClaim, StoreError> {
        let claim = self.try_claim(key, name, folded).await?;
        if claim == NameClaim::NoRoom
            && let Some(mut row) = self.database.first(newcomers::find_absent()).await?
            && !self.database.atomically(newcomers::forget_oldest(row.integer()?)).await?.is_empty()
        {
            return self.try_claim(key, name, folded).await;
        }
        Ok(claim)
    }

    async fn try_claim(
        &self,
        key: &str,
        name: &str,
        folded: &str,
    ) -> Result<NameClaim, StoreError> {
        let statements = vec![
            // Standings are read with their names, so a change to one of those is a change to them.
            sql!(
                "UPDATE standings SET revision = revision + 1
                 WHERE EXISTS (SELECT 1 FROM players WHERE player = $1 AND name <> $2
                     AND (level > 0 OR banned_until > {now} OR muted_until > {now}))",
                key,
                name,
            ),
            newcomers::register(key),
            newcomers::promote(key),
            sql!(
                "UPDATE players SET name = $2, folded = $3, last_seen = {now} WHERE player = $1
                 RETURNING new_since",
                key,
                name,
                folded,
            ),
        ];
        let row = self.database.atomically(statements).await?.pop();
        Ok(match row.map(|mut row| row.flag()).transpose()? {
            Some(false) => NameClaim::Regular,
            Some(true) => NameClaim::Newcomer,
            None => NameClaim::NoRoom,
        })
    }

    /// Everyone who, at `now`, has a level, a ban or a mute.
    pub async fn players_with_standing(&self, now: i64) -> Result<Vec<StoredPlayer>, StoreError> {
        let marked = "level > 0 OR banned_until > $1 OR muted_until > $1";
        self.database.all(sql!(format!("{SELECT} WHERE {marked}"), now), read).await
    }

    /// Fails unless the database is taking writes. Only a `thorough` check reaches its disk.
    pub async fn check_writable(&self, thorough: bool) -> Result<(), StoreError> {
        let write = "UPDATE standings SET revision = revision + 1 WHERE $1 = 1";
        self.database.first(sql!(write, i64::from(thorough))).await.map(drop)
    }

    /// A number that rises whenever a level, a ban or a mute is changed, by any server.
    pub async fn standing_revision(&self) -> Result<i64, StoreError> {
        self.database.one(sql!("SELECT revision FROM standings")).await?.integer()
    }
}
