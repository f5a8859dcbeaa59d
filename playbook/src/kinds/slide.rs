//! The `slide` kind: its keys, conditions and default form.

use super::default_forms::{base_form, held_pose};
use super::definition::{KindDefinition, KindRole};
use crate::Part::{LeftArm, RightLeg, Torso};
use crate::settings::{BALL_SPEED, BEARING, BODY_SPEED};
use crate::{Category, Condition, Form, Part, Sound};

tables! {
    /// The keys of a `slide`.
    pub struct Slide {
        /// The body's speed as it goes to ground. It slows evenly to a stop as the move ends.
        slide_speed: f32 = 36.0, BODY_SPEED;
        /// The speed at which the ball is knocked away.
        speed: f32 = 38.0, BALL_SPEED;
        /// Which way the ball goes, to the right of the slide.
        direction: f32 = 0.0, BEARING;
    }
}

impl KindDefinition for Slide {
    const ROLE: KindRole = KindRole::Challenge;
    const USUAL_CATEGORY: Category = Category::Challenge;
    const NEEDS: &'static [Condition] = &[Condition::Grounded, Condition::EmptyHanded];
    const FIXED_LIMBS: Option<&'static [Part]> = None;

    fn default_form() -> Form {
        Form {
            windup: 0.1,
            active: 0.6,
            hitbox: 1.1,
            sound: Sound::Scrape,
            pose: held_pose(&[
                (Torso, [-68.0, 0.0]),
                (RightLeg, [10.0, 0.0]),
                (LeftArm, [-40.0, 30.0]),
            ]),
            ..base_form()
        }
    }
}
