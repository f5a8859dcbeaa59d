//! The keys and mouse buttons that start a move.

use std::fmt;

use crate::limits::MAX_CHORD_KEYS;

/// One to three keys held together. The order they were written in does not matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Chord {
    codes: [u8; MAX_CHORD_KEYS],
    len: u8,
}

impl Chord {
    /// Every key's name. A key's code is its position, so this list only grows at the end.
    #[rustfmt::skip]
    pub const KEYS: &'static [&'static str] = &[
        "Ctrl", "Shift", "Alt", "Space", "Tab", "Enter", "Backspace", "Up", "Down", "Left", "Right",
        "A", "B", "C", "D", "E", "F", "G", "H", "I", "J", "K", "L", "M",
        "N", "O", "P", "Q", "R", "S", "T", "U", "V", "W", "X", "Y", "Z",
        "0", "1", "2", "3", "4", "5", "6", "7", "8", "9",
        "F1", "F2", "F3", "F4", "F5", "F6", "F7", "F8", "F9", "F10", "F11", "F12",
        "MouseLeft", "MouseRight", "MouseMiddle", "MouseBack", "MouseForward",
    ];

    /// The chord of these positions in [`Self::KEYS`], unless one is unknown or repeated, or there
    /// are none or too many.
    pub fn new(keys: &[u8]) -> Option<Self> {
        let mut codes = [0; MAX_CHORD_KEYS];
        let used = codes.get_mut(..keys.len())?;
        used.copy_from_slice(keys);
        used.sort_unstable();
        let known = usize::from(*used.last()?) < Self::KEYS.len();
        (known && used.is_sorted_by(|a, b| a < b)).then_some(Self { codes, len: keys.len() as u8 })
    }

    /// The keys' positions in [`Self::KEYS`], rising.
    pub fn codes(&self) -> &[u8] {
        &self.codes[..usize::from(self.len)]
    }
}

impl fmt::Display for Chord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> =
            self.codes().iter().map(|&code| Self::KEYS[usize::from(code)]).collect();
        f.pad(&names.join("+"))
    }
}
