//! The names in use. Storage confirms or revokes each, sometimes long after its user's admission.

use setpiece_protocol::{Close, Name, PlayerKey, Tenure};

use crate::Hub;
use crate::account::Account;

/// Someone who is connected, or whose place is held, and the name that they go by.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NameUser {
    /// Their key.
    pub key: PlayerKey,
    /// Their name.
    pub name: Name,
    /// Whether their key is a throwaway, which only borrows a name.
    pub guest: bool,
    /// Whether storage has said that no other key holds it.
    pub is_confirmed: bool,
}

impl From<&Account> for NameUser {
    fn from(Account { key, name, guest, confirmed, .. }: &Account) -> Self {
        Self { key: *key, name: name.clone(), guest: *guest, is_confirmed: confirmed.is_some() }
    }
}

impl Hub {
    /// Whoever goes by this name, or by one that reads like it.
    pub fn name_user(&self, name: &Name) -> Option<NameUser> {
        let folded = name.folded();
        self.accounts().find(|account| account.folded_name == folded).map(NameUser::from)
    }

    /// The name that this key goes by.
    pub fn name_of(&self, key: PlayerKey) -> Option<NameUser> {
        self.account(key).map(NameUser::from)
    }

    /// Those who were let in before storage had confirmed their name.
    pub fn unconfirmed_names(&self) -> Vec<PlayerKey> {
        self.accounts().filter(|it| it.confirmed.is_none()).map(|it| it.key).collect()
    }

    /// Notes that storage lets this key use this name, if it still goes by it.
    pub fn confirm_name(&mut self, key: PlayerKey, name: &Name, tenure: Tenure) {
        if let Some(account) = self.account_mut(key).filter(|account| account.name == *name) {
            account.confirmed = Some(tenure);
            let tenure = account.tenure();
            if let Some(room) = self.room_of(key) {
                self.with_room(room, |room, _| room.set_tenure(key, tenure));
            }
        }
    }

    /// Removes this key, if it still goes by this name, which storage says is another's.
    pub fn revoke_name(&mut self, key: PlayerKey, name: &Name) {
        if self.account(key).is_some_and(|account| account.name == *name) {
            self.expel_key(key, &Close::name_taken(name));
        }
    }

    /// Removes whoever goes by this name, unless they are its owner.
    pub fn reserve_name(&mut self, name: &Name, owner: PlayerKey) {
        if let Some(user) = self.name_user(name).filter(|user| user.key != owner) {
            self.revoke_name(user.key, &user.name);
        }
    }
}
