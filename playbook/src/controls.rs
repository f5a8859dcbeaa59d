//! The game's own controls and their default keys, which a move's `input` should leave alone.

use crate::Chord;

/// How a control reads its key.
#[derive(Clone, Copy, PartialEq, Eq)]
enum KeyUse {
    /// It acts once, as the key goes down.
    Press,
    /// It acts for as long as the key is down, so a chord can use the key as a modifier.
    Hold,
}

macro_rules! controls {
    ($($control:ident = $key:literal, $key_use:ident, $label:literal;)+) => {
        /// Something that a key does with any playbook.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum GameControl { $(#[doc = $label] $control,)+ }

        impl GameControl {
            /// Every control, in the order that they are listed for the player.
            pub const ALL: &[Self] = &[$(Self::$control,)+];

            /// What the player is told.
            pub fn label(self) -> &'static str {
                match self { $(Self::$control => $label,)+ }
            }

            /// Its name in a profile.
            pub fn name(self) -> &'static str {
                match self { $(Self::$control => stringify!($control),)+ }
            }

            /// The name of its key, unless the player has chosen another.
            pub fn default_key(self) -> &'static str {
                match self { $(Self::$control => $key,)+ }
            }

            fn key_use(self) -> KeyUse {
                match self { $(Self::$control => KeyUse::$key_use,)+ }
            }
        }
    };
}

controls! {
    Forward = "W", Hold, "Run forward";
    Left = "A", Hold, "Run left";
    Back = "S", Hold, "Run back";
    Right = "D", Hold, "Run right";
    Sprint = "Shift", Hold, "Sprint";
    Jump = "Space", Hold, "Jump";
    Cancel = "Ctrl", Hold, "Cancel a wind-up";
    SwapFoot = "L", Press, "Swap foot";
    Click = "I", Press, "Click, with no mouse";
    RightClick = "O", Press, "Right click, with no mouse";
    MiddleClick = "U", Press, "Middle click, with no mouse";
    Celebrate = "J", Press, "Celebrate";
    Marker = "M", Press, "Mark a spot";
    Chat = "Enter", Press, "Chat";
    Statistics = "Tab", Press, "Statistics";
    Uphold = "Y", Press, "Agree with a call";
    Overturn = "N", Press, "Dispute a call";
    Clips = "P", Press, "Replays";
    Camera = "K", Press, "Change camera";
    Look = "Alt", Hold, "Turn camera with the mouse";
    MouseLock = "F2", Press, "Lock the mouse";
    TurnLeft = "Left", Hold, "Turn camera left";
    TurnRight = "Right", Hold, "Turn camera right";
    TiltUp = "Up", Hold, "Tilt camera up";
    TiltDown = "Down", Hold, "Tilt camera down";
    Help = "H", Press, "Show or hide the controls";
    Fullscreen = "F11", Press, "Fullscreen";
    Overlays = "F3", Press, "Hitboxes and timeline";
    Editor = "Tab", Press, "Training: edit";
    SlowMotion = "F4", Press, "Training: slow motion";
    FetchBall = "F5", Press, "Training: fetch the ball";
}

/// What one key does by default, besides any move that is on it.
#[derive(Clone, Copy)]
struct DefaultUse {
    label: &'static str,
    key_use: KeyUse,
}

static DEFAULT_USES: std::sync::LazyLock<Vec<Option<DefaultUse>>> =
    std::sync::LazyLock::new(|| {
        let of_key = |&key: &&str| {
            let control = GameControl::ALL.iter().find(|it| it.default_key() == key);
            let equips = matches!(key.parse::<u8>(), Ok(1..));
            (control.map(|it| DefaultUse { label: it.label(), key_use: it.key_use() }))
                .or(equips
                    .then_some(DefaultUse { label: "Equip a moveset", key_use: KeyUse::Press }))
        };
        Chord::KEYS.iter().map(of_key).collect()
    });

/// A key of this chord that sets off a default control as well, with that control's label.
///
/// A key that is held, such as Shift, does no harm in a chord that has a key of its own.
pub fn taken_key(chord: Chord) -> Option<(&'static str, &'static str)> {
    let keys = || chord.codes().iter().map(|&code| usize::from(code));
    let has_own_key = keys().any(|key| DEFAULT_USES[key].is_none());
    let uses = keys().filter_map(|key| Some((Chord::KEYS[key], DEFAULT_USES[key]?)));
    let taken = uses.filter(|it| it.1.key_use == KeyUse::Press || !has_own_key);
    taken.max_by_key(|it| it.1.key_use == KeyUse::Press).map(|(key, it)| (key, it.label))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn taken(keys: &[&str]) -> Option<&'static str> {
        let code = |key| Chord::KEYS.iter().position(|it| it == key).unwrap() as u8;
        taken_key(Chord::new(&keys.iter().map(code).collect::<Vec<_>>()).unwrap()).map(|it| it.0)
    }

    #[test]
    fn a_chord_is_taken_by_a_key_that_acts_when_pressed_or_by_held_keys_alone() {
        for free in
            [&["E"][..], &["0"], &["Ctrl", "Q"], &["Space", "MouseLeft"], &["W", "Alt", "C"]]
        {
            assert_eq!(taken(free), None, "{free:?}");
        }
        assert_eq!(taken(&["Shift", "K"]), Some("K"));
        assert_eq!(taken(&["E", "3"]), Some("3"));
        assert_eq!(taken(&["Space"]), Some("Space"));
        assert_eq!(taken(&["Shift", "W"]), Some("W"));
    }

    #[test]
    fn every_default_is_a_key() {
        GameControl::ALL.iter().for_each(|it| assert!(taken(&[it.default_key()]).is_some()));
    }
}
