//! The player's settings that this release knows, with their bounds and defaults. The window and the
//! server both hold settings to this table.
//!
//! Settings carry no version. To change a bound, change it here: a stored value outside it goes back
//! to the default when it is next loaded.

use crate::Setting;

/// What a setting may be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bounds {
    /// On or off.
    Switch {
        /// What it is until the player chooses.
        default: bool,
    },
    /// A number in a range, both ends included.
    Number {
        /// The least that it may be.
        low: f64,
        /// The most that it may be.
        high: f64,
        /// What it is until the player chooses.
        default: f64,
    },
    /// One of these words. The first is the default.
    Choice(&'static [&'static str]),
}

/// Each setting, by its name in a [`Profile`](crate::Profile).
pub const SETTINGS: &[(&str, Bounds)] = &[
    ("assist", Bounds::Switch { default: true }),
    ("camera", Bounds::Choice(&["follow", "ball", "broadcast", "overhead"])),
    ("camera_distance", Bounds::Number { low: 2.0, high: 20.0, default: 7.0 }),
    ("field_of_view", Bounds::Number { low: 50.0, high: 110.0, default: 70.0 }),
    ("fullscreen", Bounds::Switch { default: false }),
    ("goal_replays", Bounds::Switch { default: true }),
    ("invert_look", Bounds::Switch { default: false }),
    ("mouse_lock", Bounds::Switch { default: false }),
    ("right_drag", Bounds::Switch { default: false }),
    ("sensitivity", Bounds::Number { low: 0.1, high: 10.0, default: 1.0 }),
    ("show_chat", Bounds::Switch { default: true }),
    ("show_controls", Bounds::Switch { default: true }),
    ("show_names", Bounds::Switch { default: true }),
    ("volume", Bounds::Number { low: 0.0, high: 1.0, default: 0.8 }),
];

impl Bounds {
    /// The bounds of the setting with this name, if this release knows it.
    pub fn of(name: &str) -> Option<Self> {
        SETTINGS.iter().find(|(known, _)| *known == name).map(|(_, bounds)| *bounds)
    }

    /// What the setting is until the player chooses.
    pub fn default_value(self) -> Setting {
        match self {
            Self::Switch { default } => Setting::Flag(default),
            Self::Number { default, .. } => Setting::Number(default),
            Self::Choice(choices) => Setting::Text(choices.first().map_or("", |it| it).to_owned()),
        }
    }

    /// Whether the setting may have this value.
    pub fn allow(self, value: &Setting) -> bool {
        match self {
            Self::Switch { .. } => matches!(value, Setting::Flag(_)),
            Self::Number { low, high, .. } => {
                matches!(value, Setting::Number(number) if (low..=high).contains(number))
            }
            Self::Choice(choices) => {
                matches!(value, Setting::Text(text) if choices.contains(&text.as_str()))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_default_is_within_its_bounds() {
        assert!(SETTINGS.iter().all(|(_, bounds)| bounds.allow(&bounds.default_value())));
    }

    #[test]
    fn a_value_of_another_type_or_past_an_end_is_refused() {
        let allows = |name, value| Bounds::of(name).unwrap().allow(&value);
        assert!(allows("volume", Setting::Number(1.0)));
        assert!(!allows("volume", Setting::Number(1.01)));
        assert!(!allows("volume", Setting::Number(f64::NAN)));
        assert!(!allows("camera", Setting::Text("drone".into())));
        assert!(!allows("show_chat", Setting::Number(1.0)));
    }
}
