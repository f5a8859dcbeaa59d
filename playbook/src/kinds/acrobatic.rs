//! The `acrobatic` kind: its keys, conditions and default form.

use super::default_forms::{WINDUP, base_form};
use super::definition::{KindDefinition, KindRole};
use crate::Part::{LeftLeg, RightLeg, Torso};
use crate::settings::{BALL_SPEED, SPREAD, Unit, number};
use crate::{Category, Condition, Face, Form, Part, PoseKey, Sound};

tables! {
    /// The keys of an `acrobatic`.
    pub struct Acrobatic {
        /// The ball's speed.
        speed: f32 = 100.0, BALL_SPEED;
        /// How long the player lies on the ground after landing, as a multiple of the duration.
        prone: f32 = 1.2, number(Unit::Plain, 0.0, 10.0);
        /// The most that the ball strays from the aim.
        spread: f32 = 6.0, SPREAD;
    }
}

impl KindDefinition for Acrobatic {
    const ROLE: KindRole = KindRole::Strike;
    const USUAL_CATEGORY: Category = Category::Strike;
    const NEEDS: &'static [Condition] = &[Condition::Grounded, Condition::EmptyHanded];
    const FIXED_LIMBS: Option<&'static [Part]> = None;

    fn default_form() -> Form {
        Form {
            hitbox: 1.6,
            face: Face::Away,
            mobility: 0.2,
            jump: 13.0,
            sound: Sound::Blast,
            pose: vec![
                PoseKey::new(0.0, &[(Torso, [-115.0, 0.0]), (LeftLeg, [40.0, 0.0])]),
                PoseKey::new(WINDUP, &[(RightLeg, [75.0, 0.0]), (LeftLeg, [-20.0, 0.0])]),
            ],
            ..base_form()
        }
    }
}
