//! What a server keeps for a player, and the changes that the player can make to it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use setpiece_playbook::Printable;

use crate::guard::Unchecked;
use crate::limits::{MAX_CHANGES, MAX_PROFILE_BYTES, MAX_PROFILE_TEXT_CHARS};

/// A player's settings, key binds, training slots, statistics and purchases.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Profile {
    /// By name.
    pub settings: BTreeMap<String, Setting>,
    /// The keys that the player has chosen, by action or move.
    pub binds: BTreeMap<String, String>,
    /// Saved training routines, by name.
    pub slots: BTreeMap<String, Vec<u8>>,
    /// Counted by the server alone.
    pub statistics: BTreeMap<String, u64>,
    /// How many of each item have been bought. Only a receipt changes it.
    pub grants: BTreeMap<String, u64>,
}

/// The value of a setting.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Setting {
    /// On or off.
    Flag(bool),
    /// A finite number.
    Number(f64),
    /// One line of up to 256 characters.
    Text(String),
}

/// One entry to write, or with `None` to remove. Whatever a save does not name is left alone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Change {
    /// To [`Profile::settings`].
    Setting(String, Option<Setting>),
    /// To [`Profile::binds`].
    Bind(String, Option<String>),
    /// To [`Profile::slots`].
    Slot(String, Option<Vec<u8>>),
}

/// Whether this server can save a profile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Access {
    /// It can.
    Writable,
    /// Another server holds it, or storage is down. The server keeps trying, and says when it can.
    ReadOnly,
}

/// Why none of a save was written.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    /// See [`Access::ReadOnly`].
    #[error("your profile is read-only for now, as it is open on another server or out of reach")]
    ReadOnly,
    /// The profile would be past its limit.
    #[error("a profile holds at most {} KiB; delete a training slot", MAX_PROFILE_BYTES / 1024)]
    TooLarge,
    /// Earlier saves are waiting, or there have been too many.
    #[error("you are saving too often; try again in a moment")]
    Busy,
    /// This entry's name or value is not allowed.
    #[error("\"{}\" cannot have that value", Printable(.0))]
    OutOfBounds(String),
    /// The profile has not been loaded, or the save could not be committed.
    #[error("the server cannot reach your profile just now; try again later")]
    Unavailable,
    /// The server has no storage, or the player is a guest.
    #[error("this server keeps no profile for you")]
    NotKept,
}

impl Profile {
    /// Makes all of these changes, or none.
    #[doc(hidden)]
    pub fn apply(&mut self, changes: &[Change]) -> Result<(), SaveError> {
        check(changes)?;
        let mut changed = self.clone();
        changed.write(changes);
        // One that is over the limit already can still be made smaller.
        if wire_size(&changed) > MAX_PROFILE_BYTES.max(wire_size(self)) {
            return Err(SaveError::TooLarge);
        }
        *self = changed;
        Ok(())
    }

    #[doc(hidden)]
    pub fn write(&mut self, changes: &[Change]) {
        fn set<T>(entries: &mut BTreeMap<String, T>, name: String, value: Option<T>) {
            match value {
                Some(value) => entries.insert(name, value),
                None => entries.remove(&name),
            };
        }
        for change in changes.iter().cloned() {
            match change {
                Change::Setting(name, value) => set(&mut self.settings, name, value),
                Change::Bind(name, value) => set(&mut self.binds, name, value),
                Change::Slot(name, value) => set(&mut self.slots, name, value),
            }
        }
    }
}

/// Fails for changes that no profile could take.
pub fn check(changes: &[Change]) -> Result<(), SaveError> {
    let is_text = |text: &str| Unchecked::from(text).text(MAX_PROFILE_TEXT_CHARS).is_ok();
    for change in changes {
        let (name, is_sound) = match change {
            Change::Setting(name, Some(Setting::Number(number))) => {
                (name, Unchecked::from(*number).number(f64::MIN..=f64::MAX).is_ok())
            }
            Change::Setting(name, Some(Setting::Text(text))) | Change::Bind(name, Some(text)) => {
                (name, is_text(text))
            }
            Change::Setting(name, _) | Change::Bind(name, _) | Change::Slot(name, _) => {
                (name, true)
            }
        };
        if !is_sound || name.is_empty() || !is_text(name) {
            let name = name.chars().take(MAX_PROFILE_TEXT_CHARS).collect();
            return Err(SaveError::OutOfBounds(name));
        }
    }
    let fits = changes.len() <= MAX_CHANGES && wire_size(changes) <= MAX_PROFILE_BYTES;
    if fits { Ok(()) } else { Err(SaveError::TooLarge) }
}

/// The bytes that a value takes in a message.
pub fn wire_size(value: &(impl Serialize + ?Sized)) -> usize {
    let counter = postcard::ser_flavors::Size::default();
    postcard::serialize_with_flavor(value, counter).unwrap_or(usize::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_save_is_whole_or_nothing_and_leaves_other_entries_alone() {
        let number = |name: &str, value| Change::Setting(name.into(), Some(Setting::Number(value)));
        let slot = |name: &str| Change::Slot(name.into(), Some(vec![0; 30_000]));
        let mut profile = Profile::default();
        profile.apply(&[number("from the future", 1.0), slot("corners")]).unwrap();
        let before = profile.clone();
        for (bad, error) in [
            (number("fov", f64::NAN), SaveError::OutOfBounds("fov".into())),
            (Change::Bind("a\nb".into(), None), SaveError::OutOfBounds("a\nb".into())),
            (slot("penalties"), SaveError::TooLarge),
        ] {
            assert_eq!(profile.apply(&[number("volume", 0.5), bad]), Err(error));
            assert_eq!(profile, before);
        }
        profile.apply(&[Change::Slot("corners".into(), None), slot("penalties")]).unwrap();
        assert_eq!(profile.settings, before.settings);
        assert!(profile.slots.keys().eq(["penalties"]));
    }
}
