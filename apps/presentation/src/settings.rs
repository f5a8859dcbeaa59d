//! The player's settings. Their names, defaults and bounds come from [`setpiece_protocol::settings`].

use std::ops::RangeInclusive;

use serde::Serialize;
use setpiece_protocol::Setting;
use setpiece_protocol::settings::{Bounds, SETTINGS};

/// Where the camera stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(into = "&'static str")]
pub enum CameraAngle {
    /// Behind the player, facing the goal that they attack.
    Follow,
    /// Behind the player, facing the ball.
    Ball,
    /// In the stand, as on television.
    Broadcast,
    /// High above.
    Overhead,
}

impl CameraAngle {
    /// Every angle, in the order that the camera's key steps through them.
    pub const ALL: [Self; 4] = [Self::Follow, Self::Ball, Self::Broadcast, Self::Overhead];

    /// Its name in a profile, in the settings file and on screen.
    pub fn name(self) -> &'static str {
        match self {
            Self::Follow => "follow",
            Self::Ball => "ball",
            Self::Broadcast => "broadcast",
            Self::Overhead => "overhead",
        }
    }

    /// The one after this.
    #[must_use]
    pub fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()]
    }
}

impl From<CameraAngle> for &'static str {
    fn from(angle: CameraAngle) -> Self {
        angle.name()
    }
}

/// What the player can choose. Each field is named as it is in a profile and in the settings file.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PlayerSettings {
    /// Where the camera stands.
    pub camera: CameraAngle,
    /// How far back it stands, in metres.
    pub camera_distance: f64,
    /// In degrees.
    pub field_of_view: f64,
    /// How fast the camera turns.
    pub sensitivity: f64,
    /// From 0 to 1.
    pub volume: f64,
    /// Whether a press is helped to meet the ball.
    pub assist: bool,
    /// Whether a goal is shown again.
    pub goal_replays: bool,
    /// Whether the list of controls is shown in a match.
    pub show_controls: bool,
    /// Whether players' names are shown.
    pub show_names: bool,
    /// Whether chat is shown in a match.
    pub show_chat: bool,
    /// Whether up tilts the camera down.
    pub invert_look: bool,
    /// Whether the mouse turns the camera all the time, and aims through the middle of the screen.
    pub mouse_lock: bool,
    /// Whether dragging with the right button turns the camera even though a move is on it.
    pub right_drag: bool,
    /// Whether the window fills the screen.
    pub fullscreen: bool,
}

/// One field of [`PlayerSettings`], with its label on the settings screen.
enum SettingField<'a> {
    Camera(&'a mut CameraAngle),
    Number(&'static str, &'a mut f64),
    Switch(&'static str, &'a mut bool),
}

impl Default for PlayerSettings {
    fn default() -> Self {
        // Each of these is overwritten from the table. A test checks that it names every field.
        let mut settings = Self {
            camera: CameraAngle::Follow,
            camera_distance: 0.0,
            field_of_view: 0.0,
            sensitivity: 0.0,
            volume: 0.0,
            assist: false,
            goal_replays: false,
            show_controls: false,
            show_names: false,
            show_chat: false,
            invert_look: false,
            mouse_lock: false,
            right_drag: false,
            fullscreen: false,
        };
        for (name, bounds) in SETTINGS {
            settings.set(name, &bounds.default_value());
        }
        settings
    }
}

impl PlayerSettings {
    /// The camera's angle, which a locked mouse puts behind the player.
    pub(crate) fn angle(&self) -> CameraAngle {
        if self.mouse_lock { CameraAngle::Follow } else { self.camera }
    }

