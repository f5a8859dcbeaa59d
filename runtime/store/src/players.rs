//! Who is known: each key's name, level, ban and mute.

use crate::database::{Row, sql};
use crate::{Change, Error, Store, newcomers};

/// The end of a ban or a mute that has none.
pub const FOREVER: i64 = i64::MAX;

/// One key's standing. The default is that of a stranger.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Player {
    /// Their public key.
    pub key: String,
    /// The name that they hold, or nothing.
    pub name: String,
    /// Their power, from 0. Membership is the first step up.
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
pub enum Claim {
    /// A regular holds it now.
    Regular,
    /// A newcomer holds it now.
    Newcomer,
    /// The key is new, and there is no room for another newcomer. Nothing was stored.
    NoRoom,
}

impl Player {
    /// Someone of whom only the key is known.
    pub fn stranger(key: &str) -> Self {
        Self { key: key.to_owned(), ..Self::default() }
    }

    /// Does to this copy what [`Store::audit`] does to the stored one.
    pub fn apply(&mut self, change: &Change) {
        match change {
            Change::Level(level) => self.level = *level,
            Change::Ban { until, reason } => {
                (self.banned_until, self.ban_reason) = (*until, reason.clone());
            }
            Change::Mute { until } => self.muted_until = *until,
            Change::ExtendBan { until, reason } => {
                if self.banned_until <= *until {
                    (self.banned_until, self.ban_reason) = (*until, reason.clone());
                }
            }
            Change::ExtendMute { until } => self.muted_until = self.muted_until.max(*until),
            Change::FreeName => self.name.clear(),
        }
    }
}

const SELECT: &str = "SELECT player, name, level, banned_until, ban_reason, \
    muted_until, last_seen FROM players";

/// A value that cannot be read gives no power and lifts no ban, and spoils no other player's row.
fn read(mut row: Row) -> Result<Player, Error> {
    Ok(Player {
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
    pub async fn player(&self, key: &str) -> Result<Option<Player>, Error> {
        let find = sql!(format!("{SELECT} WHERE player = $1"), key);
        self.database.first(find).await?.map(read).transpose()
    }

    /// The player whose name folds to this.
    pub async fn player_named(&self, folded: &str) -> Result<Option<Player>, Error> {
        let find = sql!(format!("{SELECT} WHERE folded = $1"), folded);
        self.database.first(find).await?.map(read).transpose()
    }

    /// Gives a key this name in place of its last, or fails with [`Error::Taken`].
    ///
    /// Two names are the same if they are once `folded`.
    pub async fn claim_name(&self, key: &str, name: &str, folded: &str) -> Result<Claim, Error> {
        let claim = self.try_claim(key, name, folded).await?;
        if claim == Claim::NoRoom
            && let Some(mut row) = self.database.first(newcomers::find_absent()).await?
            && !self.database.atomically(newcomers::forget_oldest(row.integer()?)).await?.is_empty()
        {
            return self.try_claim(key, name, folded).await;
        }
        Ok(claim)
    }

    async fn try_claim(&self, key: &str, name: &str, folded: &str) -> Result<Claim, Error> {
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
            Some(false) => Claim::Regular,
            Some(true) => Claim::Newcomer,
            None => Claim::NoRoom,
        })
    }

    /// Everyone who, at `now`, has a level, a ban or a mute.
    pub async fn standings(&self, now: i64) -> Result<Vec<Player>, Error> {
        let marked = "level > 0 OR banned_until > $1 OR muted_until > $1";
        self.database.all(sql!(format!("{SELECT} WHERE {marked}"), now), read).await
    }

    /// Fails unless the database is taking writes. Only a `thorough` check reaches its disk.
    pub async fn check_writable(&self, thorough: bool) -> Result<(), Error> {
        let write = "UPDATE standings SET revision = revision + 1 WHERE $1 = 1";
        self.database.first(sql!(write, i64::from(thorough))).await.map(drop)
    }

    /// A number that rises whenever [`standings`](Self::standings) are changed, by any server.
    pub async fn standings_revision(&self) -> Result<i64, Error> {
        self.database.one(sql!("SELECT revision FROM standings")).await?.integer()
    }
}
