//! Decides who may join, and under what name. Only the database says who owns a name.

use std::convert::Infallible;
use std::time::Duration;

use setpiece_hub::NameUser;
use setpiece_protocol::limits::ADMISSION_TIMEOUT;
use setpiece_protocol::{Close, Level, Name, PeerId, PlayerKey, Standing, Tenure};
use setpiece_store::{NameClaim, StoreError};
use tokio::time::sleep;
use tracing::{info, warn};

use super::{QUERY_TIMEOUT, StorageService, standing};

// An admission asks the database three questions.
const _: () = assert!(3 * QUERY_TIMEOUT.as_secs() < ADMISSION_TIMEOUT.as_secs());
/// How often names that were let in unchecked are tried again.
const RECHECK_INTERVAL: Duration = Duration::from_secs(2);

/// Whether a key may use a name.
enum NameCheck {
    Allowed(Tenure),
    Taken,
    /// The database has not said, or has not stored the claim.
    Unknown,
}

impl StorageService {
    /// Admits or refuses a connection. With the database out of reach, this goes by the bans and
    /// levels that were last read.
    pub(super) async fn decide_admission(
        self,
        peer: PeerId,
        key: PlayerKey,
        name: Name,
        guest: bool,
    ) {
        self.try_to_read_bans_and_levels(false).await;
        let text = key.to_string();
        let Standing { level, ban, .. } = standing(&self.bans_and_levels().player(&text));
        // The hub refuses banned keys and non-members. Their name is not checked, so that the
        // attempt neither claims a new name nor gives up their old one.
        let may_join = ban.is_none() && (level >= Level::Member || !self.0.config.members_only);
        let user = NameUser { key, name: name.clone(), guest, is_confirmed: false };
        let outcome = if may_join { self.check_name(&user).await } else { NameCheck::Unknown };

        let in_force = self.bans_and_levels();
        let is_known_taken =
            may_join && matches!(outcome, NameCheck::Unknown) && in_force.is_anothers(&name, &text);
        // The standing is read again, since an order may have come while the name was checked.
        let due = standing(&in_force.player(&text));
        self.ask_hub_in_order(move |hub| match outcome {
            NameCheck::Allowed(tenure) => {
                hub.admit(peer, due);
                hub.confirm_name(key, &name, tenure);
            }
            NameCheck::Unknown if !is_known_taken => hub.admit(peer, due),
            NameCheck::Unknown | NameCheck::Taken => {
                hub.refuse_admission(peer, Close::name_taken(&name))
            }
        });
    }

    async fn check_name(&self, user: &NameUser) -> NameCheck {
        let (key, name) = (user.key, user.name.clone());
        match self.is_owner(user).await {
            Err(_) => return NameCheck::Unknown,
            Ok(Some(false)) => return NameCheck::Taken,
            Ok(Some(true)) => drop(self.ask_hub_in_order(move |hub| hub.reserve_name(&name, key))),
            Ok(None) => {
                // A claim that the hub then refused would cost them the name that they had.
                let other =
                    self.ask_hub_in_order(move |hub| hub.name_user(&name)).await.ok().flatten();
                if other.is_some_and(|other| other.key != key) {
                    return NameCheck::Taken;
                }
            }
        }
        let claim = async {
            let _turn = self.claim_turn(key).await;
            self.claim(user).await
        };
        tokio::time::timeout(QUERY_TIMEOUT, claim)
            .await
            .ok()
            .and_then(Result::ok)
            .unwrap_or(NameCheck::Unknown)
    }

    /// Whether this key holds the name, or `None` if no key does.
    async fn is_owner(&self, user: &NameUser) -> Result<Option<bool>, StoreError> {
        let owner =
            self.attempt_with_timeout(self.store().player_named(&user.name.folded())).await?;
        Ok(owner.map(|owner| owner.key == user.key.to_string()))
    }

    /// One key's claims take turns, so that an old name is never stored over a newer one.
    async fn claim_turn(&self, key: PlayerKey) -> tokio::sync::MutexGuard<'_, ()> {
        self.0.claims[usize::from(key.as_bytes()[0])].lock().await
    }

    /// Stores a name as this key's. A guest may use a name that no key holds, and it is not stored.
    async fn claim(
        &self,
        NameUser { key, name, guest, .. }: &NameUser,
    ) -> Result<NameCheck, StoreError> {
        if *guest {
            return Ok(NameCheck::Allowed(Tenure::Guest));
        }
        let (key, folded) = (key.to_string(), name.folded());
        match self.attempt(self.store().claim_name(&key, name.as_str(), &folded)).await {
            Ok(NameClaim::Regular) => Ok(NameCheck::Allowed(Tenure::Regular)),
            Ok(NameClaim::Newcomer) => Ok(NameCheck::Allowed(Tenure::Newcomer)),
            Ok(NameClaim::NoRoom) => {
                warn!(
                    player = key,
                    "there are too many new keys, so nothing is stored for this one"
                );
                Ok(NameCheck::Allowed(Tenure::Guest))
            }
            Err(StoreError::Taken) => Ok(NameCheck::Taken),
            Err(error) => Err(error),
        }
    }

    /// Checks again the names that were let in while the database could not be asked or written.
    pub(super) async fn recheck_names(&self) -> Infallible {
        loop {
            sleep(RECHECK_INTERVAL).await;
            let mut is_writable = true;
            for key in
                self.ask_hub_in_order(|hub| hub.unconfirmed_names()).await.unwrap_or_default()
            {
                if let Err(StoreError::Unavailable(_)) = self.recheck(key, &mut is_writable).await {
                    break;
                }
            }
        }
    }

    /// After one claim has failed, the others are only read, so that none waits for a lock in turn.
    async fn recheck(&self, key: PlayerKey, is_writable: &mut bool) -> Result<(), StoreError> {
        let _turn = self.claim_turn(key).await;
        let user = self.ask_hub_in_order(move |hub| hub.name_of(key)).await.ok().flatten();
        let Some(user) = user.filter(|user| !user.is_confirmed) else { return Ok(()) };
        let outcome = match self.is_owner(&user).await? {
            Some(false) => NameCheck::Taken,
            _ if !*is_writable && !user.guest => NameCheck::Unknown,
            _ => self.claim(&user).await.unwrap_or_else(|error| {
                *is_writable = !matches!(error, StoreError::Unavailable(_));
                NameCheck::Unknown
            }),
        };
        match outcome {
            NameCheck::Allowed(tenure) => {
                self.ask_hub_in_order(move |hub| hub.confirm_name(key, &user.name, tenure));
            }
            NameCheck::Taken => {
                info!(player = %key, name = user.name.as_str(), "removed: the name is another's");
                self.ask_hub_in_order(move |hub| hub.revoke_name(key, &user.name));
            }
            NameCheck::Unknown => {}
        }
        Ok(())
    }
}
