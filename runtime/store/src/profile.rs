//! A player's own entries: settings, key binds and training slots, as one JSON object.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use crate::StoreError;
use crate::settings::{Bounds, SETTINGS};

/// What a player has chosen. Entries that this release does not know are kept as they are.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct StoredProfile(BTreeMap<String, Value>);

/// This setting was given a value outside its bounds.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0} cannot have that value")]
pub struct OutOfBounds(pub String);

impl StoredProfile {
    pub(crate) fn from_json(text: &str) -> Result<Self, StoreError> {
        let damaged =
            |error| StoreError::Unusable(format!("a profile is not a JSON object: {error}"));
        serde_json::from_str(text).map_err(damaged)
    }

    pub(crate) fn to_json(&self) -> String {
        Value::from_iter(self.0.clone()).to_string()
    }

    /// Returns each setting that is outside today's bounds to its default, and names those.
    pub fn correct(&mut self) -> Vec<String> {
        self.0.extract_if(.., |key, value| is_wrong(key, value)).map(|(key, _)| key).collect()
    }

    /// Every entry, with the default for each setting that the player has not chosen.
    pub fn entries(&self) -> BTreeMap<String, Value> {
        let defaults = SETTINGS.iter().map(|(key, bounds)| ((*key).to_owned(), bounds.default()));
        defaults.chain(self.0.clone()).collect()
    }

    /// Sets each key, or removes it for `None`. After an error nothing has changed.
    pub fn apply(
        &mut self,
        changes: impl IntoIterator<Item = (String, Option<Value>)>,
    ) -> Result<(), OutOfBounds> {
        let mut changed = self.clone();
        for (key, value) in changes {
            match value {
                Some(value) if is_wrong(&key, &value) => return Err(OutOfBounds(key)),
                Some(value) => changed.0.insert(key, value),
                None => changed.0.remove(&key),
            };
        }
        *self = changed;
        Ok(())
    }
}

fn is_wrong(key: &str, value: &Value) -> bool {
    Bounds::of(key).is_some_and(|bounds| !bounds.allow(value))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn every_default_is_within_its_bounds() {
        assert!(SETTINGS.iter().all(|(_, bounds)| bounds.allow(&bounds.default())));
    }

    #[test]
    fn a_refused_set_of_changes_changes_nothing() {
        let mut profile = StoredProfile::default();
        for (key, value) in [
            ("settings.volume", json!(1.01)),
            ("settings.camera", json!("drone")),
            ("settings.show_chat", json!(1)),
        ] {
            let changes = [("binds.Shot".into(), Some(json!("F"))), (key.into(), Some(value))];
            assert_eq!(profile.apply(changes), Err(OutOfBounds(key.into())));
            assert_eq!(profile, StoredProfile::default());
        }
    }
}
