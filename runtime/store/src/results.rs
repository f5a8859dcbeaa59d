//! Match results, and the statistics that are counted from them.
//!
//! Nothing is added up in a profile, so a match counts once, and counts even while another server
//! holds a player's lease.

use serde::{Deserialize, Serialize};

use crate::database::{page, sql};
use crate::{Store, StoreError, newcomers};

/// How one match ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MatchResult {
    /// Its seed in hexadecimal, which also ends the names of its recordings.
    pub id: String,
    /// When it ended.
    pub time: i64,
    /// Where it was played.
    pub server: String,
    /// The room's name.
    pub room: String,
    /// The playbook's hash.
    pub playbook: String,
    /// Goals for home and away.
    pub score: [u16; 2],
    /// How long was played.
    pub ticks: u32,
    /// Whether it stopped early. It then counts in nobody's statistics.
    pub abandoned: bool,
    /// Who played, by team and then by key.
    pub players: Vec<StoredAppearance>,
}

/// One player's part in a match.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredAppearance {
    /// Their public key.
    pub key: String,
    /// Their name at the time.
    pub name: String,
    /// 0 for home and 1 for away.
    pub team: u8,
    /// Goals that they scored.
    pub goals: u16,
    /// Whether a bot finished the match for them, or played most of it. Only a loss then counts.
    #[serde(default)]
    pub left: bool,
}

/// A player's totals over all finished matches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayerTotals {
    /// Matches won.
    pub wins: u32,
    /// Matches drawn.
    pub draws: u32,
    /// Matches lost.
    pub losses: u32,
    /// Goals scored.
    pub goals: u32,
}

impl Store {
    /// Keeps a result, unless its id has been seen, and returns whether it is there now.
    ///
    /// It is left out unless a regular is in it, or a newcomer who has not reached their limit.
    pub async fn record(&self, result: &MatchResult) -> Result<bool, StoreError> {
        let mut statements = Vec::new();
        // Keys are locked in one order, so that two servers' transactions cannot wait for each
        // other.
        let mut keys: Vec<_> = result.players.iter().map(|player| &player.key).collect();
        keys.sort();
        statements.extend(keys.iter().map(|key| newcomers::register(key)));
        statements.extend(keys.iter().map(|key| {
            sql!(
                "INSERT INTO results (id, ended, server, room, playbook, home_goals, away_goals,
                     ticks, abandoned)
                 SELECT $1, $2, $3, $4, $5, $6, $7, $8, $9 FROM players WHERE player = $10
                 AND (new_since = 0 OR (SELECT COUNT(*) FROM appearances WHERE player = $10) < $11)
                 ON CONFLICT DO NOTHING",
                &result.id,
                result.time,
                &result.server,
                &result.room,
                &result.playbook,
                i64::from(result.score[0]),
                i64::from(result.score[1]),
                i64::from(result.ticks),
                i64::from(result.abandoned),
                *key,
                newcomers::MAX_RESULTS,
            )
        }));
        statements.extend(result.players.iter().map(|player| {
            sql!(
                "INSERT INTO appearances (result, player, name, team, goals, left_early)
                 SELECT id, $2, $3, $4, $5, $6 FROM results WHERE id = $1 ON CONFLICT DO NOTHING",
                &result.id,
                &player.key,
                &player.name,
                i64::from(player.team),
                i64::from(player.goals),
                i64::from(player.left),
            )
        }));
        statements.push(sql!("SELECT id FROM results WHERE id = $1", &result.id));
        Ok(!self.database.atomically(statements).await?.is_empty())
    }

    /// The latest results, or those before the one with this id, newest first.
    pub async fn results(
        &self,
        before: Option<&str>,
        limit: u32,
    ) -> Result<Vec<MatchResult>, StoreError> {
        self.database.check_cursor("results", before).await?;
        let mut list = page("results", "*", "ended", before, limit);
        list.sql = format!(
            "SELECT id, ended, server, room, playbook, home_goals, away_goals, ticks, abandoned,
                 COALESCE(player, ''), name, team, goals, left_early
             FROM ({}) AS page LEFT JOIN appearances ON result = id
             ORDER BY ended DESC, id DESC, team, player",
            list.sql
        );
        let mut results: Vec<MatchResult> = Vec::new();
        for mut row in self.database.all(list, Ok).await? {
            let mut result = MatchResult {
                id: row.text()?,
                time: row.integer()?,
                server: row.text()?,
                room: row.text()?,
                playbook: row.text()?,
                score: [row.integer()?, row.integer()?],
                ticks: row.integer()?,
                abandoned: row.flag()?,
                players: Vec::new(),
            };
            if let Some(begun) = results.pop_if(|last| last.id == result.id) {
                result = begun;
            }
            let key = row.text()?;
            if !key.is_empty() {
                let (name, team, goals) = (row.text()?, row.integer()?, row.integer()?);
                result.players.push(StoredAppearance { key, name, team, goals, left: row.flag()? });
            }
            results.push(result);
        }
        Ok(results)
    }

    /// A player's totals.
    pub async fn statistics(&self, player: &str) -> Result<PlayerTotals, StoreError> {
        let totals = sql!(
            "SELECT COUNT(*) FILTER (WHERE margin > 0 AND left_early = 0),
                 COUNT(*) FILTER (WHERE margin = 0 AND left_early = 0),
                 COUNT(*) FILTER (WHERE margin < 0), CAST(COALESCE(SUM(goals), 0) AS BIGINT)
             FROM (SELECT (home_goals - away_goals) * (1 - 2 * team) AS margin, goals, left_early
                 FROM appearances JOIN results ON result = id
                 WHERE player = $1 AND abandoned = 0) AS played",
            player,
        );
        let mut row = self.database.one(totals).await?;
        let (wins, draws, losses) = (row.integer()?, row.integer()?, row.integer()?);
        Ok(PlayerTotals { wins, draws, losses, goals: row.integer()? })
    }
}
