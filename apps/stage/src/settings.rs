//! The player's settings and keys: as a profile holds them, and as their own machine does.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde_json::{Map, Value, json};
use setpiece_protocol::{Change, Profile, Setting};

use crate::Angle;
use crate::keys::chord;

/// The version of the file.
const VERSION: u32 = 1;

/// What the player can choose. The fields have their names in a profile.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// Where the camera stands.
    pub camera: Angle,
    /// How far back it stands, in metres.
    pub camera_distance: f64,
    /// In degrees.
    pub field_of_view: f64,
    /// How fast the camera turns.
    pub sensitivity: f64,
    /// From 0 to 1.
    pub volume: f64,
    /// Whether up tilts the camera down.
    pub invert_look: bool,
    /// Whether a press is helped to meet the ball.
    pub assist: bool,
    /// Whether a goal is shown again.
    pub goal_replays: bool,
    /// Whether chat is shown in a match.
    pub show_chat: bool,
    /// Whether the controls are.
    pub show_controls: bool,
    /// Whether names are.
    pub show_names: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            camera: Angle::Follow,
            camera_distance: 7.0,
            field_of_view: 70.0,
            sensitivity: 1.0,
            volume: 0.8,
            invert_look: false,
            assist: true,
            goal_replays: true,
            show_chat: true,
            show_controls: true,
            show_names: true,
        }
    }
}

impl Settings {
    /// Each number: its name, its label, its bounds and itself.
    pub fn numbers(&mut self) -> [(&'static str, &'static str, RangeInclusive<f64>, &mut f64); 4] {
        [
            ("camera_distance", "Camera distance (m)", 2.0..=20.0, &mut self.camera_distance),
            ("field_of_view", "Field of view", 50.0..=110.0, &mut self.field_of_view),
            ("sensitivity", "Camera turn speed", 0.1..=10.0, &mut self.sensitivity),
            ("volume", "Volume", 0.0..=1.0, &mut self.volume),
        ]
    }

    /// Each switch: its name, its label and itself.
    pub fn switches(&mut self) -> [(&'static str, &'static str, &mut bool); 6] {
        [
            ("assist", "Help my kicks meet the ball", &mut self.assist),
            ("goal_replays", "Replay goals", &mut self.goal_replays),
            ("show_controls", "Show the controls", &mut self.show_controls),
            ("show_names", "Show names", &mut self.show_names),
            ("show_chat", "Show chat", &mut self.show_chat),
            ("invert_look", "Invert the camera's tilt", &mut self.invert_look),
        ]
    }

    fn entries(&self) -> Vec<(&'static str, Setting)> {
        let mut copy = self.clone();
        let mut entries =
            vec![("camera", Setting::Text(Angle::ALL[self.camera as usize].1.into()))];
        entries.extend(copy.numbers().map(|(name, _, _, it)| (name, Setting::Number(*it))));
        entries.extend(copy.switches().map(|(name, _, it)| (name, Setting::Flag(*it))));
        entries
    }

    /// Sets one by name, and says whether it is one of these and within its bounds.
    fn set(&mut self, name: &str, value: &Setting) -> bool {
        match *value {
            Setting::Text(ref text) => {
                let angle = Angle::ALL
                    .iter()
                    .find(|it| name == "camera" && it.1.eq_ignore_ascii_case(text.trim()));
                angle.map(|it| self.camera = it.0)
            }
            Setting::Number(number) => {
                let mut numbers = self.numbers().into_iter();
                numbers.find(|it| it.0 == name && it.2.contains(&number)).map(|it| *it.3 = number)
            }
            Setting::Flag(flag) => {
                self.switches().into_iter().find(|it| it.0 == name).map(|it| *it.2 = flag)
            }
            _ => None,
        }
        .is_some()
    }
}

/// All that the window remembers.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Preferences {
    /// The name that was last typed.
    pub name: String,
    /// The address that was.
    pub server: String,
    /// The settings.
    pub settings: Settings,
    /// The keys that are not the defaults, by [`Action::name`](crate::Action::name).
    pub binds: BTreeMap<String, String>,
    /// The file as it was read, so that what a later release wrote is kept.
    read: Map<String, Value>,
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
    /// Reads the file. Also names each setting or bind that will not do, and so is at its default.
    pub fn from_bytes(bytes: &[u8]) -> Result<(Self, Vec<String>), PreferencesError> {
        let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
        // The parser then says where.
        let bytes = if is_damaged { bytes } else { text.as_bytes() };
        if bytes.trim_ascii().is_empty() {
            return Ok(Default::default());
        }
        let read: Map<String, Value> = serde_json::from_slice(bytes)?;
        if read.get("version").and_then(Value::as_f64) != Some(VERSION.into()) {
            return Err(PreferencesError::Version);
        }
        for part in ["settings", "binds"] {
            if read.get(part).is_some_and(|it| !it.is_object()) {
                return Err(PreferencesError::Shape(part));
            }
        }
        let text = |value: &Value| value.as_str().map(str::to_owned);
        let (mut settings, mut corrected) = (Settings::default(), Vec::new());
        for (name, _) in settings.entries() {
            let Some(value) = read.get("settings").and_then(|it| it.get(name)) else { continue };
            let value = (value.as_bool().map(Setting::Flag))
                .or(value.as_f64().map(Setting::Number))
                .or(text(value).map(Setting::Text));
            if !value.is_some_and(|value| settings.set(name, &value)) {
                corrected.push(name.to_owned());
            }
        }
        let binds = read.get("binds").and_then(Value::as_object).into_iter().flatten();
        let (binds, unreadable): (Vec<_>, Vec<_>) =
            binds.partition(|(_, keys)| keys.as_str().and_then(chord).is_some());
        corrected.extend(unreadable.into_iter().map(|(name, _)| name.clone()));
        let binds =
            binds.into_iter().filter_map(|(name, it)| Some((name.clone(), text(it)?))).collect();
        let [name, server] =
            ["name", "server"].map(|it| read.get(it).and_then(text).unwrap_or_default());
        Ok((Self { name, server, settings, binds, read }, corrected))
    }

    /// The file.
    pub fn to_text(&self) -> String {
        let mut file = self.read.clone();
        let mut settings =
            file.get("settings").and_then(Value::as_object).cloned().unwrap_or_default();
        settings.extend(self.settings.entries().into_iter().map(|(name, value)| {
            let value = match value {
                Setting::Flag(flag) => json!(flag),
                Setting::Number(number) => json!(number),
                Setting::Text(text) => json!(text),
                _ => Value::Null,
            };
            (name.to_owned(), value)
        }));
        let known = [
            ("version", json!(VERSION)),
            ("name", json!(self.name)),
            ("server", json!(self.server)),
            ("settings", settings.into()),
            ("binds", json!(self.binds)),
        ];
        file.extend(known.map(|(name, value)| (name.to_owned(), value)));
        format!("{:#}\n", Value::Object(file))
    }

    /// Takes every choice that a profile has made. A setting at its default is not a choice, so a
    /// first visit to a server undoes nothing.
    pub fn adopt(&mut self, profile: &Profile) {
        for (name, default) in Settings::default().entries() {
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
