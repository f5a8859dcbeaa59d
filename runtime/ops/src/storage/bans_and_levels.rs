//! The one owner of this server's bans, mutes and levels: what was last read from the database, with
//! this server's orders since then on top.
//!
//! Every admission and every order is decided from here, under one lock. What the hub is to do
//! about it is queued before the lock is let go, so the hub hears of all decisions in their order.

use std::collections::{BTreeMap, BTreeSet};
use std::convert::Infallible;
use std::sync::MutexGuard;
use std::time::Duration;

use setpiece_protocol::{Name, PlayerKey};
use setpiece_store::{AuditEntry, StandingChange, StoreError, StoredPlayer};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

use super::{QUERY_TIMEOUT, StorageService, lock, now, standing};

/// How often a server asks whether another has changed a standing.
const READ_INTERVAL: Duration = Duration::from_secs(2);
/// Changed standings that the hub is given between two ticks at once.
const KEYS_PER_JOB: usize = 32;
/// Waiting orders that one read compares with other servers' later ones. The first compares all.
const ORDERS_PER_READ: usize = 64;

/// An order of this server's that no read of the database has shown yet.
struct PendingOrder {
    entry: AuditEntry,
    change: StandingChange,
    /// The number of reads that had begun when it was committed. Any later one shows it.
    committed_after: Option<u64>,
}

/// What the database said.
struct DatabaseRead {
    number: u64,
    revision: i64,
    /// The ids of waiting orders that it has already, or has a later order in place of.
    superseded: BTreeSet<String>,
    /// `None` if the revision had not changed.
    players: Option<Vec<StoredPlayer>>,
}

#[derive(Default)]
pub(super) struct BansAndLevels {
    /// Everyone with a level, a ban or a mute, as last read.
    stored: BTreeMap<String, StoredPlayer>,
    revision: Option<i64>,
    /// By target, the oldest first.
    pending: BTreeMap<String, Vec<PendingOrder>>,
    reads_begun: u64,
    /// The number of the last read that succeeded.
    last_read: u64,
}

impl BansAndLevels {
    pub fn player(&self, key: &str) -> StoredPlayer {
        let mut player =
            self.stored.get(key).cloned().unwrap_or_else(|| StoredPlayer::unknown(key));
        self.pending.get(key).into_iter().flatten().for_each(|it| player.apply(&it.change));
        player
    }

    /// Whether a key other than this one had the name, of those with a standing.
    pub fn is_anothers(&self, name: &Name, key: &str) -> bool {
        let folded = name.folded();
        let holds = |it: &StoredPlayer| it.name.parse().is_ok_and(|it: Name| it.folded() == folded);
        self.stored.values().any(|it| it.key != key && holds(it) && holds(&self.player(&it.key)))
    }

    /// Puts an order in force.
    pub fn add(&mut self, entry: &AuditEntry, change: &StandingChange) {
        self.pending.entry(entry.target.clone()).or_default().push(PendingOrder {
            entry: entry.clone(),
            change: change.clone(),
            committed_after: None,
        });
    }

    /// Notes that the database has this order.
    pub fn settle(&mut self, entry: &AuditEntry) {
        let Some(orders) = self.pending.get_mut(&entry.target) else { return };
        let Some(at) = orders.iter().position(|it| it.entry.id == entry.id) else { return };
        let change = orders[at].change.clone();
        // Earlier orders that it supersedes count as committed too, since the database will now
        // ignore them.
        for order in &mut orders[..=at] {
            if order.entry.id == entry.id || change.supersedes(&order.change) {
                order.committed_after.get_or_insert(self.reads_begun);
            }
        }
    }

    fn unstored(&self) -> Vec<(AuditEntry, StandingChange)> {
        let most = if self.revision.is_none() { usize::MAX } else { ORDERS_PER_READ };
        let orders = self.pending.values().flatten().filter(|it| it.committed_after.is_none());
        orders.take(most).map(|it| (it.entry.clone(), it.change.clone())).collect()
    }

    /// Takes in a read, and returns whose standing it changed.
    fn adopt(
        &mut self,
        DatabaseRead { number, revision, superseded, players }: DatabaseRead,
    ) -> Vec<String> {
        let stored: Option<BTreeMap<_, _>> =
            players.map(|all| all.into_iter().map(|it| (it.key.clone(), it)).collect());
        let mut keys: BTreeSet<_> = self.pending.keys().cloned().collect();
        keys.extend(stored.iter().flat_map(|new| new.keys().chain(self.stored.keys())).cloned());
        let terms = |it: StoredPlayer| (it.level, it.banned_until, it.muted_until);
        let before: Vec<_> = keys.iter().map(|key| terms(self.player(key))).collect();

        if let Some(stored) = stored {
            self.stored = stored;
        }
        self.pending.retain(|_, orders| {
            orders.retain(|it| {
                it.committed_after.is_none_or(|after| after >= number)
                    && !superseded.contains(&it.entry.id)
            });
            !orders.is_empty()
        });
        (self.revision, self.last_read) = (Some(revision), number);
        let changed =
            keys.into_iter().zip(before).filter(|(key, was)| terms(self.player(key)) != *was);
        changed.map(|(key, _)| key).collect()
    }

