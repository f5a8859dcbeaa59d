//! Holds one player's profile, from their arrival until it is saved and its lease is released.
//!
//! Changes are only ever made to the profile that came with the lease. If that is lost they are
//! dropped and never tried again, since they could then land on another server's newer ones.

use std::collections::BTreeMap;
use std::mem::take;
use std::sync::Arc;

use setpiece_protocol::{Access, PeerId, PlayerKey, Profile, SaveError};
use setpiece_store::{Lease, LeaseOutcome, StoreError};
use tokio::sync::Notify;
use tokio::time::{Instant, timeout_at};
use tracing::warn;

use super::mailbox::{PendingSave, ProfileMail};
use super::{StorageService, backoff, conversion, setting_bounds};

/// Attempts to take the lease before the player is given a read-only profile. Attempts continue
/// after that.
const ATTEMPTS: u32 = 3;
/// Renewals in a lease's time to live, so that it outlasts two that fail.
const RENEWALS: u32 = 3;

pub(super) struct ProfileSession {
    storage: StorageService,
    key: PlayerKey,
    peer: Option<PeerId>,
    lease: Option<Lease>,
    stored: setpiece_store::StoredProfile,
    /// Whether `stored` has been read since the player arrived, or since the lease was lost.
    is_read: bool,
    /// Whether `stored` has changes that are not committed.
    is_dirty: bool,
    /// The serials of this connection's saves among those changes.
    unanswered: Vec<u32>,
    /// Settings that went back to their defaults, of which the player has not been told.
    corrected: Vec<String>,
    statistics: BTreeMap<String, u64>,
    grants: BTreeMap<String, u64>,
    /// Whether `statistics` and `grants` are to be read again.
    totals_changed: bool,
    /// Whether the lease has been taken or renewed since the player arrived.
    is_confirmed: bool,
    /// The access that the player was last sent, if what went with it still holds.
    shown: Option<Access>,
    failures: u32,
    /// When to go to the database next.
    due: Instant,
}

impl ProfileSession {
    pub fn new(storage: StorageService, key: PlayerKey) -> Self {
        Self {
            storage,
            key,
            peer: None,
            lease: None,
            stored: setpiece_store::StoredProfile::default(),
            is_read: false,
            is_dirty: false,
            unanswered: Vec::new(),
            corrected: Vec::new(),
            statistics: BTreeMap::new(),
            grants: BTreeMap::new(),
            totals_changed: false,
            is_confirmed: false,
            shown: None,
            failures: 0,
            due: Instant::now(),
        }
    }

    pub async fn run(mut self, wake: Arc<Notify>) {
        while let Some(mail) = self.storage.0.mailbox.collect(self.key, self.lease.is_none()) {
            self.apply_mail(mail).await;
            // After a failure nothing is urgent, so that a player cannot hurry the retries.
            let is_urgent = self.failures == 0 && (self.is_dirty || self.peer.is_none());
            if is_urgent || Instant::now() >= self.due {
                self.sync_with_database().await;
            }
            self.send_profile().await;
            if self.peer.is_some() || self.failures > 0 && self.lease.is_some() {
                let _ = timeout_at(self.due, wake.notified()).await;
            }
        }
    }

    async fn apply_mail(&mut self, mail: ProfileMail) {
        if mail.peer != self.peer {
            (self.peer, self.shown, self.is_confirmed) = (mail.peer, None, false);
            (self.failures, self.due, self.totals_changed) = (0, Instant::now(), true);
            self.unanswered.clear();
            self.is_read = false;
        }
        self.totals_changed |= mail.totals_changed;
        for PendingSave { peer, serial, changes } in mail.saves {
            match self.change(changes) {
                Ok(()) if Some(peer) == self.peer => self.unanswered.push(serial),
                Ok(()) => {}
                Err(error) => self.answer(peer, vec![serial], Err(error)).await,
            }
        }
    }

    fn change(&mut self, changes: Vec<setpiece_protocol::Change>) -> Result<(), SaveError> {
        self.lease.as_ref().ok_or(SaveError::ReadOnly)?;
        conversion::profile(&self.stored).apply(&changes)?;
        setting_bounds::check(&changes)?;
        let entries: Option<Vec<_>> = changes.into_iter().map(conversion::entry).collect();
        self.stored.apply(entries.ok_or(SaveError::NotKept)?);
        self.is_dirty = true;
        Ok(())
    }

