//! Finds a player by the start of their key, and a name for a key that holds none.
//!
//! No name is stored for a guest. Theirs is known from their connection, and then from the audit
//! log.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use setpiece_protocol::limits::MAX_PEERS;
use setpiece_protocol::{Name, PlayerKey};
use setpiece_store::StoreError;

use super::{StorageService, lock, now};

/// Players that are remembered.
const MAX_RECENT_PLAYERS: usize = 4 * MAX_PEERS;
/// Enough stored keys to show that more than one is meant.
const CANDIDATES: u32 = 4;

/// Who has joined lately, the latest first.
#[derive(Default)]
pub(super) struct RecentPlayers(VecDeque<(PlayerKey, Name)>);

impl RecentPlayers {
    pub fn add(&mut self, key: PlayerKey, name: Name) {
        self.0.retain(|it| it.0 != key);
        self.0.truncate(MAX_RECENT_PLAYERS - 1);
        self.0.push_front((key, name));
    }

    fn name(&self, key: &str) -> Option<String> {
        let key: PlayerKey = key.parse().ok()?;
        self.0.iter().find(|it| it.0 == key).map(|it| it.1.to_string())
    }
}

impl StorageService {
    /// The known keys that start with these lower-case hexadecimal digits.
    pub(crate) async fn keys_starting(&self, digits: &str) -> Result<BTreeSet<String>, StoreError> {
        let stored =
            self.attempt_with_timeout(self.store().keys_starting(digits, CANDIDATES)).await?;
        let peers = self.server().ask(|hub| hub.peers()).await.unwrap_or_default();
        let recent_players = lock(&self.0.recent_players);
        let seen = peers.iter().map(|it| it.key).chain(recent_players.0.iter().map(|it| it.0));
        let seen = seen.map(|key| key.to_string()).filter(|key| key.starts_with(digits));
        Ok(seen.chain(stored).collect())
    }

    /// The name that a key last went by, as far as that can be found.
    pub(crate) async fn known_as(&self, key: &str) -> Option<String> {
        let seen = lock(&self.0.recent_players).name(key);
        if seen.is_some() || !self.is_storage_up() {
            return seen;
        }
        self.attempt_with_timeout(self.store().logged_name(key))
            .await
            .ok()
            .filter(|name| !name.is_empty())
    }

    /// As [`known_as`](Self::known_as), in one read, for keys that have a standing.
    pub(crate) async fn all_known_as(&self, keys: &[&str]) -> BTreeMap<String, String> {
        let mut names = BTreeMap::new();
        if !keys.is_empty() && self.is_storage_up() {
            let logged = self
                .attempt_with_timeout(self.store().logged_names(now()))
                .await
                .unwrap_or_default();
            names.extend(logged.into_iter().filter(|it| !it.1.is_empty()));
        }
        let recent_players = lock(&self.0.recent_players);
        names.extend(
            keys.iter().filter_map(|&key| Some((key.to_owned(), recent_players.name(key)?))),
        );
        names
    }
}
