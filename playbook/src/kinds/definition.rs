//! What each kind must say about itself, besides its keys.

use crate::fault::Fault;
use crate::{Category, Chord, Condition, Form, Part};

/// What a kind is for. The referee and the lab judge a move by this, so they list no kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KindRole {
    /// Hits the ball away, usually at goal.
    Strike,
    /// Gives the ball to a team-mate.
    Pass,
    /// Takes or keeps the ball at the player's feet.
    Control,
    /// Never touches the ball. It can start during another move's wind-up, which it cancels.
    Feint,
    /// Takes the ball from an opponent.
    Challenge,
    /// Stops the ball without winning it.
    Deflect,
    /// Takes the ball into the hands.
    Catch,
}

/// Implemented on the table of each kind's keys.
pub(super) trait KindDefinition {
    const ROLE: KindRole;
    /// The category that [`Draft::one_of_each_kind`](crate::Draft::one_of_each_kind) puts it in.
    const USUAL_CATEGORY: Category;
    /// The conditions that every move of this kind has.
    const NEEDS: &'static [Condition];
    /// The limbs that it arms, if a move cannot choose its own.
    const FIXED_LIMBS: Option<&'static [Part]>;

    /// The form of a move that sets only `kind`. [`Self::FIXED_LIMBS`] replaces its limbs.
    fn default_form() -> Form;

    /// How long a full charge takes, as a multiple of the duration. Zero if it does not charge.
    fn full_charge(&self) -> f32 {
        0.0
    }

    /// The share of the duration from which each of its touches can be made.
    fn touch_times(&self) -> Vec<f32> {
        vec![0.0]
    }

    /// The input that ends it in mid-flight, if it has one of its own.
    fn brake_input(&self) -> Option<Chord> {
        None
    }

    /// What is wrong with its own keys, taken together.
    fn faults(&self) -> Vec<Fault> {
        Vec::new()
    }
}
