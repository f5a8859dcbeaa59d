//! The audit log. A player's standing changes only together with the entry that says who changed it.

use serde::{Deserialize, Serialize};

use crate::database::{SqlRow, SqlStatement, page, sql};
use crate::{Store, StoreError};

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
    /// Whether the actor's level allowed it.
    pub allowed: bool,
}

/// What a command does to its target's standing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StandingChange {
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
    /// Bans them, unless they have a ban that ends later.
    ExtendBan {
        /// When it ends.
        until: i64,
        /// What they are told.
        reason: String,
    },
    /// Mutes them, unless they have a mute that ends later.
    ExtendMute {
        /// When it ends.
        until: i64,
    },
    /// Lets anyone take their name.
    FreeName,
}

/// Finds this entry in the log, or a later one that overrides it. An entry from the future, by a
/// wrong clock, must not hold off every order until then.
const SUPERSEDING: &str = "SELECT 1 FROM audit WHERE target = $1 AND (id = $5
    OR changed IN ($2, $3) AND (happened, id) > ($4, $5) AND happened <= {now})";

impl StandingChange {
    /// Whether `earlier` counts for nothing once this is stored.
    pub fn supersedes(&self, earlier: &Self) -> bool {
        earlier.superseded_by().contains(&self.kind())
    }

    /// Its name in the log's `changed` column.
    fn kind(&self) -> &'static str {
        match self {
            Self::Level(_) => "level",
            Self::Ban { .. } => "ban",
            Self::Mute { .. } => "mute",
            Self::ExtendBan { .. } => "ban+",
            Self::ExtendMute { .. } => "mute+",
            Self::FreeName => "name",
        }
    }

    /// The kinds of change that override this one. Two extensions give the same in either order, so
    /// neither overrides the other.
    fn superseded_by(&self) -> [&'static str; 2] {
        match self {
            Self::Level(_) => ["level"; 2],
            Self::Ban { .. } => ["ban", "ban+"],
            Self::Mute { .. } => ["mute", "mute+"],
            Self::ExtendBan { .. } => ["ban"; 2],
            Self::ExtendMute { .. } => ["mute"; 2],
            Self::FreeName => ["name"; 2],
        }
    }

    /// A statement with the five parameters of [`SUPERSEDING`].
    fn about(&self, entry: &AuditEntry, text: String) -> SqlStatement {
        let [one, other] = self.superseded_by();
        sql!(text, &entry.target, one, other, entry.time, &entry.id)
    }

    /// The statement that makes the change, which does nothing if it is superseded. After an
    /// outage, servers write what they held in any order, and the last to be given must stand.
    fn statement(&self, entry: &AuditEntry) -> SqlStatement {
        let (ban, mute) = ("banned_until = $6, ban_reason = $7", "muted_until = $6");
        let (columns, condition, values) = match self {
            Self::Level(0) => ("level = 0", "", Vec::new()),
            Self::Level(level) => ("level = $6, new_since = 0", "", vec![i64::from(*level).into()]),
            Self::Ban { until, reason } => (ban, "", vec![(*until).into(), reason.into()]),
            Self::Mute { until } => (mute, "", vec![(*until).into()]),
            Self::ExtendBan { until, reason } => {
                (ban, "AND banned_until <= $6", vec![(*until).into(), reason.into()])
            }
            Self::ExtendMute { until } => (mute, "AND muted_until <= $6", vec![(*until).into()]),
            Self::FreeName => ("name = '', folded = NULL", "", Vec::new()),
        };
        let update = format!(
            "UPDATE players SET {columns} WHERE player = $1 {condition} AND NOT EXISTS ({SUPERSEDING})"
        );
        let mut update = self.about(entry, update);
        update.parameters.extend(values);
        update
    }
}

/// Refused commands that the log keeps from players with a level, and as many from those with none.
/// Anyone can cause one, so the oldest of its kind makes room.
const KEPT_REFUSALS: i64 = 1000;

const COLUMNS: &str =
    "id, happened, server, actor, actor_name, action, target, target_name, detail, allowed";

impl Store {
    /// Logs a command, and commits its change to the entry's target along with it.
    ///
    /// With a change, it returns the [revision](Self::standing_revision) that includes it.
    pub async fn audit(
        &self,
        entry: &AuditEntry,
        change: Option<&StandingChange>,
    ) -> Result<Option<i64>, StoreError> {
        let mut statements = Vec::new();
        if let Some(change) = change {
            // This comes first, because its row lock makes all changes of standing take turns.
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
            change.map_or("", StandingChange::kind),
        ));
        if !entry.allowed {
            let has_level =
                |key| format!("EXISTS (SELECT 1 FROM players WHERE player = {key} AND level > 0)");
            let alike = format!("allowed = 0 AND ({}) = ({})", has_level("actor"), has_level("$2"));
            let trim = format!(
                "DELETE FROM audit WHERE {alike} AND happened <= (SELECT happened FROM audit
                 WHERE {alike} ORDER BY happened DESC LIMIT 1 OFFSET $1)"
            );
            statements.push(sql!(trim, KEPT_REFUSALS, &entry.actor));
        }
        statements.extend(change.map(|_| sql!("SELECT revision FROM standings")));
        self.database.atomically(statements).await?.pop().map(|mut row| row.integer()).transpose()
    }

    /// Whether [`audit`](Self::audit) would leave this change out: it is stored, or a later one is.
    pub async fn is_superseded(
        &self,
        entry: &AuditEntry,
        change: &StandingChange,
    ) -> Result<bool, StoreError> {
        let find = change.about(entry, SUPERSEDING.to_owned());
        Ok(self.database.first(find).await?.is_some())
    }

    /// The latest entries, or those before the one with this id, newest first.
    pub async fn audit_log(
        &self,
        before: Option<&str>,
        limit: u32,
    ) -> Result<Vec<AuditEntry>, StoreError> {
        self.database.check_cursor("audit", before).await?;
        let list = page("audit", COLUMNS, "happened", before, limit);
        let read = |mut row: SqlRow| {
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
