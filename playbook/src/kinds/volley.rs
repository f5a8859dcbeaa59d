//! The `volley` kind: its keys, conditions and default form.

use super::default_forms::{base_form, kick_pose};
use super::definition::{KindDefinition, KindRole};
use crate::settings::{BALL_SPEED, SHARE, SPREAD, Unit, number};
use crate::{Category, Condition, Form, Part, Sound};

tables! {
    /// The keys of a `volley`.
    pub struct Volley {
        /// The speed that the kick gives a ball that is hanging still.
        speed: f32 = 80.0, BALL_SPEED;
        /// The share of the arriving ball's speed that is added to that.
        redirect: f32 = 0.45, SHARE;
        /// How far off the ground the ball must be.
        clearance: f32 = 0.6, number(Unit::Length, 0.05, 8.0);
        /// The most that the ball strays from the aim.
        spread: f32 = 5.0, SPREAD;
    }
}

impl KindDefinition for Volley {
    const ROLE: KindRole = KindRole::Strike;
    const USUAL_CATEGORY: Category = Category::Strike;
    const NEEDS: &'static [Condition] = &[Condition::EmptyHanded];
    const FIXED_LIMBS: Option<&'static [Part]> = None;

    fn default_form() -> Form {
        Form { hitbox: 1.4, sound: Sound::Blast, pose: kick_pose(35.0, 90.0, 10.0), ..base_form() }
    }
}
