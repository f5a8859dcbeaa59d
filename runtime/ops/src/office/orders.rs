//! Commands about players, from the game or from an operator, as entries of the audit log.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use setpiece_net::{Audit, Authority, Command, Level, Line, Order, PlayerKey};
use setpiece_store::{AuditEntry, Change, Player};
use tokio::time::{Instant, timeout};
use tracing::info;

use super::conversion::until;
use super::journal::Record;
use super::{Office, lock, now, standing};

/// How long an operator waits to hear that a command is stored. It is in force either way.
const COMMIT_PATIENCE: Duration = Duration::from_secs(3);

/// Of such a player's refused orders, one in this time is stored. The server's log has them all.
const REFUSAL_INTERVAL: Duration = Duration::from_secs(60);

/// What an operator does, for the audit log.
pub(crate) enum Directive {
    Order(Player, Order),
    FreeName(Player),
    /// Something done to the server or a room, and its detail.
    Other(&'static str, String),
}

impl Office {
    /// Logs a player's order. An operator's is logged by [`direct`](Self::direct).
    pub(super) fn log_order(&self, audit: Audit) {
        let Authority::Player { key, level } = audit.by else { return };
        if audit.refused.is_some() && level < Level::Moderator && !self.is_first_attempt(key) {
            return;
        }
        let target = self.0.journal.player(&audit.order.target.to_string());
        let refused = audit.refused;
        let (mut entry, change) = self.entry_for(target, &audit.order);
        entry.actor = key.to_string();
        entry.actor_name = audit.by_name.map(|name| name.to_string()).unwrap_or_default();
        entry.target_name = audit.target_name.map_or(entry.target_name, |name| name.to_string());
        if let Some(refusal) = refused {
            entry.allowed = false;
            entry.detail = format!("{} ({refusal})", entry.detail).trim_start().to_owned();
        }
        self.0.journal.add(Record::Order(entry, change.filter(|_| refused.is_none())));
    }

    /// Whether this is the first refusal in a while for someone who has no power at all.
    fn is_first_attempt(&self, key: PlayerKey) -> bool {
        let mut refused = lock(&self.0.refused);
        refused.retain(|_, when| when.elapsed() < REFUSAL_INTERVAL);
        !refused.contains_key(&key) && refused.insert(key, Instant::now()).is_none()
    }

    /// Carries out and logs what an operator asks, and says whether storage has it yet.
    pub(crate) async fn direct(&self, by: &Line, directive: Directive) -> bool {
        let (mut entry, change) = match &directive {
            Directive::Order(player, order) => self.entry_for(player.clone(), order),
            Directive::FreeName(player) => {
                (self.entry("free-name", player.clone(), String::new()), Some(Change::FreeName))
            }
            Directive::Other(action, detail) => {
                info!(action, detail, by = by.as_str(), "an operator's command");
                (self.entry(action, Player::default(), detail.clone()), None)
            }
        };
        entry.actor_name = by.to_string();
        let committed = self.0.journal.add(Record::Order(entry, change));
        if let Directive::Order(player, order) = directive {
            let level = standing(&player).level;
            self.server().ask(move |hub| hub.moderate(Authority::Operator, order, level)).await;
        }
        matches!(timeout(COMMIT_PATIENCE, committed).await, Ok(Ok(())))
    }

    /// The player that an operator means by a key or a name: first of those who are connected.
    pub(crate) async fn find(&self, who: &str) -> Result<Option<Player>, setpiece_store::Error> {
        let (key, name) = (who.trim().parse::<PlayerKey>().ok(), who.parse::<setpiece_net::Name>());
        let folded = name.as_ref().ok().map(|name| name.folded());
        let peers = self.server().ask(|hub| hub.peers()).await.unwrap_or_default();
        let here =
            peers.into_iter().find(|it| Some(it.key) == key || Some(it.name.folded()) == folded);
        if let Some(key) = key.or(here.as_ref().map(|peer| peer.key)) {
            let mut player = self.look_up(&key.to_string()).await;
            player.name = here.map_or(player.name, |peer| peer.name.to_string());
            return Ok(Some(player));
        }
        let Ok(name) = name else { return Ok(None) };
        match self.attempt(self.store().player_named(&name.folded())).await {
            Err(error) => self.0.journal.player_named(&name).map(Some).ok_or(error),
            found => found,
        }
    }

    fn entry_for(&self, target: Player, order: &Order) -> (AuditEntry, Option<Change>) {
        let reason = order.reason.to_string();
        let ban = |until, reason: &str| Some(Change::Ban { until, reason: reason.to_owned() });
        let (action, terms, change) = match order.command {
            Command::Ban(term) => ("ban", term.to_string(), ban(until(term), &reason)),
            Command::Unban => ("unban", String::new(), ban(0, "")),
            Command::Mute(term) => {
                ("mute", term.to_string(), Some(Change::Mute { until: until(term) }))
            }
            Command::Unmute => ("unmute", String::new(), Some(Change::Mute { until: 0 })),
            Command::Promote(level) => {
                ("level", level.to_string(), Some(Change::Level(level as u8)))
            }
            _ => ("kick", String::new(), None),
        };
        let joint = if terms.is_empty() || reason.is_empty() { "" } else { ": " };
        (self.entry(action, target, format!("{terms}{joint}{reason}")), change)
    }

    fn entry(&self, action: &str, target: Player, detail: String) -> AuditEntry {
        static SERIAL: AtomicU64 = AtomicU64::new(0);
        let (time, serial) = (now(), SERIAL.fetch_add(1, Ordering::Relaxed));
        AuditEntry {
            id: format!("{time}-{serial:08}-{}", self.name()),
            time,
            server: self.name().to_owned(),
            action: action.to_owned(),
            target: target.key,
            target_name: target.name,
            detail,
            allowed: true,
            ..AuditEntry::default()
        }
    }
}
