//! How each player looks, kept for a while after they leave.

use std::collections::{BTreeMap, VecDeque};

use crate::PlayerLook;
use crate::limits::MAX_DEPARTED;

/// One person, under a number that the caller never gives to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PersonId(pub u64);

/// The looks of those in a match, and of the last 24 who left it.
#[derive(Clone, Debug, Default)]
pub struct LookRegistry {
    present: BTreeMap<PersonId, PlayerLook>,
    departed: VecDeque<(PersonId, PlayerLook)>,
}

impl LookRegistry {
    /// Notes how someone looks from now on.
    pub fn arrive(&mut self, person: PersonId, look: PlayerLook) {
        self.departed.retain(|gone| gone.0 != person);
        self.present.insert(person, look);
    }

    /// Notes that someone has left. It may push out whoever left longest ago.
    pub fn depart(&mut self, person: PersonId) {
        self.departed.extend(self.present.remove_entry(&person));
        self.departed.drain(..self.departed.len().saturating_sub(MAX_DEPARTED));
    }

    /// How someone looks, unless they have been forgotten.
    pub fn get(&self, person: PersonId) -> Option<&PlayerLook> {
        let departed = || self.departed.iter().find(|gone| gone.0 == person).map(|gone| &gone.1);
        self.present.get(&person).or_else(departed)
    }
}
