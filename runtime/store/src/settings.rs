//! The settings that this release knows, with their bounds and defaults.
//!
//! They carry no version. To change a bound, change it here: stored values outside it go back to
//! the default as each profile is loaded.

use serde_json::Value;

/// What a setting may be.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Bounds {
    Switch {
        default: bool,
    },
    Number {
        low: f64,
        high: f64,
        default: f64,
    },
    /// The first is the default.
    Choice(&'static [&'static str]),
}

pub(crate) const SETTINGS: &[(&str, Bounds)] = &[
    ("settings.assist", Bounds::Switch { default: true }),
    ("settings.camera", Bounds::Choice(&["follow", "broadcast", "overhead"])),
    ("settings.camera_distance", Bounds::Number { low: 2.0, high: 20.0, default: 7.0 }),
    ("settings.field_of_view", Bounds::Number { low: 50.0, high: 110.0, default: 70.0 }),
    ("settings.goal_replays", Bounds::Switch { default: true }),
    ("settings.invert_look", Bounds::Switch { default: false }),
    ("settings.sensitivity", Bounds::Number { low: 0.1, high: 10.0, default: 1.0 }),
    ("settings.show_chat", Bounds::Switch { default: true }),
    ("settings.show_controls", Bounds::Switch { default: true }),
    ("settings.show_names", Bounds::Switch { default: true }),
    ("settings.volume", Bounds::Number { low: 0.0, high: 1.0, default: 0.8 }),
];

impl Bounds {
    pub fn of(key: &str) -> Option<Self> {
        SETTINGS.iter().find(|(name, _)| *name == key).map(|(_, bounds)| *bounds)
    }

    pub fn default(self) -> Value {
        match self {
            Self::Switch { default } => default.into(),
            Self::Number { default, .. } => default.into(),
            Self::Choice(choices) => choices.first().copied().into(),
        }
    }

    pub fn allow(self, value: &Value) -> bool {
        match self {
            Self::Switch { .. } => value.is_boolean(),
            Self::Number { low, high, .. } => {
                value.as_f64().is_some_and(|number| (low..=high).contains(&number))
            }
            Self::Choice(choices) => value.as_str().is_some_and(|text| choices.contains(&text)),
        }
    }
}