    /// Everyone with a standing or an order that is not stored, and whether they have the latter.
    fn list(&self) -> Vec<(StoredPlayer, bool)> {
        let keys: BTreeSet<_> = self.stored.keys().chain(self.pending.keys()).collect();
        let listed = |key: &String| {
            let (mut player, orders) = (self.player(key), self.pending.get(key));
            if let Some(last) =
                orders.and_then(|it| it.last()).filter(|_| !self.stored.contains_key(key))
            {
                player.name.clone_from(&last.entry.target_name);
            }
            let is_pending = orders.into_iter().flatten().any(|it| it.committed_after.is_none());
            let is_marked = player.level > 0 || player.banned_until.max(player.muted_until) > now();
            (is_marked || is_pending).then_some((player, is_pending))
        };
        keys.into_iter().filter_map(listed).collect()
    }
}

impl StorageService {
    pub(super) fn bans_and_levels(&self) -> MutexGuard<'_, BansAndLevels> {
        lock(&self.0.bans_and_levels)
    }

    /// The highest revision of bans and levels that the database is known to have. It rises as soon
    /// as an order of this server's is stored, and with the next read for another server's.
    pub fn revisions(&self) -> watch::Receiver<i64> {
        self.0.revision.subscribe()
    }

    pub(super) fn publish_revision(&self, revision: i64) {
        self.0.revision.send_if_modified(|known| {
            let is_higher = revision > *known;
            *known = revision.max(*known);
            is_higher
        });
    }

    /// Takes in whatever any server had committed when this was called.
    ///
    /// `in_full` also reads what changes with no new revision, such as when each was last seen.
    pub(super) async fn read_bans_and_levels(&self, in_full: bool) -> Result<(), StoreError> {
        let begun_before = self.bans_and_levels().reads_begun;
        // One at a time, so that an older read never replaces a newer one.
        let _turn = self.0.reading.lock().await;
        let (number, known) = {
            let mut in_force = self.bans_and_levels();
            if in_force.last_read > begun_before && !in_full {
                return Ok(());
            }
            in_force.reads_begun += 1;
            (in_force.reads_begun, in_force.revision)
        };
        let revision = self.attempt(self.store().standing_revision()).await?;
        self.publish_revision(revision);
        let mut read =
            DatabaseRead { number, revision, superseded: BTreeSet::new(), players: None };
        if in_full || known != Some(revision) {
            // This is read before the players, so that they include any order that superseded one
            // of ours.
            let unstored = self.bans_and_levels().unstored();
            for (entry, change) in unstored {
                match self.attempt(self.store().is_superseded(&entry, &change)).await {
                    Ok(true) => _ = read.superseded.insert(entry.id),
                    Err(outage @ StoreError::Unavailable(_)) => return Err(outage),
                    Ok(false) | Err(_) => {}
                }
            }
            read.players = Some(self.attempt(self.store().players_with_standing(now())).await?);
        }
        let mut in_force = self.bans_and_levels();
        let changed = in_force.adopt(read);
        for keys in changed.chunks(KEYS_PER_JOB) {
            let due = |key: &String| Some((key.parse().ok()?, standing(&in_force.player(key))));
            let due: Vec<(PlayerKey, _)> = keys.iter().filter_map(due).collect();
            self.ask_hub_in_order(|hub| {
                due.into_iter().for_each(|(key, it)| hub.set_standing(key, it))
            });
        }
        Ok(())
    }

    /// As [`read_bans_and_levels`](Self::read_bans_and_levels), with a short timeout. After a
    /// failure the caller goes by the last read.
    pub(super) async fn try_to_read_bans_and_levels(&self, in_full: bool) {
        let _ = timeout(QUERY_TIMEOUT, self.read_bans_and_levels(in_full)).await;
    }

    pub(super) async fn follow_other_servers(&self) -> Infallible {
        loop {
            sleep(READ_INTERVAL).await;
            let _ = self.read_bans_and_levels(false).await;
        }
    }

    /// The standings in force on this server, each with whether an order about it is not stored yet.
    pub(crate) async fn list_bans_and_levels(&self) -> Vec<(StoredPlayer, bool)> {
        self.try_to_read_bans_and_levels(true).await;
        self.bans_and_levels().list()
    }

    /// A key's standing on this server, with its stored name if that can be read.
    pub(crate) async fn look_up(&self, key: &str) -> StoredPlayer {
        let read = self.attempt_with_timeout(self.store().player(key));
        let (stored, ()) = tokio::join!(biased; read, self.try_to_read_bans_and_levels(false));
        let player = self.bans_and_levels().player(key);
        match stored {
            Ok(Some(StoredPlayer { name, last_seen, .. })) => {
                StoredPlayer { name, last_seen, ..player }
            }
            Ok(None) | Err(_) => player,
        }
    }
}
