//! The `flick` kind: its keys, conditions and default form.

use super::default_forms::{close_control_form, held_pose};
use super::definition::{KindDefinition, KindRole};
use crate::Part::RightLeg;
use crate::settings::{Unit, number};
use crate::{Category, Condition, Form, Part};

tables! {
    /// The keys of a `flick`.
    pub struct Flick {
        /// How high the ball rises.
        height: f32 = 8.0, number(Unit::Length, 0.5, 40.0);
        /// How far in front of the player it lands, if they keep their pace.
        ahead: f32 = 2.5, number(Unit::Length, -20.0, 40.0);
    }
}

impl KindDefinition for Flick {
    const ROLE: KindRole = KindRole::Control;
    const USUAL_CATEGORY: Category = Category::Dribble;
    const NEEDS: &'static [Condition] = &[Condition::EmptyHanded];
    const FIXED_LIMBS: Option<&'static [Part]> = None;

    fn default_form() -> Form {
        Form { pose: held_pose(&[(RightLeg, [48.0, 0.0])]), ..close_control_form() }
    }
}
