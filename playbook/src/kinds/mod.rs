//! The kinds of move, and the keys that belong to each.

mod acrobatic;
mod block;
mod catch;
mod curl;
mod default_forms;
mod definition;
mod dive;
mod feint;
mod flick;
mod header;
mod knock;
mod lob;
mod pass;
mod shot;
mod skill;
mod slide;
mod tackle;
mod throw;
mod trap;
mod volley;

pub use acrobatic::Acrobatic;
pub use block::Block;
pub use catch::Catch;
pub use curl::Curl;
pub use dive::{Dive, DiveHeight, DiveSide};
pub use feint::Feint;
pub use flick::Flick;
pub use header::Header;
pub use knock::Knock;
pub use lob::Lob;
pub use pass::Pass;
pub use shot::Shot;
pub use skill::{Skill, SkillStep, SkillTouch};
pub use slide::Slide;
pub use tackle::Tackle;
pub use throw::Throw;
pub use trap::Trap;
pub use volley::Volley;
#[doc(hidden)]
pub use {
    definition::KindRole,
    dive::{KnownDiveHeight, KnownDiveSide},
};

use self::definition::KindDefinition;
use crate::fault::Fault;
use crate::settings::KeyTable;
use crate::{Category, Chord, Condition, Form, Part, Set};

macro_rules! kinds {
    ($(#[doc = $doc:literal] $kind:ident = $text:literal,)+) => {
        names! {
            /// What sort of move this is. The kind chooses the runner.
            #[non_exhaustive]
            pub enum Kind { $(#[doc = $doc] $kind = $text,)+ }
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

            /// The form of a move of this kind that sets none of its own.
            pub fn form(self) -> Form {
                let form = match self { $(Self::$kind => $kind::default_form(),)+ };
                Form { limbs: self.fixed_limbs().unwrap_or(form.limbs), ..form }
            }

            /// The conditions that every move of this kind has, on top of its own `when`.
            pub fn needs(self) -> Set<Condition> {
                match self { $(Self::$kind => Set::of($kind::NEEDS),)+ }
            }

            /// What this kind is for.
            #[doc(hidden)]
            #[inline]
            pub fn role(self) -> KindRole {
                match self { $(Self::$kind => $kind::ROLE,)+ }
            }

            /// The limbs that this kind arms, if a move cannot choose its own.
            #[doc(hidden)]
            pub fn fixed_limbs(self) -> Option<Set<Part>> {
                match self { $(Self::$kind => $kind::FIXED_LIMBS.map(Set::of),)+ }
            }

            #[doc(hidden)]
            pub fn usual_category(self) -> Category {
                match self { $(Self::$kind => $kind::USUAL_CATEGORY,)+ }
            }
        }

        impl Action {
            /// The kind that these values belong to.
            pub fn kind(&self) -> Kind {
                match self { $(Self::$kind(_) => Kind::$kind,)+ }
            }

            /// The same values, for a `match` that must stop compiling when a kind is added.
            #[doc(hidden)]
            #[inline]
            pub fn known(&self) -> KnownAction<'_> {
                match self { $(Self::$kind(values) => KnownAction::$kind(values),)+ }
            }

            /// How long a full charge takes, as a multiple of the duration. Zero if it does not charge.
            #[doc(hidden)]
            pub fn full_charge(&self) -> f32 {
                match self { $(Self::$kind(values) => values.full_charge(),)+ }
            }

            /// The share of the duration from which each touch can be made.
            #[doc(hidden)]
            pub fn touch_times(&self) -> Vec<f32> {
                match self { $(Self::$kind(values) => values.touch_times(),)+ }
            }

            /// The input that ends the move in mid-flight, if it has one of its own.
            #[doc(hidden)]
            pub fn brake_input(&self) -> Option<Chord> {
                match self { $(Self::$kind(values) => values.brake_input(),)+ }
            }

            pub(crate) fn faults(&self) -> Vec<Fault> {
                match self { $(Self::$kind(values) => values.faults(),)+ }
            }

            #[doc(hidden)]
            pub fn table(&self) -> &dyn KeyTable {
                match self { $(Self::$kind(values) => values,)+ }
            }

            #[doc(hidden)]
            pub fn table_mut(&mut self) -> &mut dyn KeyTable {
                match self { $(Self::$kind(values) => values,)+ }
            }
        }
    };
}

// A `.pbk` stores positions in this list, so a new kind goes at its end.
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
