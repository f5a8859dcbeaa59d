//! The audit log. A player's standing changes only together with the entry that says who changed it.

use serde::{Deserialize, Serialize};

use crate::database::{Row, Statement, page, sql};
use crate::{Error, Store};

/// One command, carried out or refused.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct AuditEntry {
    /// Unique among all servers' entries. It orders those of one millisecond.
    pub id: String,
    /// When.
    pub time: i64,
    /// Where.
    pub server: String,
    /// The key of whoever gave the command, or nothing for an operator.
    pub actor: String,
    /// Their name at the time.
    pub actor_name: String,
    /// The command, such as `ban`.
    pub action: String,
    /// The key of the player that it was aimed at, if any.
    pub target: String,
    /// Their name at the time.
    pub target_name: String,
    /// The rest, in words.
    pub detail: String,
    /// Whether the actor had the power.
    pub allowed: bool,
}

/// What a command does to its target's standing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    /// Sets their level.
    Level(u8),
    /// Replaces their ban. A time that has passed lifts it.
    Ban {
        /// When it ends.
        until: i64,
        /// What they are told.
        reason: String,
    },
    /// Replaces their mute. A time that has passed lifts it.
    Mute {
        /// When it ends.
        until: i64,
    },
    /// Lets anyone take their name.
    FreeName,
}

impl Change {
    /// The part of a standing that this sets.
    fn part(&self) -> &'static str {
        match self {
            Self::Level(_) => "level",
            Self::Ban { .. } => "ban",
            Self::Mute { .. } => "mute",
            Self::FreeName => "name",
        }
    }

    /// Does nothing if the log has this entry, or a later one for the same part. After an outage,
    /// servers write what they held in any order, and the last to be given must stand.
    fn statement(&self, entry: &AuditEntry) -> Statement {
        let (columns, values) = match self {
            Self::Level(level) => ("level = $5", vec![i64::from(*level).into()]),
            Self::Ban { until, reason } => {
                ("banned_until = $5, ban_reason = $6", vec![(*until).into(), reason.into()])
            }
            Self::Mute { until } => ("muted_until = $5", vec![(*until).into()]),
            Self::FreeName => ("name = '', folded = NULL", Vec::new()),
        };
        // An entry from the future, by a wrong clock, must not hold off every order until then.
        let update = format!(
            "UPDATE players SET {columns} WHERE player = $1 AND NOT EXISTS (
                 SELECT 1 FROM audit WHERE target = $1 AND changed = $2
                 AND (id = $4 OR (happened, id) > ($3, $4) AND happened <= {{now}}))"
        );
        let mut update = sql!(update, &entry.target, self.part(), entry.time, &entry.id);
        update.parameters.extend(values);
        update
    }
}

/// Refused commands that the log keeps. Anyone can cause one, so the oldest make room.
const KEPT_REFUSALS: i64 = 1000;

const COLUMNS: &str =
    "id, happened, server, actor, actor_name, action, target, target_name, detail, allowed";

impl Store {
    /// Logs a command, and commits its change to the entry's target along with it.
    pub async fn audit(&self, entry: &AuditEntry, change: Option<&Change>) -> Result<(), Error> {
        let mut statements = Vec::new();
        if let Some(change) = change {
            // First, because its row lock makes all changes of standing take turns.
            statements.push(sql!("UPDATE standings SET revision = revision + 1"));
            let known = "INSERT INTO players (player) VALUES ($1) ON CONFLICT (player) DO NOTHING";
            statements.extend([sql!(known, &entry.target), change.statement(entry)]);
        }
        statements.push(sql!(
            format!(
                "INSERT INTO audit ({COLUMNS}, changed)
                 VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)
                 ON CONFLICT (id) DO NOTHING"
            ),
            &entry.id,
            entry.time,
            &entry.server,
            &entry.actor,
            &entry.actor_name,
            &entry.action,
            &entry.target,
            &entry.target_name,
            &entry.detail,
            i64::from(entry.allowed),
            change.map_or("", Change::part),
        ));
        if !entry.allowed {
            statements.push(sql!(
                "DELETE FROM audit WHERE allowed = 0 AND happened <= (SELECT happened FROM audit
                 WHERE allowed = 0 ORDER BY happened DESC LIMIT 1 OFFSET $1)",
                KEPT_REFUSALS,
            ));
        }
        self.database.atomically(statements).await.map(drop)
    }

    /// The latest entries, or those before the one with this id, newest first.
    pub async fn audit_log(
        &self,
        before: Option<&str>,
        limit: u32,
    ) -> Result<Vec<AuditEntry>, Error> {
        self.database.check_cursor("audit", before).await?;
        let list = page("audit", COLUMNS, "happened", before, limit);
        let read = |mut row: Row| {
            Ok(AuditEntry {
                id: row.text()?,
                time: row.integer()?,
                server: row.text()?,
                actor: row.text()?,
                actor_name: row.text()?,
                action: row.text()?,
                target: row.text()?,
                target_name: row.text()?,
                detail: row.text()?,
                allowed: row.flag()?,
            })
        };
        self.database.all(list, read).await
    }
}
