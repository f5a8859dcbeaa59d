//! Keys and mouse buttons, by the names that a playbook's chords use.

use setpiece_playbook::Chord;

use super::pad::PadButton;

const _: () = assert!(Chord::KEYS.len() + PadButton::ALL.len() <= u128::BITS as usize);

/// A key, a mouse button or a gamepad's button.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InputKey(u8);

impl InputKey {
    /// The key with this name in [`Chord::KEYS`], in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        let at = Chord::KEYS.iter().position(|known| known.eq_ignore_ascii_case(name))?;
        Some(Self(at as u8))
    }
}

impl From<PadButton> for InputKey {
    fn from(button: PadButton) -> Self {
        Self(Chord::KEYS.len() as u8 + button as u8)
    }
}

/// A set of keys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KeySet(u128);

impl KeySet {
    /// Adds or removes a key.
    pub fn set(&mut self, key: InputKey, down: bool) {
        self.0 = self.0 & !(1 << key.0) | u128::from(down) << key.0;
    }

    /// The keys of a chord.
    pub(crate) fn of(chord: Chord) -> Self {
        Self(chord.codes().iter().map(|code| 1 << code).sum())
    }

    /// The set of one key.
    pub(crate) fn only(key: InputKey) -> Self {
        Self(1 << key.0)
    }

    /// Adds every key of another set.
    pub(crate) fn add(&mut self, keys: Self) {
        self.0 |= keys.0;
    }

    /// Whether the set has every key of another.
    pub(crate) fn includes(self, keys: Self) -> bool {
        self.0 & keys.0 == keys.0
    }

    /// Whether the set has this key.
    pub fn has(self, key: InputKey) -> bool {
        self.0 & 1 << key.0 != 0
    }

    /// Whether the set has every key of a chord.
    pub fn has_all(self, chord: Chord) -> bool {
        self.includes(Self::of(chord))
    }

    /// Whether the set has every key of a chord, and `key` is one of them.
    pub fn is_completed_by(self, chord: Chord, key: InputKey) -> bool {
        chord.codes().contains(&key.0) && self.has_all(chord)
    }

    /// These keys as a chord, if there are from one to three.
    pub fn chord(self) -> Option<Chord> {
        let codes = (0..Chord::KEYS.len() as u8).filter(|&code| self.has(InputKey(code)));
        Chord::new(&codes.collect::<Vec<_>>())
    }
}

/// Reads a chord as it displays, such as `Shift+MouseLeft`.
pub(crate) fn chord(text: &str) -> Option<Chord> {
    let codes = text.split('+').map(|name| Some(InputKey::named(name.trim())?.0));
    Chord::new(&codes.collect::<Option<Vec<_>>>()?)
}
