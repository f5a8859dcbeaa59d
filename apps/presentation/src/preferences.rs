//! What the window stores for a player: `settings.json`, and its merge with a server's profile.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use setpiece_protocol::{Change, Profile, Setting};

use crate::input::keys::chord;
use crate::settings::PlayerSettings;

/// The version of the file.
const VERSION: u32 = 1;

/// The player's name, last server, settings and key binds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Preferences {
    /// The name that was last typed.
    pub name: String,
    /// The address that was last typed.
    pub server: String,
    /// The settings.
    pub settings: PlayerSettings,
    /// The keys that are not the defaults, by [`BindAction::name`](crate::BindAction::name).
    pub binds: BTreeMap<String, String>,
    /// The file as it was read, so that a save keeps its order and the entries of later releases.
    original: Map<String, Value>,
}

/// The file as it is read. People edit it, so any part may be missing or of the wrong type.
#[derive(Default, Deserialize)]
#[serde(default)]
struct FileToRead {
    version: Lenient<f64>,
    name: Lenient<String>,
    server: Lenient<String>,
    settings: Lenient<BTreeMap<String, Lenient<StoredSetting>>>,
    binds: Lenient<Map<String, Value>>,
}

/// The file as it is written.
#[derive(Serialize)]
struct FileToWrite<'a> {
    version: u32,
    name: &'a str,
    server: &'a str,
    settings: &'a PlayerSettings,
    binds: &'a BTreeMap<String, String>,
}

/// A part of the file whose wrong type does not stop the rest from being read.
#[derive(Deserialize)]
#[serde(untagged)]
enum Lenient<T> {
    Valid(T),
    WrongType(IgnoredAny),
}

impl<T: Default> Default for Lenient<T> {
    fn default() -> Self {
        Self::Valid(T::default())
    }
}

impl<T> Lenient<T> {
    fn valid(self) -> Option<T> {
        match self {
            Self::Valid(value) => Some(value),
            Self::WrongType(_) => None,
        }
    }
}

/// A [`Setting`] as the file has it, with no tag.
#[derive(Deserialize)]
#[serde(untagged)]
enum StoredSetting {
    Flag(bool),
    Number(f64),
    Text(String),
}

impl From<StoredSetting> for Setting {
    fn from(stored: StoredSetting) -> Self {
        match stored {
            StoredSetting::Flag(flag) => Self::Flag(flag),
            StoredSetting::Number(number) => Self::Number(number),
            StoredSetting::Text(text) => Self::Text(text),
        }
    }
}

/// Why a file is not the window's settings.
#[derive(Debug, thiserror::Error)]
pub enum PreferencesError {
    /// It is not a JSON object.
    #[error("it is not a JSON object in UTF-8: {0}")]
    Damaged(#[from] serde_json::Error),
    /// A part that holds others is not an object.
    #[error("its `{0}` is not a JSON object")]
    Shape(&'static str),
    /// It has no version, or a later one.
    #[error("its `version` is not the number {VERSION}, which is what this release reads")]
    Version,
}

impl Preferences {
    /// Reads the file. Also names each setting or bind that was invalid, and so is at its default.
    pub fn from_bytes(bytes: &[u8]) -> Result<(Self, Vec<String>), PreferencesError> {
        let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
        // Given the undecoded bytes, the parser reports where the invalid UTF-8 is.
        let bytes = if is_damaged { bytes } else { text.as_bytes() };
        if bytes.trim_ascii().is_empty() {
            return Ok(Default::default());
        }
        let original: Map<String, Value> = serde_json::from_slice(bytes)?;
        let file = FileToRead::deserialize(&original)?;
        if file.version.valid() != Some(VERSION.into()) {
            return Err(PreferencesError::Version);
        }
        let mut stored = file.settings.valid().ok_or(PreferencesError::Shape("settings"))?;
        let stored_binds = file.binds.valid().ok_or(PreferencesError::Shape("binds"))?;

        let (mut settings, mut corrected) = (PlayerSettings::default(), Vec::new());
        for (name, _) in settings.entries() {
            let Some(value) = stored.remove(name) else { continue };
            if !value.valid().is_some_and(|value| settings.set(name, &value.into())) {
                corrected.push(name.to_owned());
            }
        }
        let mut binds = BTreeMap::new();
        for (name, keys) in stored_binds {
            match keys.as_str().filter(|keys| chord(keys).is_some()) {
                Some(keys) => _ = binds.insert(name, keys.to_owned()),
                None => corrected.push(name),
            }
        }
        let [name, server] = [file.name, file.server].map(|it| it.valid().unwrap_or_default());
        Ok((Self { name, server, settings, binds, original }, corrected))
    }

    /// The file's text. Unknown entries stay where they were, at the top level and under `settings`.
    pub fn to_text(&self) -> serde_json::Result<String> {
        let Self { name, server, settings, binds, original } = self;
        let known = FileToWrite { version: VERSION, name, server, settings, binds };
        let mut file = original.clone();
        for (key, value) in Map::deserialize(serde_json::to_value(known)?)? {
            match (file.get_mut(&key), value) {
                (Some(Value::Object(old)), Value::Object(new)) if key == "settings" => {
                    old.extend(new)
                }
                (_, value) => _ = file.insert(key, value),
            }
        }
        Ok(serde_json::to_string_pretty(&file)? + "\n")
    }

    /// Takes a profile's binds, and those of its settings that are not at their defaults. A new
    /// profile is all defaults, so a first visit to a server changes nothing.
    pub fn merge_profile(&mut self, profile: &Profile) {
        for (name, default) in PlayerSettings::default().entries() {
            if let Some(value) = profile.settings.get(name).filter(|&value| *value != default) {
                self.settings.set(name, value);
            }
        }
        self.binds.extend(profile.binds.clone());
    }

    /// What to save so that a profile holds these settings and keys.
    pub fn changes(&self, profile: &Profile) -> Vec<Change> {
        let entries = self.settings.entries().into_iter();
        let settings = entries.filter(|(name, value)| profile.settings.get(*name) != Some(value));
        let bound = self.binds.iter().filter(|&(name, keys)| profile.binds.get(name) != Some(keys));
        let unbound = profile.binds.keys().filter(|&name| !self.binds.contains_key(name));
        (settings.map(|(name, value)| Change::Setting(name.into(), Some(value))))
            .chain(bound.map(|(name, keys)| Change::Bind(name.clone(), Some(keys.clone()))))
            .chain(unbound.map(|name| Change::Bind(name.clone(), None)))
            .collect()
    }
}
