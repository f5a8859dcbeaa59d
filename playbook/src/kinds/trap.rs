//! The `trap` kind: its keys, conditions and default form.

use super::default_forms::{close_control_form, held_pose};
use super::definition::{KindDefinition, KindRole};
use crate::Part::RightLeg;
use crate::settings::SHARE;
use crate::{Category, Condition, Form, Part};

tables! {
    /// The keys of a `trap`.
    pub struct Trap {
        /// The share of the ball's speed, relative to the player, that the touch takes off.
        cushion: f32 = 0.95, SHARE;
    }
}

impl KindDefinition for Trap {
    const ROLE: KindRole = KindRole::Control;
    const USUAL_CATEGORY: Category = Category::Light;
    const NEEDS: &'static [Condition] = &[Condition::EmptyHanded];
    const FIXED_LIMBS: Option<&'static [Part]> = None;

    fn default_form() -> Form {
        Form {
            hitbox: 1.4,
            mobility: 0.6,
            pose: held_pose(&[(RightLeg, [35.0, 0.0])]),
            ..close_control_form()
        }
    }
}
