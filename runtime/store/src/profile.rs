//! A player's own entries: settings, key binds and training slots, as one JSON object.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use crate::StoreError;

/// What a player has chosen. The store gives the entries no meaning, and keeps them as they are.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct StoredProfile(BTreeMap<String, Value>);

impl StoredProfile {
    pub(crate) fn from_json(text: &str) -> Result<Self, StoreError> {
        let damaged =
            |error| StoreError::Unusable(format!("a profile is not a JSON object: {error}"));
        serde_json::from_str(text).map_err(damaged)
    }

    pub(crate) fn to_json(&self) -> String {
        Value::from_iter(self.0.clone()).to_string()
    }

    /// Every entry, by its key.
    pub fn entries(&self) -> &BTreeMap<String, Value> {
        &self.0
    }

    /// Sets each key, or removes it for `None`.
    pub fn apply(&mut self, changes: impl IntoIterator<Item = (String, Option<Value>)>) {
        for (key, value) in changes {
            match value {
                Some(value) => self.0.insert(key, value),
                None => self.0.remove(&key),
            };
        }
    }
}
