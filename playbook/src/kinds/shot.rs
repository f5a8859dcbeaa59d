//! The `shot` kind: its keys, conditions and default form.

use super::default_forms::{base_form, kick_pose};
use super::definition::{KindDefinition, KindRole};
use crate::settings::{BALL_SPEED, SHARE, SPIN, SPREAD, Unit, number};
use crate::{Category, Condition, Form, Part, Sound};

tables! {
    /// The keys of a `shot`.
    pub struct Shot {
        /// The ball's speed at full charge.
        speed: f32 = 110.0, BALL_SPEED;
        /// The share of that speed that a tap with no charge gives.
        tap_power: f32 = 0.6, SHARE;
        /// How long a full charge takes after the wind-up, as a multiple of the duration.
        charge: f32 = 1.5, number(Unit::Plain, 0.0, 10.0);
        /// The steepest that the ball may leave on its way to the aim.
        max_lift: f32 = 25.0, number(Unit::Angle, 0.0, 60.0);
        /// Topspin, in turns a second, which makes the ball dip.
        topspin: f32 = 0.0, SPIN;
        /// The most that the ball strays from the aim.
        spread: f32 = 3.0, SPREAD;
    }
}

impl KindDefinition for Shot {
    const ROLE: KindRole = KindRole::Strike;
    const USUAL_CATEGORY: Category = Category::Signature;
    const NEEDS: &'static [Condition] = &[Condition::EmptyHanded];
    const FIXED_LIMBS: Option<&'static [Part]> = None;

    fn default_form() -> Form {
        Form { sound: Sound::Blast, pose: kick_pose(55.0, 60.0, 0.0), ..base_form() }
    }

    fn full_charge(&self) -> f32 {
        self.charge
    }
}
