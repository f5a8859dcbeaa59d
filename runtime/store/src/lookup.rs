//! Finds players by less than a key, and names for the keys that hold none.

use crate::database::{SqlRow, sql};
use crate::{Store, StoreError};

/// The name in the latest audit entry that has one for the key `player`.
const LOGGED_NAME: &str = "COALESCE((SELECT target_name FROM audit WHERE target = player
    AND target_name <> '' ORDER BY happened DESC, id DESC LIMIT 1), '')";

impl Store {
    /// Up to `limit` keys that start with these digits, of players or in the audit log.
    pub async fn keys_starting(&self, digits: &str, limit: u32) -> Result<Vec<String>, StoreError> {
        let length = digits.chars().count();
        let find = format!(
            "SELECT player FROM players WHERE substr(player, 1, {length}) = $1
             UNION SELECT target FROM audit WHERE substr(target, 1, {length}) = $1
             ORDER BY 1 LIMIT $2"
        );
        let find = sql!(find, digits, i64::from(limit));
        self.database.all(find, |mut row| row.text()).await
    }

    /// What the audit log last called this key, or nothing.
    pub async fn logged_name(&self, key: &str) -> Result<String, StoreError> {
        let find =
            format!("SELECT {LOGGED_NAME} FROM (SELECT CAST($1 AS TEXT) AS player) AS asked");
        self.database.one(sql!(find, key)).await?.text()
    }

    /// The key and [logged name](Self::logged_name) of each player who, at `now`, has a level, a
    /// ban or a mute, and holds no name.
    pub async fn logged_names(&self, now: i64) -> Result<Vec<(String, String)>, StoreError> {
        let find = format!(
            "SELECT player, {LOGGED_NAME} FROM players
             WHERE name = '' AND (level > 0 OR banned_until > $1 OR muted_until > $1)"
        );
        self.database.all(sql!(find, now), |mut row: SqlRow| Ok((row.text()?, row.text()?))).await
    }
}
