//! A name as the key of a map, in which it meets the same name in any letter case.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};

use crate::files::name_key;

/// Two are equal when their [`name_key`]s are, but an ASCII name is not copied to make one.
#[derive(Clone)]
pub(super) struct NameKey<'a>(Cow<'a, str>);

impl<'a> NameKey<'a> {
    pub fn new(name: &'a str) -> Self {
        Self(if name.is_ascii() { name.into() } else { name_key(name).into() })
    }
}

impl PartialEq for NameKey<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0 || self.0.eq_ignore_ascii_case(&other.0)
    }
}

impl Eq for NameKey<'_> {}

impl Hash for NameKey<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // Eight bytes at a time. The last eight may overlap those before.
        let bytes = self.0.as_bytes();
        state.write_usize(bytes.len());
        match bytes.last_chunk() {
            Some(last) => {
                let words = bytes.as_chunks().0.iter().chain([last]);
                words.for_each(|word| state.write_u64(lower_case(u64::from_le_bytes(*word))));
            }
            None => bytes.iter().for_each(|byte| state.write_u8(byte.to_ascii_lowercase())),
        }
    }
}

/// `to_ascii_lowercase` of eight bytes at once.
fn lower_case(word: u64) -> u64 {
    let each = |byte: u8| u64::from_le_bytes([byte; 8]);
    // Adding to a byte's low seven bits sets its top bit if they are at least `least`.
    let is_from = |least: u8| (word & each(0x7f)) + each(0x80 - least);
    let is_capital = is_from(b'A') & !is_from(b'Z' + 1) & !word & each(0x80);
    word | is_capital >> 2
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_capitals_are_lowered() {
        for byte in 0..=u8::MAX {
            let word = [byte, b'Z', 0xff, byte, b'@', b'[', 0, byte];
            let lowered = lower_case(u64::from_le_bytes(word)).to_le_bytes();
            assert_eq!(lowered[..], word.to_ascii_lowercase());
        }
    }
}
