//! A pigeonhole for each open profile, so that the office never waits for its keeper.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use setpiece_protocol::{Change, PeerId, PlayerKey};
use tokio::sync::Notify;

use super::lock;

/// Saves that wait for a keeper. The hub allows a connection four, so this is many reconnections.
const MAX_SAVES: usize = 32;

pub(super) struct Save {
    pub peer: PeerId,
    pub serial: u32,
    pub changes: Vec<Change>,
}

/// What a keeper has yet to see.
#[derive(Default)]
pub(super) struct Mail {
    /// The player's connection now.
    pub peer: Option<PeerId>,
    pub saves: Vec<Save>,
    /// Whether their statistics or purchases have changed.
    pub has_news: bool,
}

#[derive(Default)]
pub(super) struct Post(Mutex<BTreeMap<PlayerKey, (Mail, Arc<Notify>)>>);

impl Post {
    /// Notes a player's new connection. If they had no mailbox, this returns the signal that wakes its
    /// session, which the caller must start. One who comes back before their last saves are stored
    /// keeps the session that has them.
    pub fn arrive(&self, key: PlayerKey, peer: PeerId) -> Option<Arc<Notify>> {
        let mut all = lock(&self.0);
        let is_new = !all.contains_key(&key);
        let (mail, bell) = all.entry(key).or_default();
        mail.peer = Some(peer);
        bell.notify_one();
        is_new.then(|| Arc::clone(bell))
    }

    pub fn depart(&self, key: PlayerKey, peer: PeerId) {
        self.deliver(key, |mail| mail.peer = mail.peer.filter(|here| *here != peer));
    }

    /// For a hub that has ended without saying who left.
    pub fn depart_all(&self) {
        for (mail, bell) in lock(&self.0).values_mut() {
            mail.peer = None;
            bell.notify_one();
        }
    }

    pub fn save(&self, key: PlayerKey, save: Save) {
        self.deliver(key, |mail| {
            // The oldest is from a connection that has gone, and was never acknowledged.
            if mail.saves.len() == MAX_SAVES {
                mail.saves.remove(0);
            }
            mail.saves.push(save);
        });
    }

    pub fn refresh(&self, key: PlayerKey) {
        self.deliver(key, |mail| mail.has_news = true);
    }

    /// A keeper's mail. One that has nothing left to write gets `None` once its player has gone.
    pub fn collect(&self, key: PlayerKey, is_done: bool) -> Option<Mail> {
        let mut all = lock(&self.0);
        let (mail, _) = all.get_mut(&key)?;
        if is_done && mail.peer.is_none() {
            all.remove(&key);
            return None;
        }
        Some(std::mem::replace(mail, Mail { peer: mail.peer, ..Mail::default() }))
    }

    pub fn len(&self) -> usize {
        lock(&self.0).len()
    }

    fn deliver(&self, key: PlayerKey, write: impl FnOnce(&mut Mail)) {
        if let Some((mail, bell)) = lock(&self.0).get_mut(&key) {
            write(mail);
            bell.notify_one();
        }
    }
}
