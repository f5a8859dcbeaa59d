//! The one path of every command about a player, from the game or from an operator: it is decided,
//! queued for the disk and the database, and put in force, all in one step.

use std::sync::atomic::Ordering;
use std::time::Duration;

use setpiece_protocol::known::KnownCommand;
use setpiece_protocol::{
    Audit, Authority, Command, Level, Line, Name, Order, PeerId, PlayerKey, Refusal,
};
use setpiece_server::log_order;
use setpiece_store::{AuditEntry, StandingChange, StoreError, StoredPlayer};
use tokio::sync::watch;
use tokio::time::{Instant, timeout};
use tracing::info;

use super::bans_and_levels::BansAndLevels;
use super::conversion::until;
use super::write_queue::RecordProgress;
use super::{StorageService, lock, now, standing};

/// How long an operator waits to hear that a command is stored. It is in force either way.
const COMMIT_TIMEOUT: Duration = Duration::from_secs(3);

/// Of the refused orders of a player below moderator, one in this time is stored. The server's log
/// has them all.
const REFUSAL_INTERVAL: Duration = Duration::from_secs(60);

/// What an operator does, for the audit log.
pub(crate) enum OperatorCommand {
    Order(StoredPlayer, Order),
    /// An order that may end a ban or a mute sooner than the one in force.
    Shorten(StoredPlayer, Order),
    FreeName(StoredPlayer),
    /// Something done to the server or a room, and its detail.
    Other(&'static str, String),
}

/// Why nothing was done.
#[derive(Debug, thiserror::Error)]
pub(crate) enum CommandError {
    #[error(
        "they have a {} {} already, which this one would cut short; to do that, ask to `shorten` it",
        .0.action(), .0.terms()
    )]
    Shorter(Command),
    #[error("too many records are waiting for the database; try again when it is back")]
    Backlog,
}

impl StorageService {
    /// Decides a player's order. The hub has seen only the standings that it was last told of.
    pub(super) fn decide_order(&self, peer: PeerId, mut audit: Audit) {
        let Authority::Player { key, .. } = audit.by else { return };
        let mut in_force = self.bans_and_levels();
        let [actor, target] =
            [key, audit.order.target].map(|key| standing(&in_force.player(&key.to_string())));
        let level = if actor.ban.is_some() { Level::Player } else { actor.level };
        audit.by = Authority::Player { key, level };
        let allowed = audit.by.may(audit.order.command, target.level).and_then(|()| {
            // A player cannot ask to shorten a term, so the longer one stays, and the answer names
            // it.
            let order = &mut audit.order;
            order.command = target.outlasting(order.command).unwrap_or(order.command);
            let entry = self.players_entry(&audit);
            let taken = self.put_in_force(&mut in_force, entry, &audit.order, false);
            taken.map_err(|_| Refusal::TooFast)
        });
        drop(in_force);
        audit.refused = allowed.as_ref().err().copied();
        log_order(&audit);
        self.note_refusal(&audit);
        let storage = self.clone();
        tokio::spawn(async move {
            let mut allowed = allowed;
            if let Ok(progress) = &mut allowed {
                // The protocol has no answer for "not stored yet", so the player is answered only
                // once the order would survive a crash.
                let _ = progress.wait_for(|it| it.is_kept).await;
            }
            storage
                .ask_hub_in_order(move |hub| hub.answer_order(peer, allowed.map(|_| audit.order)));
        });
    }

    /// Logs a player's order if it was refused.
    pub(super) fn note_refusal(&self, audit: &Audit) {
        let (Authority::Player { key, level }, Some(refusal)) = (audit.by, audit.refused) else {
            return;
        };
        if level >= Level::Moderator || self.is_first_attempt(key) {
            let mut entry = self.players_entry(audit);
            entry.allowed = false;
            entry.detail = format!("{} ({refusal})", entry.detail).trim_start().to_owned();
            self.0.write_queue.add_order(entry, None);
        }
    }

    /// Whether this is the first refusal in a while for someone below moderator.
    fn is_first_attempt(&self, key: PlayerKey) -> bool {
        let mut refused = lock(&self.0.refused);
        refused.retain(|_, when| when.elapsed() < REFUSAL_INTERVAL);
        !refused.contains_key(&key) && refused.insert(key, Instant::now()).is_none()
    }

    /// Carries out and logs what an operator asks, and says how far it has got towards storage.
    pub(crate) async fn run_operator_command(
        &self,
        by: &Line,
        operator_command: OperatorCommand,
    ) -> Result<RecordProgress, CommandError> {
        let mut progress = self.start_operator_command(by, operator_command)?;
        // The hub has done all that was queued before it answers this.
        let _ = self.ask_hub_in_order(|_| ()).await;
        let is_final = |it: &RecordProgress| it.is_stored || it.is_rejected && it.is_kept;
        let _ = timeout(COMMIT_TIMEOUT, progress.wait_for(is_final)).await;
        Ok(*progress.borrow())
    }

