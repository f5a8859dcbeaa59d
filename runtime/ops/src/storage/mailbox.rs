//! Holds the messages for each open profile, so that the storage service never waits for a
//! profile's session.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use setpiece_protocol::{Change, PeerId, PlayerKey};
use tokio::sync::Notify;

use super::lock;

/// Saves that wait for a session. The hub allows a connection four, so this is many reconnections.
const MAX_SAVES: usize = 32;

pub(super) struct PendingSave {
    pub peer: PeerId,
    pub serial: u32,
    pub changes: Vec<Change>,
}

/// What a session has yet to see.
#[derive(Default)]
pub(super) struct ProfileMail {
    /// The player's connection now.
    pub peer: Option<PeerId>,
    pub saves: Vec<PendingSave>,
    /// Whether their statistics or purchases have changed.
    pub totals_changed: bool,
}

#[derive(Default)]
pub(super) struct Mailbox(Mutex<BTreeMap<PlayerKey, (ProfileMail, Arc<Notify>)>>);

impl Mailbox {
    /// Notes a player's new connection. If they had no mailbox, this returns the signal that wakes its
    /// session, which the caller must start. One who comes back before their last saves are stored
    /// keeps the session that has them.
    pub fn arrive(&self, key: PlayerKey, peer: PeerId) -> Option<Arc<Notify>> {
        let mut all = lock(&self.0);
        let is_new = !all.contains_key(&key);
        let (mail, wake) = all.entry(key).or_default();
        mail.peer = Some(peer);
        wake.notify_one();
        is_new.then(|| Arc::clone(wake))
    }

    pub fn depart(&self, key: PlayerKey, peer: PeerId) {
        self.deliver(key, |mail| mail.peer = mail.peer.filter(|here| *here != peer));
    }

    /// Notes that everyone has left, for a hub that has ended without saying who left.
    pub fn depart_all(&self) {
        for (mail, wake) in lock(&self.0).values_mut() {
            mail.peer = None;
            wake.notify_one();
        }
    }

    pub fn save(&self, key: PlayerKey, save: PendingSave) {
        self.deliver(key, |mail| {
            // The oldest is from a connection that has gone, and was never acknowledged.
            if mail.saves.len() == MAX_SAVES {
                mail.saves.remove(0);
            }
            mail.saves.push(save);
        });
    }

    pub fn refresh(&self, key: PlayerKey) {
        self.deliver(key, |mail| mail.totals_changed = true);
    }

    /// Takes a session's mail. A session that `is_done` writing gets `None` once its player has
    /// gone, and then ends.
    pub fn collect(&self, key: PlayerKey, is_done: bool) -> Option<ProfileMail> {
        let mut all = lock(&self.0);
        let (mail, _) = all.get_mut(&key)?;
        if is_done && mail.peer.is_none() {
            all.remove(&key);
            return None;
        }
        Some(std::mem::replace(mail, ProfileMail { peer: mail.peer, ..ProfileMail::default() }))
    }

    pub fn len(&self) -> usize {
        lock(&self.0).len()
    }

    fn deliver(&self, key: PlayerKey, write: impl FnOnce(&mut ProfileMail)) {
        if let Some((mail, wake)) = lock(&self.0).get_mut(&key) {
            write(mail);
            wake.notify_one();
        }
    }
}
