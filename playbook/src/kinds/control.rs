//! The keys of the kinds that keep the ball.

use crate::settings::{BALL_SPEED, BEARING, BODY_SPEED, SHARE, Shape, Unit, number};

tables! {
    /// The keys of a `trap`.
    pub struct Trap {
        /// The share of the ball's speed, relative to the player, that the touch takes off.
        cushion: f32 = 0.95, SHARE;
    }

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

    /// The keys of a `flick`.
    pub struct Flick {
        /// How high the ball rises.
        height: f32 = 8.0, number(Unit::Length, 0.5, 40.0);
        /// How far in front of the player it lands, if they keep their pace.
        ahead: f32 = 2.5, number(Unit::Length, -20.0, 40.0);
    }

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

    /// The keys of a `feint`.
    pub struct Feint {
        /// The speed of the body's sway to the right and back. Negative is to the left.
        sway: f32 = 8.0, number(Unit::Speed, -40.0, 40.0);
    }
}