    /// Does the one thing that the profile needs of the database now.
    async fn sync_with_database(&mut self) {
        let storage = self.storage.clone();
        let store = storage.store();
        let outcome = match &mut self.lease {
            None if self.peer.is_none() => return,
            None => self.take_lease().await,
            Some(lease) if self.is_dirty => storage.attempt(store.save(lease, &self.stored)).await,
            Some(lease) if self.peer.is_none() => {
                storage.attempt(store.release(lease)).await.map(|()| self.lease = None)
            }
            Some(lease) => {
                // Each renewal also looks for purchases that other servers have granted.
                self.totals_changed = true;
                storage.attempt(store.renew(lease)).await
            }
        };
        self.failures = if outcome.is_ok() { 0 } else { self.failures.saturating_add(1) };
        match outcome {
            Ok(()) => {
                self.is_confirmed = true;
                if take(&mut self.is_dirty) {
                    storage.counters().saves.inc();
                    self.settle(Ok(())).await;
                }
            }
            Err(StoreError::Stale) if self.lease.is_some() => self.lose_lease().await,
            Err(StoreError::Unusable(_) | StoreError::Damaged(_)) if self.is_dirty => {
                // It would be refused for ever, and every later save with it. Taking the lease again brings
                // back what is stored.
                (self.lease, self.is_dirty, self.is_read) = (None, false, false);
                self.settle(Err(SaveError::Unavailable)).await;
            }
            Err(_) => {}
        }
        if self.lease.is_none() && self.failures >= ATTEMPTS && !self.is_read {
            let read = storage.attempt(store.profile(&self.key.to_string())).await;
            read.into_iter().for_each(|profile| self.adopt(profile));
        }
        let renewal = storage.0.config.lease_ttl / RENEWALS;
        self.due =
            Instant::now() + if self.failures == 0 { renewal } else { backoff(self.failures) };
    }

    /// Fails with [`StoreError::Stale`] while another server holds the lease.
    async fn take_lease(&mut self) -> Result<(), StoreError> {
        let (storage, player) = (self.storage.clone(), self.key.to_string());
        let asked = storage.store().take_lease(&player, storage.name(), storage.0.config.lease_ttl);
        let LeaseOutcome::Granted(lease, profile) = storage.attempt(asked).await? else {
            return Err(StoreError::Stale);
        };
        self.adopt(profile);
        let lease = self.lease.insert(lease);
        if !self.corrected.is_empty() {
            // If this fails, they are corrected again when the player next joins, or go with the
            // next save.
            let _ = storage.attempt(storage.store().save(lease, &self.stored)).await;
        }
        Ok(())
    }

    fn adopt(&mut self, mut profile: setpiece_store::StoredProfile) {
        self.corrected = setting_bounds::reset_out_of_bounds(&mut profile);
        (self.stored, self.shown, self.totals_changed) = (profile, None, true);
        self.is_read = true;
    }

    async fn lose_lease(&mut self) {
        warn!(player = %self.key, unsaved = self.is_dirty, "another server has taken a profile");
        self.storage.counters().leases_lost.inc();
        (self.lease, self.is_dirty, self.is_read) = (None, false, false);
        // Someone who is playing here is told at once. A new arrival gets their attempts first.
        self.failures = if self.shown.is_some() { ATTEMPTS } else { 1 };
        self.settle(Err(SaveError::ReadOnly)).await;
    }

    async fn settle(&mut self, result: Result<(), SaveError>) {
        let serials = take(&mut self.unanswered);
        if let Some(peer) = self.peer {
            self.answer(peer, serials, result).await;
        }
    }

    async fn answer(&self, peer: PeerId, serials: Vec<u32>, result: Result<(), SaveError>) {
        let answer = move |hub: &mut setpiece_hub::Hub| {
            serials.into_iter().for_each(|serial| hub.answer_save(peer, serial, result.clone()));
        };
        self.storage.server().ask(answer).await;
    }

    /// Sends the player their profile, if it is new to them or has changed other than by their own
    /// saves.
    async fn send_profile(&mut self) {
        let Some(peer) = self.peer else { return };
        let access = match self.lease {
            // In an outage the holder goes on taking saves. Afterwards the lease's stamp decides
            // whether they are stored.
            Some(_) if self.is_confirmed || self.failures > 0 => Access::Writable,
            None if self.failures >= ATTEMPTS => Access::ReadOnly,
            _ => return,
        };
        if self.totals_changed && (self.failures == 0 || self.storage.is_storage_up()) {
            self.totals_changed = self.read_totals().await.is_err();
        }
        if self.shown.replace(access) != Some(access) {
            let mut profile: Profile = conversion::profile(&self.stored);
            (profile.statistics, profile.grants) = (self.statistics.clone(), self.grants.clone());
            let corrected = take(&mut self.corrected);
            let server = self.storage.server();
            server.ask(move |hub| hub.send_profile(peer, &profile, access, corrected)).await;
        }
    }

    async fn read_totals(&mut self) -> Result<(), StoreError> {
        let (storage, player) = (&self.storage, self.key.to_string());
        let statistics = match storage.attempt(storage.store().statistics(&player)).await {
            // Damaged results must not keep a player from what they have bought.
            Err(StoreError::Damaged(_)) => BTreeMap::new(),
            read => conversion::statistics(read?),
        };
        let holdings = storage.attempt(storage.store().holdings(&player)).await?;
        let totals = (statistics, conversion::grants(holdings));
        if (&totals.0, &totals.1) != (&self.statistics, &self.grants) {
            ((self.statistics, self.grants), self.shown) = (totals, None);
        }
        Ok(())
    }
}
