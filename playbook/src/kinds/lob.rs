//! The `lob` kind: its keys, conditions and default form.

use super::default_forms::{base_form, kick_pose};
use super::definition::{KindDefinition, KindRole};
use crate::settings::{BALL_SPEED, SPIN, SPREAD, Unit, number};
use crate::{Category, Condition, Form, Part};

tables! {
    /// The keys of a `lob`.
    pub struct Lob {
        /// The fastest that the ball may leave, which limits the range.
        speed: f32 = 100.0, BALL_SPEED;
        /// The angle at which the ball leaves the ground.
        lift: f32 = 32.0, number(Unit::Angle, 5.0, 80.0);
        /// Backspin, in turns a second, which makes the ball float.
        backspin: f32 = 3.0, SPIN;
        /// The most that the ball strays from its line.
        spread: f32 = 2.0, SPREAD;
    }
}

impl KindDefinition for Lob {
    const ROLE: KindRole = KindRole::Pass;
    const USUAL_CATEGORY: Category = Category::Signature;
    const NEEDS: &'static [Condition] = &[Condition::EmptyHanded];
    const FIXED_LIMBS: Option<&'static [Part]> = None;

    fn default_form() -> Form {
        Form { pose: kick_pose(50.0, 65.0, 0.0), ..base_form() }
    }
}
