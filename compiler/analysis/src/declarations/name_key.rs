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
        for part in self.0.as_bytes().chunks(size_of::<u64>()) {
            let word =
                part.iter().fold(0, |word, byte| word << 8 | u64::from(byte.to_ascii_lowercase()));
            state.write_u64(word);
        }
    }
}
