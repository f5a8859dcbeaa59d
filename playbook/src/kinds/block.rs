//! The `block` kind: its keys, conditions and default form.

use super::default_forms::{base_form, held_pose};
use super::definition::{KindDefinition, KindRole};
use crate::Part::{LeftLeg, RightLeg, Torso};
use crate::settings::{SHARE, Unit, number};
use crate::{Category, Condition, Form, Part, Set, Sound};

tables! {
    /// The keys of a `block`.
    pub struct Block {
        /// How much wider each armed limb is, to each side.
        width: f32 = 1.2, number(Unit::Length, 0.0, 4.0);
        /// The share of its speed into the block with which the ball comes back off it.
        rebound: f32 = 0.35, SHARE;
    }
}

impl KindDefinition for Block {
    const ROLE: KindRole = KindRole::Deflect;
    const USUAL_CATEGORY: Category = Category::Challenge;
    const NEEDS: &'static [Condition] = &[Condition::EmptyHanded];
    const FIXED_LIMBS: Option<&'static [Part]> = None;

    fn default_form() -> Form {
        Form {
            windup: 0.1,
            active: 0.7,
            limbs: Set::of(&[Torso, LeftLeg, RightLeg]),
            hitbox: 0.9,
            mobility: 0.3,
            sound: Sound::Thud,
            pose: held_pose(&[(LeftLeg, [0.0, 18.0]), (RightLeg, [0.0, 18.0])]),
            ..base_form()
        }
    }
}
