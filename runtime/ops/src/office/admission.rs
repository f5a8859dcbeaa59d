//! Who may come in, and under what name. The database alone says whose a name is.

use std::convert::Infallible;
use std::time::Duration;

use setpiece_hub::NameUser;
use setpiece_protocol::limits::ADMISSION_TIMEOUT;
use setpiece_protocol::{Close, Level, Name, PeerId, PlayerKey, Standing, Tenure};
use setpiece_store::{Claim, Error};
use tokio::time::sleep;
use tracing::{info, warn};

use super::{Office, PATIENCE, standing};

// An admission asks the database three questions.
const _: () = assert!(3 * PATIENCE.as_secs() < ADMISSION_TIMEOUT.as_secs());
/// How often names that were let in unchecked are tried again.
const RECHECK_INTERVAL: Duration = Duration::from_secs(2);

/// Whether a key may use a name.
enum Verdict {
    Allowed(Tenure),
    Taken,
    /// The database has not said, or has not stored the claim.
    Unknown,
}

impl Office {
    /// With the database out of reach, this goes by the bans and levels that were last read.
    pub(super) async fn answer_knock(self, peer: PeerId, key: PlayerKey, name: Name, guest: bool) {
        self.try_to_read_standings(false).await;
        let text = key.to_string();
        let Standing { level, ban, .. } = standing(&self.standings().player(&text));
        // The hub turns the others away, and trying must neither win them a name nor cost theirs.
        let is_welcome = ban.is_none() && (level >= Level::Member || !self.0.config.members_only);
        let user = NameUser { key, name: name.clone(), guest, is_confirmed: false };
        let verdict = if is_welcome { self.check_name(&user).await } else { Verdict::Unknown };

        let standings = self.standings();
        let is_known_taken = is_welcome
            && matches!(verdict, Verdict::Unknown)
            && standings.is_anothers(&name, &text);
        // Again, since an order may have come during those waits.
        let due = standing(&standings.player(&text));
        self.in_order(move |hub| match verdict {
            Verdict::Allowed(tenure) => {
                hub.admit(peer, due);
                hub.confirm_name(key, &name, tenure);
            }
            Verdict::Unknown if !is_known_taken => hub.admit(peer, due),
            Verdict::Unknown | Verdict::Taken => hub.turn_away(peer, Close::name_taken(&name)),
        });
    }

    async fn check_name(&self, user: &NameUser) -> Verdict {
        let (key, name) = (user.key, user.name.clone());
        match self.is_owner(user).await {
            Err(_) => return Verdict::Unknown,
            Ok(Some(false)) => return Verdict::Taken,
            Ok(Some(true)) => drop(self.in_order(move |hub| hub.reserve_name(&name, key))),
            Ok(None) => {
                // A claim that the hub then refused would cost them the name that they had.
                let other = self.in_order(move |hub| hub.name_user(&name)).await.ok().flatten();
                if other.is_some_and(|other| other.key != key) {
                    return Verdict::Taken;
                }
            }
        }
        let claim = async {
            let _turn = self.claim_turn(key).await;
            self.claim(user).await
        };
        tokio::time::timeout(PATIENCE, claim)
            .await
            .ok()
            .and_then(Result::ok)
            .unwrap_or(Verdict::Unknown)
    }

    /// `None` if nobody holds the name.
    async fn is_owner(&self, user: &NameUser) -> Result<Option<bool>, Error> {
        let owner = self.promptly(self.store().player_named(&user.name.folded())).await?;
        Ok(owner.map(|owner| owner.key == user.key.to_string()))
    }

    /// One key's claims take turns, so that an old name is never stored over a newer one.
    async fn claim_turn(&self, key: PlayerKey) -> tokio::sync::MutexGuard<'_, ()> {
        self.0.claims[usize::from(key.as_bytes()[0])].lock().await
    }

    /// A guest borrows a name that no other key holds. Anyone else holds it from now on.
    async fn claim(&self, NameUser { key, name, guest, .. }: &NameUser) -> Result<Verdict, Error> {
        if *guest {
            return Ok(Verdict::Allowed(Tenure::Guest));
        }
        let (key, folded) = (key.to_string(), name.folded());
        match self.attempt(self.store().claim_name(&key, name.as_str(), &folded)).await {
            Ok(Claim::Regular) => Ok(Verdict::Allowed(Tenure::Regular)),
            Ok(Claim::Newcomer) => Ok(Verdict::Allowed(Tenure::Newcomer)),
            Ok(Claim::NoRoom) => {
                warn!(
                    player = key,
                    "there are too many new keys, so nothing is stored for this one"
                );
                Ok(Verdict::Allowed(Tenure::Guest))
            }
            Err(Error::Taken) => Ok(Verdict::Taken),
            Err(error) => Err(error),
        }
    }

    /// Settles the names that were let in while the database could not be asked or written.
    pub(super) async fn recheck_names(&self) -> Infallible {
        loop {
            sleep(RECHECK_INTERVAL).await;
            let mut is_writable = true;
            for key in self.in_order(|hub| hub.unconfirmed_names()).await.unwrap_or_default() {
                if let Err(Error::Unavailable(_)) = self.recheck(key, &mut is_writable).await {
                    break;
                }
            }
        }
    }

    /// After one claim has failed, the others are only read, so that none waits for a lock in turn.
    async fn recheck(&self, key: PlayerKey, is_writable: &mut bool) -> Result<(), Error> {
        let _turn = self.claim_turn(key).await;
        let user = self.in_order(move |hub| hub.name_of(key)).await.ok().flatten();
        let Some(user) = user.filter(|user| !user.is_confirmed) else { return Ok(()) };
        let verdict = match self.is_owner(&user).await? {
            Some(false) => Verdict::Taken,
            _ if !*is_writable && !user.guest => Verdict::Unknown,
            _ => self.claim(&user).await.unwrap_or_else(|error| {
                *is_writable = !matches!(error, Error::Unavailable(_));
                Verdict::Unknown
            }),
        };
        match verdict {
            Verdict::Allowed(tenure) => {
                self.in_order(move |hub| hub.confirm_name(key, &user.name, tenure));
            }
            Verdict::Taken => {
                info!(player = %key, name = user.name.as_str(), "removed: the name is another's");
                self.in_order(move |hub| hub.revoke_name(key, &user.name));
            }
            Verdict::Unknown => {}
        }
        Ok(())
    }
}
