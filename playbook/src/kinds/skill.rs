//! The `skill` kind: its keys, conditions and default form.

use super::default_forms::close_control_form;
use super::definition::{KindDefinition, KindRole};
use crate::Part::{LeftLeg, RightLeg};
use crate::fault::Fault;
use crate::settings::{BALL_SPEED, BEARING, BODY_SPEED, SHARE, Shape};
use crate::{Category, Condition, Form, Part, PoseKey, Set};

tables! {
    /// The keys of a `skill`.
    pub struct Skill {
        /// The touches, in order. Each can be made from its own time until the next one's, inside
        /// the active window.
        touches: Vec<SkillTouch> = vec![
            SkillTouch { at: 0.15, direction: 30.0, speed: 11.0 },
            SkillTouch { at: 0.55, direction: -30.0, speed: 20.0 },
        ], Shape::Rows(SkillTouch::KEYS);
        /// The body's path, which takes over from the player's own steering.
        path: Vec<SkillStep> = vec![
            SkillStep { at: 0.0, direction: 0.0, speed: 10.0, turn: 0.0 },
            SkillStep { at: 0.2, direction: 30.0, speed: 11.0, turn: 25.0 },
            SkillStep { at: 0.6, direction: -30.0, speed: 18.0, turn: -30.0 },
        ], Shape::Rows(SkillStep::KEYS);
    }

    /// One touch of a `skill`.
    pub struct SkillTouch {
        /// The share of the duration from which this touch can be made.
        at: f32 = 0.0, SHARE;
        /// Which way the ball goes, to the right of the way the player set out.
        direction: f32 = 0.0, BEARING;
        /// The ball's speed.
        speed: f32 = 12.0, BALL_SPEED;
    }

    /// One leg of a `skill`'s body path.
    pub struct SkillStep {
        /// The share of the duration at which this leg starts.
        at: f32 = 0.0, SHARE;
        /// Which way the body goes, to the right of the way the player set out.
        direction: f32 = 0.0, BEARING;
        /// The body's speed.
        speed: f32 = 12.0, BODY_SPEED;
        /// Which way the body faces, to the right of the way the player set out.
        turn: f32 = 0.0, BEARING;
    }
}

impl KindDefinition for Skill {
    const ROLE: KindRole = KindRole::Control;
    const USUAL_CATEGORY: Category = Category::Flair;
    const NEEDS: &'static [Condition] = &[Condition::EmptyHanded];
    const FIXED_LIMBS: Option<&'static [Part]> = None;

    fn default_form() -> Form {
        Form {
            windup: 0.15,
            active: 0.8,
            limbs: Set::of(&[LeftLeg, RightLeg]),
            hitbox: 1.5,
            pose: vec![
                PoseKey::new(0.0, &[(RightLeg, [38.0, 12.0])]),
                PoseKey::new(0.5, &[(RightLeg, [20.0, -10.0]), (LeftLeg, [38.0, 0.0])]),
            ],
            ..close_control_form()
        }
    }

    fn touch_times(&self) -> Vec<f32> {
        self.touches.iter().map(|touch| touch.at).collect()
    }

    fn faults(&self) -> Vec<Fault> {
        let mut faults = Vec::new();
        faults.extend(Fault::unless_in_order(&["touches"], self.touches.iter().map(|it| it.at)));
        faults.extend(Fault::unless_in_order(&["path"], self.path.iter().map(|it| it.at)));
        if self.touches.is_empty() {
            let message = "a skill needs at least one touch".to_owned();
            faults.push(Fault::inconsistent(
                &["touches"],
                message,
                "a move with no touch is a `feint`",
            ));
        }
        faults
    }
}
