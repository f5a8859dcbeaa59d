//! The `catch` kind: its keys, conditions and default form.

use super::default_forms::{base_form, held_pose};
use super::definition::{KindDefinition, KindRole};
use crate::Part::{LeftArm, RightArm, Torso};
use crate::settings::{BALL_SPEED, SHARE};
use crate::{Category, Condition, Form, Part, Set, Sound};

tables! {
    /// The keys of a `catch`.
    pub struct Catch {
        /// The fastest ball that can be held.
        hold_speed: f32 = 70.0, BALL_SPEED;
        /// The share of its speed that a spilled ball keeps.
        spill: f32 = 0.2, SHARE;
    }
}

impl KindDefinition for Catch {
    const ROLE: KindRole = KindRole::Catch;
    const USUAL_CATEGORY: Category = Category::Keeper;
    const NEEDS: &'static [Condition] = &[Condition::Keeper, Condition::EmptyHanded];
    const FIXED_LIMBS: Option<&'static [Part]> = None;

    fn default_form() -> Form {
        Form {
            windup: 0.05,
            active: 0.5,
            limbs: Set::of(&[Torso, LeftArm, RightArm]),
            hitbox: 1.6,
            mobility: 0.6,
            sound: Sound::Glove,
            pose: held_pose(&[
                (Torso, [25.0, 0.0]),
                (LeftArm, [60.0, 0.0]),
                (RightArm, [60.0, 0.0]),
            ]),
            ..base_form()
        }
    }
}
