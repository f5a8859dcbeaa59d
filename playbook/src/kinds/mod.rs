//! The 18 kinds of move, and the keys that belong to each.

mod control;
mod defending;
mod forms;
mod keeping;
mod passing;
mod striking;

pub use control::{Feint, Flick, Knock, Skill, SkillStep, SkillTouch, Trap};
pub use defending::{Block, Slide, Tackle};
pub use keeping::{Catch, Dive, DiveHeight, DiveSide};
pub use passing::{Lob, Pass, Throw};
pub use striking::{Acrobatic, Curl, Header, Shot, Volley};

use crate::settings::Table;
use crate::{Condition, Part, Set};

macro_rules! kinds {
    ($(#[doc = $doc:literal] $kind:ident = $text:literal,)+) => {
        names! {
            /// What sort of move this is. The kind chooses the runner.
            pub enum Kind, known as KnownKind { $(#[doc = $doc] $kind = $text,)+ }
        }

        /// A move's kind, with the values that only that kind has.
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub enum Action { $(#[doc = $doc] $kind($kind),)+ }

        #[doc(hidden)]
        #[derive(Clone, Copy, Debug)]
        pub enum KnownAction<'a> { $($kind(&'a $kind),)+ }

        impl Kind {
            /// This kind with its default values.
            pub fn action(self) -> Action {
                match self { $(Self::$kind => Action::$kind($kind::default()),)+ }
            }
        }

        impl Action {
            /// The kind that these values belong to.
            pub fn kind(&self) -> Kind {
                match self { $(Self::$kind(_) => Kind::$kind,)+ }
            }

            /// The same values, for a `match` that must stop compiling when a kind is added.
            #[doc(hidden)]
            pub fn known(&self) -> KnownAction<'_> {
                match self { $(Self::$kind(values) => KnownAction::$kind(values),)+ }
            }

            #[doc(hidden)]
            pub fn table(&self) -> &dyn Table {
                match self { $(Self::$kind(values) => values,)+ }
            }

            #[doc(hidden)]
            pub fn table_mut(&mut self) -> &mut dyn Table {
                match self { $(Self::$kind(values) => values,)+ }
            }
        }
    };
}

kinds! {
    /// Charges while held; power follows the charge.
    Shot = "shot",
    /// Solves launch and spin so that the ball bends onto the aim.
    Curl = "curl",
    /// Needs an airborne ball, and redirects part of its speed.
    Volley = "volley",
    /// The body leaves the ground, turns over and lands prone.
    Acrobatic = "acrobatic",
    /// Jumps to meet the ball, and arms only the head.
    Header = "header",
    /// Picks a team-mate in the aim cone and leads their run, along the ground.
    Pass = "pass",
    /// Solves an arc to a landing point.
    Lob = "lob",
    /// Releases a held ball.
    Throw = "throw",
    /// Takes the speed off an arriving ball.
    Trap = "trap",
    /// Pushes the ball a short way, relative to the body.
    Knock = "knock",
    /// Lifts the ball to land on the player's own path.
    Flick = "flick",
    /// Several timed touches along a body path.
    Skill = "skill",
    /// Cancels a charge or sells a move, and never touches the ball.
    Feint = "feint",
    /// A standing challenge, subject to shielding.
    Tackle = "tackle",
    /// Travels along the ground, and fouls if it meets a body first.
    Slide = "slide",
    /// Widens the body to deflect the ball, and wins no possession.
    Block = "block",
    /// A keeper's flight by direction, which can be braked, and parries.
    Dive = "dive",
    /// Holds a slow enough ball inside the area, or else spills it.
    Catch = "catch",
}

impl Kind {
    /// The conditions that every move of this kind has, on top of its own `when`.
    pub fn needs(self) -> Set<Condition> {
        match self {
            Self::Throw => Set::of(&[Condition::Holding]),
            Self::Dive | Self::Catch => Set::of(&[Condition::Keeper, Condition::EmptyHanded]),
            Self::Slide | Self::Acrobatic => {
                Set::of(&[Condition::Grounded, Condition::EmptyHanded])
            }
            _ => Set::of(&[Condition::EmptyHanded]),
        }
    }

    /// The limbs that this kind arms, where a move has no choice.
    pub(crate) fn fixed_limbs(self) -> Option<Set<Part>> {
        match self {
            Self::Header => Some(Set::of(&[Part::Head])),
            Self::Feint | Self::Throw => Some(Set::EMPTY),
            _ => None,
        }
    }
}
