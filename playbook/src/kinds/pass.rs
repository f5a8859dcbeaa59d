//! The `pass` kind: its keys, conditions and default form.

use super::default_forms::{base_form, kick_pose};
use super::definition::{KindDefinition, KindRole};
use crate::settings::{BALL_SPEED, SPREAD, Unit, number};
use crate::{Category, Condition, Form, Part};

tables! {
    /// The keys of a `pass`.
    pub struct Pass {
        /// The fastest that the ball may leave.
        speed: f32 = 80.0, BALL_SPEED;
        /// How fast the ball should still be rolling when it gets there.
        arrival_speed: f32 = 32.0, BALL_SPEED;
        /// How far to either side of the aim a team-mate may be. With nobody there, the ball goes
        /// to the aim.
        cone: f32 = 25.0, number(Unit::Angle, 0.0, 180.0);
        /// How much of the receiver's run is allowed for: 0 plays to where they are, and 1 to
        /// where they will be.
        lead: f32 = 1.0, number(Unit::Plain, 0.0, 2.0);
        /// How far beyond the receiver, toward the opponents' goal, the ball is played.
        ahead: f32 = 0.0, number(Unit::Length, 0.0, 60.0);
        /// The most that the ball strays from its line.
        spread: f32 = 1.0, SPREAD;
    }
}

impl KindDefinition for Pass {
    const ROLE: KindRole = KindRole::Pass;
    const USUAL_CATEGORY: Category = Category::Signature;
    const NEEDS: &'static [Condition] = &[Condition::EmptyHanded];
    const FIXED_LIMBS: Option<&'static [Part]> = None;

    fn default_form() -> Form {
        Form { mobility: 0.9, pose: kick_pose(30.0, 45.0, 5.0), ..base_form() }
    }
}
