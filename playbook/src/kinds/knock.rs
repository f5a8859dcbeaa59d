//! The `knock` kind: its keys, conditions and default form.

use super::default_forms::{close_control_form, held_pose};
use super::definition::{KindDefinition, KindRole};
use crate::Part::RightLeg;
use crate::settings::{BALL_SPEED, BEARING, SHARE};
use crate::{Category, Condition, Form, Part};

tables! {
    /// The keys of a `knock`.
    pub struct Knock {
        /// Which way the ball goes: 0 is the way the player is going, 90 their right, -90 their
        /// left and 180 behind them.
        direction: f32 = 0.0, BEARING;
        /// The speed that the touch gives the ball.
        speed: f32 = 8.0, BALL_SPEED;
        /// The share of the player's own speed that is added to that.
        carry: f32 = 0.85, SHARE;
    }
}

impl KindDefinition for Knock {
    const ROLE: KindRole = KindRole::Control;
    const USUAL_CATEGORY: Category = Category::Dribble;
    const NEEDS: &'static [Condition] = &[Condition::EmptyHanded];
    const FIXED_LIMBS: Option<&'static [Part]> = None;

    fn default_form() -> Form {
        Form { pose: held_pose(&[(RightLeg, [38.0, 0.0])]), ..close_control_form() }
    }
}
