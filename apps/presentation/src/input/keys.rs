//! Keys and mouse buttons, by the names that a playbook's chords use.

use setpiece_playbook::Chord;

const _: () = assert!(Chord::KEYS.len() <= u128::BITS as usize);

/// A key or a mouse button.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InputKey(u8);

impl InputKey {
    /// The key with this name in [`Chord::KEYS`], in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        let at = Chord::KEYS.iter().position(|known| known.eq_ignore_ascii_case(name))?;
        Some(Self(at as u8))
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

    /// Adds every key of a chord.
    pub(crate) fn add_chord(&mut self, chord: Chord) {
        chord.codes().iter().for_each(|&code| self.set(InputKey(code), true));
    }

    /// Whether the set has this key.
    pub fn has(self, key: InputKey) -> bool {
        self.0 & 1 << key.0 != 0
    }

    /// Whether the set has every key of a chord.
    pub fn has_all(self, chord: Chord) -> bool {
        chord.codes().iter().all(|&code| self.has(InputKey(code)))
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
