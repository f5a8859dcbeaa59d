//! Who may come in, and under what name.

use std::time::Duration;

use setpiece_net::limits::ADMISSION_TIMEOUT;
use setpiece_net::{Close, Level, Name, PeerId, PlayerKey, Standing};
use setpiece_store::{Error, Player};
use tokio::time::timeout;

use super::{Office, standing};

/// How long each of an admission's two questions waits for the database.
const PATIENCE: Duration = Duration::from_secs(2);
const _: () = assert!(2 * PATIENCE.as_secs() < ADMISSION_TIMEOUT.as_secs());

impl Office {
    /// With the database out of reach, this goes by the bans and levels that were last read.
    pub(super) async fn answer_knock(self, peer: PeerId, key: PlayerKey, name: Name, guest: bool) {
        let (mut player, wanted) = (self.look_up(&key.to_string()).await, name.clone());
        let Standing { level, ban, .. } = standing(&player);
        // The hub turns the others away, and trying must neither win them a name nor cost theirs.
        let is_welcome = ban.is_none() && (level >= Level::Member || !self.0.config.members_only);
        let is_free = self.server().ask(move |hub| hub.is_name_free(key, &wanted)).await;
        if is_welcome && !(is_free == Some(true) && self.may_use(&player.key, &name, guest).await) {
            self.server().ask(move |hub| hub.turn_away(peer, Close::name_taken(&name))).await;
        } else {
            // An order may have come during those waits.
            self.0.journal.changes_to(&player.key).iter().for_each(|change| player.apply(change));
            self.server().ask(move |hub| hub.admit(peer, standing(&player))).await;
        }
    }

    /// A key's standing, with this server's orders that are still on their way to the database.
    pub(crate) async fn look_up(&self, key: &str) -> Player {
        // Taken on both sides of the read, since an order may be committed during it.
        let before = self.0.journal.changes_to(key);
        let mut player = match timeout(PATIENCE, self.attempt(self.store().player(key))).await {
            Ok(Ok(found)) => found.unwrap_or_else(|| Player::stranger(key)),
            _ => return self.0.journal.player(key),
        };
        before.iter().chain(&self.0.journal.changes_to(key)).for_each(|it| player.apply(it));
        player
    }

    /// A guest borrows a name that no other key holds. Anyone else holds it from now on.
    async fn may_use(&self, key: &str, name: &Name, guest: bool) -> bool {
        let (store, folded) = (self.store(), name.folded());
        let claim = async {
            match guest {
                true => match store.player_named(&folded).await? {
                    Some(holder) if holder.key != key => Err(Error::Taken),
                    _ => Ok(()),
                },
                false => store.claim_name(key, name.as_str(), &folded).await,
            }
        };
        match timeout(PATIENCE, self.attempt(claim)).await {
            Ok(Ok(())) => true,
            Ok(Err(Error::Taken)) => false,
            _ => self.0.journal.player_named(name).is_none_or(|holder| holder.key == key),
        }
    }
}
