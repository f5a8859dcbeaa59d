//! The `throw` kind: its keys, conditions and default form.

use super::default_forms::{WINDUP, base_form, both_arms};
use super::definition::{KindDefinition, KindRole};
use crate::settings::{BALL_SPEED, SPREAD, Unit, number};
use crate::{Category, Condition, Face, Form, Part, PoseKey, Sound};

tables! {
    /// The keys of a `throw`.
    pub struct Throw {
        /// The fastest that the ball may leave, which limits the range.
        speed: f32 = 65.0, BALL_SPEED;
        /// The angle at which the ball leaves. At 0 it is rolled along the ground.
        lift: f32 = 25.0, number(Unit::Angle, 0.0, 80.0);
        /// The most that the ball strays from its line.
        spread: f32 = 1.5, SPREAD;
    }
}

impl KindDefinition for Throw {
    const ROLE: KindRole = KindRole::Pass;
    const USUAL_CATEGORY: Category = Category::Keeper;
    const NEEDS: &'static [Condition] = &[Condition::Holding];
    const FIXED_LIMBS: Option<&'static [Part]> = Some(&[]);

    fn default_form() -> Form {
        Form {
            face: Face::Aim,
            mobility: 0.4,
            sound: Sound::Whoosh,
            pose: vec![
                PoseKey::new(0.0, &both_arms([175.0, 5.0])),
                PoseKey::new(WINDUP, &both_arms([80.0, 5.0])),
            ],
            ..base_form()
        }
    }
}
