//! The parts of a move's score that kinds share. A bot's random preference adds up to one point.

use setpiece_playbook::{Move, TICK_RATE};
use setpiece_sim::internal::flat;
use setpiece_sim::{Foot, Heading, Vec3};

use crate::intent::Intent;
use crate::perception::PlayerView;

/// -1 if a move's left and right are swapped for a player with this foot, and else 1.
pub(super) fn mirror_sign(each: &Move, foot: Foot) -> f32 {
    if each.form.mirror && foot == Foot::Left { -1.0 } else { 1.0 }
}

/// What is the same for every move that is scored for one intent.
pub(super) struct ScoringContext {
    pub into_space: bool,
    /// The direction and distance from the ball to the aim.
    pub way: Vec3,
    pub range: f32,
    /// From 0 with nobody near, to 1 with an opponent at the ball.
    pub pressure: f32,
    pub ball_speed: f32,
    pub facing: Heading,
    pub foot: Foot,
    gravity: f32,
}

impl ScoringContext {
    pub fn new(view: &PlayerView<'_>, intent: Intent) -> Self {
        let (ball, at) = (view.ball(), flat(view.ball().position));
        let (way, range) = (flat(intent.aim) - at).normalize_and_length();
        Self {
            into_space: intent.into_space,
            way,
            range,
            pressure: (1.0 - view.space(at) / 25.0).max(0.0),
            ball_speed: ball.velocity.length(),
            facing: view.me.body.facing,
            foot: view.foot,
            gravity: view.game.playbook().rules().ball.gravity,
        }
    }

    /// A move's score: that of its `effect` on the ball, with its hitbox, wind-up and timing.
    pub fn score(&self, each: &Move, effect: f32, windup_ticks: u32) -> f32 {
        let delay = windup_ticks as f32 / TICK_RATE as f32;
        let commitment = each.timing.duration.seconds() as f32 * 0.5
            + (each.timing.cooldown.seconds() as f32).min(10.0) * 0.05;
        effect + each.form.hitbox.min(3.0) * 0.4 - delay * (1.0 + 4.0 * self.pressure) - commitment
    }

    /// The studs by which a ball with this spread may miss the aim.
    pub fn stray(&self, spread: f32) -> f32 {
        spread.to_radians() * self.range
    }

    /// The penalty for a top speed that is too low for the range.
    pub fn shortfall(&self, speed: f32) -> f32 {
        (self.range * self.gravity / (speed * speed).max(1.0) - 0.6).max(0.0) * 8.0
    }

    /// The effect of a strike: better the sooner it arrives and the less it strays.
    pub fn strike(&self, speed: f32, spread: f32) -> f32 {
        1.5 - 2.0 * self.range / speed.max(1.0) - self.stray(spread) / 6.0
    }
}
