//! Finds a player by the start of their key, and a name for a key that holds none.
//!
//! No name is stored for a guest. Theirs is known from their visit, and then from the audit log.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use setpiece_protocol::limits::MAX_PEERS;
use setpiece_protocol::{Name, PlayerKey};
use setpiece_store::Error;

use super::{Office, lock, now};

/// Visits that are remembered.
const VISITS: usize = 4 * MAX_PEERS;
/// Enough stored keys to show that more than one is meant.
const CANDIDATES: u32 = 4;

/// Who has come lately, the latest first.
#[derive(Default)]
pub(super) struct Visitors(VecDeque<(PlayerKey, Name)>);

impl Visitors {
    pub fn add(&mut self, key: PlayerKey, name: Name) {
        self.0.retain(|it| it.0 != key);
        self.0.truncate(VISITS - 1);
        self.0.push_front((key, name));
    }

    fn name(&self, key: &str) -> Option<String> {
        let key: PlayerKey = key.parse().ok()?;
        self.0.iter().find(|it| it.0 == key).map(|it| it.1.to_string())
    }
}

impl Office {
    /// The known keys that start with these lower-case hexadecimal digits.
    pub(crate) async fn keys_starting(&self, digits: &str) -> Result<BTreeSet<String>, Error> {
        let stored = self.promptly(self.store().keys_starting(digits, CANDIDATES)).await?;
        let peers = self.server().ask(|hub| hub.peers()).await.unwrap_or_default();
        let visitors = lock(&self.0.visitors);
        let seen = peers.iter().map(|it| it.key).chain(visitors.0.iter().map(|it| it.0));
        let seen = seen.map(|key| key.to_string()).filter(|key| key.starts_with(digits));
        Ok(seen.chain(stored).collect())
    }

    /// The name that a key last went by, as far as that can be found.
    pub(crate) async fn known_as(&self, key: &str) -> Option<String> {
        let seen = lock(&self.0.visitors).name(key);
        if seen.is_some() || !self.is_storage_up() {
            return seen;
        }
        self.promptly(self.store().logged_name(key)).await.ok().filter(|name| !name.is_empty())
    }

    /// As [`known_as`](Self::known_as), in one read, for keys that have a standing.
    pub(crate) async fn all_known_as(&self, keys: &[&str]) -> BTreeMap<String, String> {
        let mut names = BTreeMap::new();
        if !keys.is_empty() && self.is_storage_up() {
            let logged = self.promptly(self.store().logged_names(now())).await.unwrap_or_default();
            names.extend(logged.into_iter().filter(|it| !it.1.is_empty()));
        }
        let visitors = lock(&self.0.visitors);
        names.extend(keys.iter().filter_map(|&key| Some((key.to_owned(), visitors.name(key)?))));
        names
    }
}