    fn start_operator_command(
        &self,
        by: &Line,
        operator_command: OperatorCommand,
    ) -> Result<watch::Receiver<RecordProgress>, CommandError> {
        let signed = |entry| AuditEntry { actor_name: by.to_string(), ..entry };
        let may_shorten = matches!(operator_command, OperatorCommand::Shorten(..));
        let mut in_force = self.bans_and_levels();
        match operator_command {
            OperatorCommand::Order(player, order) | OperatorCommand::Shorten(player, order) => {
                let longer = standing(&in_force.player(&player.key)).outlasting(order.command);
                if let Some(longer) = longer.filter(|_| !may_shorten) {
                    return Err(CommandError::Shorter(longer));
                }
                let entry = signed(self.order_entry(&order, player.name.clone()));
                let progress = self.put_in_force(&mut in_force, entry, &order, longer.is_some())?;
                log_order(&Audit::of_operator(order));
                Ok(progress)
            }
            OperatorCommand::FreeName(player) => {
                let entry = signed(self.entry("free-name", player.key, player.name, String::new()));
                self.queue_entry(&mut in_force, entry, Some(StandingChange::FreeName))
            }
            OperatorCommand::Other(action, detail) => {
                info!(action, detail, by = by.as_str(), "an operator's command");
                let entry = signed(self.entry(action, String::new(), String::new(), detail));
                // The command has been carried out already, so with a full queue only the server's
                // log has it.
                let unkept = || watch::channel(RecordProgress::default()).1;
                Ok(self.0.write_queue.add_order(entry, None).unwrap_or_else(unkept))
            }
        }
    }

    fn put_in_force(
        &self,
        in_force: &mut BansAndLevels,
        entry: AuditEntry,
        order: &Order,
        shortens: bool,
    ) -> Result<watch::Receiver<RecordProgress>, CommandError> {
        let reason = order.reason.to_string();
        // A ban or a mute is stored as an extension, so that a server which has not heard of a
        // longer term cannot cut it short.
        let change = match order.command.known() {
            KnownCommand::Kick => None,
            KnownCommand::Ban(term) if shortens => {
                Some(StandingChange::Ban { until: until(term), reason })
            }
            KnownCommand::Ban(term) => {
                Some(StandingChange::ExtendBan { until: until(term), reason })
            }
            KnownCommand::Unban => Some(StandingChange::Ban { until: 0, reason: String::new() }),
            KnownCommand::Mute(term) if shortens => {
                Some(StandingChange::Mute { until: until(term) })
            }
            KnownCommand::Mute(term) => Some(StandingChange::ExtendMute { until: until(term) }),
            KnownCommand::Unmute => Some(StandingChange::Mute { until: 0 }),
            KnownCommand::Promote(level) => Some(StandingChange::Level(level as u8)),
        };
        let progress = self.queue_entry(in_force, entry, change)?;
        let (order, due) = (order.clone(), standing(&in_force.player(&order.target.to_string())));
        self.ask_hub_in_order(move |hub| hub.enforce(&order, &due));
        Ok(progress)
    }

    fn queue_entry(
        &self,
        in_force: &mut BansAndLevels,
        entry: AuditEntry,
        change: Option<StandingChange>,
    ) -> Result<watch::Receiver<RecordProgress>, CommandError> {
        let progress = self.0.write_queue.add_order(entry.clone(), change.clone());
        let progress = progress.ok_or(CommandError::Backlog)?;
        change.inspect(|change| in_force.add(&entry, change));
        Ok(progress)
    }

    /// The player that an operator means by a key or a name.
    ///
    /// A name means its stored owner, and whoever is using it only if it has none. If the database
    /// cannot say, it means nobody but a connected player for whom it was confirmed.
    pub(crate) async fn find(&self, who: &str) -> Result<Option<StoredPlayer>, StoreError> {
        let key = match (who.trim().parse::<PlayerKey>(), who.parse::<Name>()) {
            (Ok(key), _) => key,
            (_, Err(_)) => return Ok(None),
            (_, Ok(name)) => {
                let owner =
                    self.attempt_with_timeout(self.store().player_named(&name.folded())).await;
                let user =
                    self.ask_hub_in_order(move |hub| hub.name_user(&name)).await.ok().flatten();
                match (owner, user) {
                    (Ok(Some(owner)), _) => return Ok(Some(self.look_up(&owner.key).await)),
                    (Ok(None), None) => return Ok(None),
                    (Ok(None), Some(user)) => user.key,
                    (Err(_), Some(user)) if user.is_confirmed => user.key,
                    (Err(StoreError::Unavailable(why)), _) => {
                        let why = format!("{why}; meanwhile give their key in place of a name");
                        return Err(StoreError::Unavailable(why));
                    }
                    (Err(error), _) => return Err(error),
                }
            }
        };
        let mut player = self.look_up(&key.to_string()).await;
        let here = self.ask_hub_in_order(move |hub| hub.name_of(key)).await.ok().flatten();
        player.name = here.map_or(player.name, |user| user.name.to_string());
        Ok(Some(player))
    }

    fn players_entry(&self, audit: &Audit) -> AuditEntry {
        let text = |name: &Option<Name>| name.as_ref().map(Name::to_string).unwrap_or_default();
        let mut entry = self.order_entry(&audit.order, text(&audit.target_name));
        if let Authority::Player { key, .. } = audit.by {
            (entry.actor, entry.actor_name) = (key.to_string(), text(&audit.by_name));
        }
        entry
    }

    fn order_entry(
        &self,
        Order { target, command, reason, .. }: &Order,
        name: String,
    ) -> AuditEntry {
        let terms = command.terms();
        let joint = if terms.is_empty() || reason.as_str().is_empty() { "" } else { ": " };
        self.entry(command.action(), target.to_string(), name, format!("{terms}{joint}{reason}"))
    }

    fn entry(
        &self,
        action: &str,
        target: String,
        target_name: String,
        detail: String,
    ) -> AuditEntry {
        // Of two orders the later by its time stands, so times must not fall when the clock is set
        // back.
        let now = now();
        let time = self.0.last_entry_time.fetch_max(now, Ordering::Relaxed).max(now);
        let serial = self.0.entries.fetch_add(1, Ordering::Relaxed);
        AuditEntry {
            id: format!("{time}-{serial:08}-{}", self.name()),
            time,
            server: self.name().to_owned(),
            action: action.to_owned(),
            target,
            target_name,
            detail,
            allowed: true,
            ..AuditEntry::default()
        }
    }
}
