//! The audit log. A player's standing changes only together with the entry that says who changed it.

use serde::{Deserialize, Serialize};

use crate::database::{Row, Statement, sql};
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
    /// Does nothing once the entry is in the log, so a repeat cannot undo a later command.
    fn statement(&self, entry: &AuditEntry) -> Statement {
        let (columns, values) = match self {
            Self::Level(level) => ("level = $3", vec![i64::from(*level).into()]),
            Self::Ban { until, reason } => {
                ("banned_until = $3, ban_reason = $4", vec![(*until).into(), reason.into()])
            }
            Self::Mute { until } => ("muted_until = $3", vec![(*until).into()]),
            Self::FreeName => ("name = '', folded = NULL", Vec::new()),
        };
        let is_new = "NOT EXISTS (SELECT 1 FROM audit WHERE id = $2)";
        let update = format!("UPDATE players SET {columns} WHERE player = $1 AND {is_new}");
        let mut update = sql!(update, &entry.target, &entry.id);
        update.parameters.extend(values);
        update
    }
}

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
                "INSERT INTO audit ({COLUMNS}) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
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
        ));
        self.database.atomically(statements).await.map(drop)
    }

    /// The latest entries from before a time, newest first.
    pub async fn audit_log(&self, before: i64, limit: u32) -> Result<Vec<AuditEntry>, Error> {
        let list = format!(
            "SELECT {COLUMNS} FROM audit WHERE happened < $1 ORDER BY happened DESC, id DESC LIMIT $2"
        );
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
        self.database.all(sql!(list, before, i64::from(limit)), read).await
    }
}
