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
    /// Their goals in a shoot-out, if there was one.
    #[serde(default)]
    pub shoot_out: Option<[u8; 2]>,
    /// Their names.
    #[serde(default = "unnamed_teams")]
    pub teams: [String; 2],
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
    /// What else they did, unless the release that stored the match did not count it.
    #[serde(default)]
    pub statistics: Option<StoredStatistics>,
}

/// What a player did in a match besides scoring.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[allow(missing_docs, reason = "each is a count of what it is named for")]
pub struct StoredStatistics {
    pub assists: u16,
    pub shots: u16,
    pub passes: u16,
    pub passes_completed: u16,
    pub tackles: u16,
    pub saves: u16,
    pub yellow_cards: u16,
    pub red_cards: u16,
    /// Their mean round trip.
    pub ping_ms: Option<u16>,
}

fn unnamed_teams() -> [String; 2] {
    ["Home", "Away"].map(str::to_owned)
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
        let kicks = result.shoot_out.map_or([-1; 2], |goals| goals.map(i64::from));
        statements.extend(keys.iter().map(|key| newcomers::register(key)));
        statements.extend(keys.iter().map(|key| {
            sql!(
                "INSERT INTO results (id, ended, server, room, playbook, home_goals, away_goals,
                     ticks, abandoned, home_name, away_name, home_kicks, away_kicks)
                 SELECT $1, $2, $3, $4, $5, $6, $7, $8, $9, $12, $13, $14, $15
                 FROM players WHERE player = $10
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
                &result.teams[0],
                &result.teams[1],
                kicks[0],
                kicks[1],
            )
        }));
        statements.extend(result.players.iter().map(|player| {
            let statistics = player.statistics.and_then(|it| serde_json::to_string(&it).ok());
            sql!(
                "INSERT INTO appearances (result, player, name, team, goals, left_early, statistics)
                 SELECT id, $2, $3, $4, $5, $6, $7 FROM results WHERE id = $1
                 ON CONFLICT DO NOTHING",
                &result.id,
                &player.key,
                &player.name,
                i64::from(player.team),
                i64::from(player.goals),
                i64::from(player.left),
                &statistics.unwrap_or_default(),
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
            "SELECT id, ended, server, room, playbook, home_goals, away_goals, home_kicks,
                 away_kicks, home_name, away_name, ticks, abandoned,
                 COALESCE(player, ''), name, team, goals, left_early, statistics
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
                shoot_out: shoot_out([row.integer()?, row.integer()?]),
                teams: [row.text()?, row.text()?],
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
                let (left, statistics) = (row.flag()?, serde_json::from_str(&row.text()?).ok());
                result.players.push(StoredAppearance { key, name, team, goals, left, statistics });
            }
            results.push(result);
        }
        Ok(results)
    }

    /// A player's totals. A match that a shoot-out decided is a win or a loss.
    pub async fn statistics(&self, player: &str) -> Result<PlayerTotals, StoreError> {
        let totals = sql!(
            "SELECT COUNT(*) FILTER (WHERE margin > 0 AND left_early = 0),
                 COUNT(*) FILTER (WHERE margin = 0 AND left_early = 0),
                 COUNT(*) FILTER (WHERE margin < 0), CAST(COALESCE(SUM(goals), 0) AS BIGINT)
             FROM (SELECT (home_goals - away_goals + home_kicks - away_kicks) * (1 - 2 * team)
                     AS margin, goals, left_early
                 FROM appearances JOIN results ON result = id
                 WHERE player = $1 AND abandoned = 0) AS played",
            player,
        );
        let mut row = self.database.one(totals).await?;
        let (wins, draws, losses) = (row.integer()?, row.integer()?, row.integer()?);
        Ok(PlayerTotals { wins, draws, losses, goals: row.integer()? })
    }
}

/// A shoot-out's goals from their columns, which are negative if there was none.
fn shoot_out([home, away]: [i64; 2]) -> Option<[u8; 2]> {
    Some([home.try_into().ok()?, away.try_into().ok()?])
}
