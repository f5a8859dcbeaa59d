//! Writes this crate's JSON types as text.

use serde::{Serialize, Serializer};

const KEYS_ARE_TEXT: &str = "only a map whose keys are not text can fail";

/// Indented, and ending in a newline.
pub fn pretty(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect(KEYS_ARE_TEXT) + "\n"
}

/// On one line.
pub fn compact(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect(KEYS_ARE_TEXT)
}

/// An object whose keys keep the order that they are given in.
pub struct OrderedObject<'a, T>(pub Vec<(&'a str, T)>);

impl<T: Serialize> Serialize for OrderedObject<'_, T> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}
