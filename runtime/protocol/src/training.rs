//! A training session as both ends see it, and its slots in a profile.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use setpiece_sim::training::{EditError, Routine, RoutineError};

use crate::limits::SLOTS;
use crate::{Change, Profile, Violation};

/// A running training session. Each one replaces the last.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Training {
    /// The pieces.
    #[serde(serialize_with = "write_routine", deserialize_with = "read_routine")]
    pub routine: Routine,
    /// How many times slower than life it runs: from 1 to [`Self::MAX_SLOWDOWN`].
    pub slowdown: u8,
    /// How many edits can be undone.
    pub undo: u8,
    /// How many edits can be made again.
    pub redo: u8,
}

impl Training {
    /// The slowest that a session runs.
    pub const MAX_SLOWDOWN: u8 = 8;

    #[doc(hidden)]
    pub fn check(&self) -> Result<(), Violation> {
        match self.slowdown {
            1..=Self::MAX_SLOWDOWN => Ok(()),
            _ => Err(Violation::Unexpected("a session's pace is out of range")),
        }
    }
}

/// One of the six places where a player keeps a routine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Slot(u8);

impl Slot {
    /// The slot with this number, from 1 to 6.
    pub fn new(number: u8) -> Option<Self> {
        (1..=SLOTS).contains(&number).then_some(Self(number))
    }

    /// Every slot, in order.
    pub fn all() -> impl Iterator<Item = Self> {
        (1..=SLOTS).map(Self)
    }

    /// The change to a profile that keeps a routine here, or with `None` empties the slot.
    pub fn change(self, routine: Option<&Routine>) -> Change {
        Change::Slot(self.to_string(), routine.map(Routine::to_bytes))
    }
}

impl std::fmt::Display for Slot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

impl Profile {
    /// The routine in a slot, unless that is empty.
    #[doc(hidden)]
    pub fn routine(&self, slot: Slot) -> Result<Option<Routine>, RoutineError> {
        self.slots.get(&slot.to_string()).map(|bytes| Routine::from_bytes(bytes)).transpose()
    }
}

fn write_routine<S: Serializer>(routine: &Routine, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_bytes(&routine.to_bytes())
}

fn read_routine<'a, D: Deserializer<'a>>(from: D) -> Result<Routine, D::Error> {
    Routine::from_bytes(<&[u8]>::deserialize(from)?).map_err(serde::de::Error::custom)
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "EditError")]
pub(crate) enum EditErrorOnWire {
    Full,
    OffThePitch,
    NoFreeSpot,
    NoSuchPiece,
    NothingToUndo,
    NothingToRedo,
}
