//! The `header` kind: its keys, conditions and default form.

use super::default_forms::{WINDUP, base_form};
use super::definition::{KindDefinition, KindRole};
use crate::Part::{Head, Torso};
use crate::settings::{BALL_SPEED, BODY_SPEED, SHARE, SPREAD};
use crate::{Category, Condition, Form, Part, PoseKey, Sound};

tables! {
    /// The keys of a `header`.
    pub struct Header {
        /// The speed that the header gives a ball that is hanging still.
        speed: f32 = 42.0, BALL_SPEED;
        /// The share of the arriving ball's speed that is added to that.
        redirect: f32 = 0.4, SHARE;
        /// The fastest that the player can leave the ground. They jump only as high as the ball
        /// needs.
        leap: f32 = 17.0, BODY_SPEED;
        /// The most that the ball strays from the aim.
        spread: f32 = 5.0, SPREAD;
    }
}

impl KindDefinition for Header {
    const ROLE: KindRole = KindRole::Strike;
    const USUAL_CATEGORY: Category = Category::Aerial;
    const NEEDS: &'static [Condition] = &[Condition::EmptyHanded];
    const FIXED_LIMBS: Option<&'static [Part]> = Some(&[Head]);

    fn default_form() -> Form {
        Form {
            hitbox: 1.3,
            sound: Sound::Thud,
            pose: vec![
                PoseKey::new(0.0, &[(Torso, [-12.0, 0.0]), (Head, [-25.0, 0.0])]),
                PoseKey::new(WINDUP, &[(Torso, [18.0, 0.0]), (Head, [30.0, 0.0])]),
            ],
            ..base_form()
        }
    }
}