    /// Every field by name, in the order of the settings screen.
    fn fields(&mut self) -> impl Iterator<Item = (&'static str, SettingField<'_>)> {
        use SettingField::{Camera, Number, Switch};
        // There is no `..`, so that a new field does not compile until it is listed.
        let Self {
            camera,
            camera_distance,
            field_of_view,
            sensitivity,
            volume,
            assist,
            goal_replays,
            show_controls,
            show_names,
            show_chat,
            invert_look,
            mouse_lock,
            right_drag,
            fullscreen,
        } = self;
        [
            ("camera", Camera(camera)),
            ("camera_distance", Number("Camera distance (m)", camera_distance)),
            ("field_of_view", Number("Field of view", field_of_view)),
            ("sensitivity", Number("Camera turn speed", sensitivity)),
            ("volume", Number("Volume", volume)),
            ("assist", Switch("Help my kicks meet the ball", assist)),
            ("goal_replays", Switch("Replay goals", goal_replays)),
            ("show_controls", Switch("Show the controls", show_controls)),
            ("show_names", Switch("Show names", show_names)),
            ("show_chat", Switch("Show chat", show_chat)),
            ("invert_look", Switch("Invert the camera's tilt", invert_look)),
            ("mouse_lock", Switch("Lock the mouse: it turns the camera", mouse_lock)),
            ("right_drag", Switch("Always turn by dragging the right button", right_drag)),
            ("fullscreen", Switch("Fullscreen", fullscreen)),
        ]
        .into_iter()
    }

    /// The label, bounds and value of each number, for a slider.
    pub fn numbers(
        &mut self,
    ) -> impl Iterator<Item = (&'static str, RangeInclusive<f64>, &mut f64)> {
        self.fields().filter_map(|(name, field)| {
            let SettingField::Number(label, value) = field else { return None };
            let Bounds::Number { low, high, .. } = Bounds::of(name)? else { return None };
            Some((label, low..=high, value))
        })
    }

    /// The label and value of each switch, for a checkbox.
    pub fn switches(&mut self) -> impl Iterator<Item = (&'static str, &mut bool)> {
        self.fields().filter_map(|(_, field)| {
            let SettingField::Switch(label, value) = field else { return None };
            Some((label, value))
        })
    }

    /// Every setting by name, as a profile holds it.
    pub(crate) fn entries(&self) -> Vec<(&'static str, Setting)> {
        let value = |field: SettingField<'_>| match field {
            SettingField::Camera(angle) => Setting::Text(angle.name().to_owned()),
            SettingField::Number(_, number) => Setting::Number(*number),
            SettingField::Switch(_, flag) => Setting::Flag(*flag),
        };
        self.clone().fields().map(|(name, field)| (name, value(field))).collect()
    }

    /// Sets one by name. Returns false, and changes nothing, for an unknown name or a value that is
    /// out of bounds. The letter case of a word and the spaces around it are ignored.
    pub(crate) fn set(&mut self, name: &str, value: &Setting) -> bool {
        let value = match value {
            Setting::Text(text) => Setting::Text(text.trim().to_ascii_lowercase()),
            other => other.clone(),
        };
        if !Bounds::of(name).is_some_and(|bounds| bounds.allow(&value)) {
            return false;
        }
        let Some((_, field)) = self.fields().find(|it| it.0 == name) else { return false };
        match (field, value) {
            (SettingField::Camera(field), Setting::Text(text)) => {
                let named = CameraAngle::ALL.into_iter().find(|it| it.name() == text);
                let Some(angle) = named else { return false };
                *field = angle;
            }
            (SettingField::Number(_, field), Setting::Number(number)) => *field = number,
            (SettingField::Switch(_, field), Setting::Flag(flag)) => *field = flag,
            _ => return false,
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn the_fields_are_the_protocols_settings_with_its_defaults() {
        let table = SETTINGS.iter().map(|(name, bounds)| (*name, bounds.default_value()));
        assert_eq!(
            BTreeMap::from_iter(PlayerSettings::default().entries()),
            BTreeMap::from_iter(table),
            "a setting needs a row in runtime/protocol/src/settings.rs and a field in `PlayerSettings`"
        );
    }

    #[test]
    fn the_camera_angles_are_the_protocols_choices() {
        let Some(Bounds::Choice(choices)) = Bounds::of("camera") else { panic!("it is a choice") };
        assert_eq!(CameraAngle::ALL.map(CameraAngle::name), choices);
    }
}
