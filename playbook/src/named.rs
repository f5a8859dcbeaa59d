//! Closed lists of names, and small sets of them.

use std::fmt;
use std::marker::PhantomData;
use std::num::NonZero;

/// One of a closed list of names, such as a kind or a body part.
///
/// The binary format stores positions in these lists, so they only ever grow at the end.
/// It is not for other crates to implement: a release may add methods.
pub trait Named: Copy + 'static {
    /// Every value, in stored order.
    const ALL: &'static [Self];
    /// Each value's spelling in source files.
    const NAMES: &'static [&'static str];

    /// This value's position in [`Self::ALL`].
    fn index(self) -> usize;

    /// One sentence on what this value means.
    fn about(self) -> &'static str;

    /// This value's spelling in source files.
    fn name(self) -> &'static str {
        Self::NAMES[self.index()]
    }

    /// The value spelt `name`.
    fn from_name(name: &str) -> Option<Self> {
        Self::NAMES.iter().position(|known| *known == name).map(|at| Self::ALL[at])
    }
}

/// A set of [`Named`] values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Set<T> {
    pub(crate) bits: u16,
    of: PhantomData<T>,
}

impl<T: Named> Set<T> {
    /// The set with nothing in it.
    pub const EMPTY: Self = Self::from_bits(0);

    pub(crate) const fn from_bits(bits: u16) -> Self {
        const { assert!(T::ALL.len() <= u16::BITS as usize) };
        Self { bits, of: PhantomData }
    }

    /// The set of these values.
    pub fn of(members: &[T]) -> Self {
        members.iter().fold(Self::EMPTY, |set, &member| set.with(member))
    }

    /// This set and one more value.
    #[must_use]
    pub fn with(self, member: T) -> Self {
        Self::from_bits(self.bits | 1 << member.index())
    }

    /// Everything in either set.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self::from_bits(self.bits | other.bits)
    }

    /// Whether `member` is in the set.
    pub fn contains(self, member: T) -> bool {
        self.bits & 1 << member.index() != 0
    }

    /// Whether everything in `other` is in this set.
    pub fn includes(self, other: Self) -> bool {
        self.bits & other.bits == other.bits
    }

    /// Whether the set has no members.
    pub fn is_empty(self) -> bool {
        self.bits == 0
    }

    /// The members, in stored order.
    pub fn iter(self) -> impl Iterator<Item = T> {
        let mut left = self.bits;
        std::iter::from_fn(move || {
            let lowest = NonZero::new(left)?.trailing_zeros();
            left &= left - 1;
            T::ALL.get(lowest as usize).copied()
        })
    }
}

impl<T: Named> fmt::Debug for Set<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter().map(Named::name)).finish()
    }
}
