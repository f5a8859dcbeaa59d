//! Keys and mouse buttons, by the names that a playbook's chords use.

use setpiece_playbook::Chord;

const _: () = assert!(Chord::KEYS.len() <= u128::BITS as usize);

/// A key or a mouse button.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key(u8);

impl Key {
    /// The key with this name in [`Chord::KEYS`], in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        let at = Chord::KEYS.iter().position(|known| known.eq_ignore_ascii_case(name))?;
        Some(Self(at as u8))
    }
}

/// A set of keys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Keys(u128);

impl Keys {
    /// Adds or removes a key.
    pub fn set(&mut self, key: Key, down: bool) {
        self.0 = self.0 & !(1 << key.0) | u128::from(down) << key.0;
    }

    /// Adds every key of a chord.
    pub(crate) fn take_in(&mut self, chord: Chord) {
        chord.codes().iter().for_each(|&code| self.set(Key(code), true));
    }

    /// Whether the set has this key.
    pub fn has(self, key: Key) -> bool {
        self.0 & 1 << key.0 != 0
    }

    /// Whether the set has every key of a chord.
    pub fn hold(self, chord: Chord) -> bool {
        chord.codes().iter().all(|&code| self.has(Key(code)))
    }

    /// Whether `key` is the one of these keys that completes a chord.
    pub fn complete(self, chord: Chord, key: Key) -> bool {
        chord.codes().contains(&key.0) && self.hold(chord)
    }

    /// These keys as a chord, if there are from one to three.
    pub fn chord(self) -> Option<Chord> {
        let codes = (0..Chord::KEYS.len() as u8).filter(|&code| self.has(Key(code)));
        Chord::new(&codes.collect::<Vec<_>>())
    }
}

/// Reads a chord as it displays, such as `Shift+MouseLeft`.
pub(crate) fn chord(text: &str) -> Option<Chord> {
    let codes = text.split('+').map(|name| Some(Key::named(name.trim())?.0));
    Chord::new(&codes.collect::<Option<Vec<_>>>()?)
}
