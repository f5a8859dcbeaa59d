//! Who is known: each key's name, level, ban and mute.

use crate::database::{Row, sql};
use crate::{Change, Error, Store};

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
            Change::FreeName => self.name.clear(),
        }
    }
}

const SELECT: &str = "SELECT player, name, level, banned_until, ban_reason, \
    muted_until, last_seen FROM players";

fn read(mut row: Row) -> Result<Player, Error> {
    Ok(Player {
        key: row.text()?,
        name: row.text()?,
        level: row.integer()?,
        banned_until: row.integer()?,
        ban_reason: row.text()?,
        muted_until: row.integer()?,
        last_seen: row.integer()?,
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
    pub async fn claim_name(&self, key: &str, name: &str, folded: &str) -> Result<(), Error> {
        let claim = sql!(
            "INSERT INTO players (player, name, folded, last_seen) VALUES ($1, $2, $3, {now})
             ON CONFLICT (player) DO UPDATE SET name = $2, folded = $3, last_seen = {now}",
            key,
            name,
            folded,
        );
        self.database.first(claim).await.map(drop)
    }

    /// Everyone who, at `now`, has a level, a ban or a mute.
    pub async fn standings(&self, now: i64) -> Result<Vec<Player>, Error> {
        let marked = "level > 0 OR banned_until > $1 OR muted_until > $1";
        self.database.all(sql!(format!("{SELECT} WHERE {marked}"), now), read).await
    }

    /// A number that rises whenever [`standings`](Self::standings) are changed, by any server.
    pub async fn standings_revision(&self) -> Result<i64, Error> {
        self.database.one(sql!("SELECT revision FROM standings")).await?.integer()
    }
}
