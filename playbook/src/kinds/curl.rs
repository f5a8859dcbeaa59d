//! The `curl` kind: its keys, conditions and default form.

use super::default_forms::{base_form, kick_pose};
use super::definition::{KindDefinition, KindRole};
use crate::settings::{BALL_SPEED, SPREAD, Unit, number};
use crate::{Category, Condition, Form, Part};

tables! {
    /// The keys of a `curl`.
    pub struct Curl {
        /// The ball's speed.
        speed: f32 = 88.0, BALL_SPEED;
        /// How far to the right of the aim the ball sets out before it bends back. Negative is to
        /// the left.
        bend: f32 = 10.0, number(Unit::Angle, -30.0, 30.0);
        /// The most that the ball strays from the aim.
        spread: f32 = 2.0, SPREAD;
    }
}

impl KindDefinition for Curl {
    const ROLE: KindRole = KindRole::Strike;
    const USUAL_CATEGORY: Category = Category::Strike;
    const NEEDS: &'static [Condition] = &[Condition::EmptyHanded];
    const FIXED_LIMBS: Option<&'static [Part]> = None;

    fn default_form() -> Form {
        Form { pose: kick_pose(45.0, 55.0, -15.0), ..base_form() }
    }
}
