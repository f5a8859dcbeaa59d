//! The `tackle` kind: its keys, conditions and default form.

use super::default_forms::{base_form, held_pose};
use super::definition::{KindDefinition, KindRole};
use crate::Part::{RightLeg, Torso};
use crate::settings::{BALL_SPEED, Shape};
use crate::{Category, Condition, Form, Part};

tables! {
    /// The keys of a `tackle`.
    pub struct Tackle {
        /// The ball's speed toward the aim after a won tackle.
        speed: f32 = 7.0, BALL_SPEED;
        /// Whether the tackler becomes the ball's owner. If not, the ball runs free.
        keeps: bool = true, Shape::Flag;
    }
}

impl KindDefinition for Tackle {
    const ROLE: KindRole = KindRole::Challenge;
    const USUAL_CATEGORY: Category = Category::Challenge;
    const NEEDS: &'static [Condition] = &[Condition::EmptyHanded];
    const FIXED_LIMBS: Option<&'static [Part]> = None;

    fn default_form() -> Form {
        Form {
            windup: 0.15,
            active: 0.35,
            lunge: 20.0,
            mobility: 0.6,
            pose: held_pose(&[(RightLeg, [45.0, 0.0]), (Torso, [-8.0, 0.0])]),
            ..base_form()
        }
    }
}
