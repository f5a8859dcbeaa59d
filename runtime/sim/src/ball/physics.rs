//! What the air and the grass do to a ball.

use glam::Vec3;
use setpiece_playbook::limits::MAX_BALL_SPEED;
use setpiece_playbook::rules::BallRules;

use crate::quantization::WireGrid;
use crate::{Ball, DT, flat};

/// The ball's rules, in the form that a tick uses.
pub(crate) struct BallPhysics {
    /// On the position grid, so that a ball can rest exactly on the ground.
    pub radius: f32,
    pub rules: BallRules,
    /// The share of its spin that a ball keeps over a tick.
    spin_kept: f32,
}

impl BallPhysics {
    pub fn new(rules: &BallRules) -> Self {
        Self {
            radius: WireGrid::BALL_POSITION.round(rules.radius),
            spin_kept: libm::powf(1.0 - rules.spin_decay, DT),
            rules: rules.clone(),
        }
    }

    /// Applies a tick's forces. The ball then travels in straight lines until the next tick.
    #[inline(always)]
    pub fn accelerate(&self, ball: &mut Ball) {
        ball.position.y = ball.position.y.max(self.radius);
        if ball.position.y > self.radius || ball.velocity.y != 0.0 {
            return self.through_air(ball);
        }
        ball.spin = Vec3::ZERO;
        let speed = ball.velocity.length();
        let slowed = speed - (self.rules.rolling_friction + self.rules.drag * speed * speed) * DT;
        ball.velocity = if slowed > 0.0 { ball.velocity * (slowed / speed) } else { Vec3::ZERO };
    }

    /// A tick of Magnus lift, drag and gravity.
    #[inline(always)]
    pub fn through_air(&self, ball: &mut Ball) {
        let speed = ball.velocity.length();
        if ball.spin != Vec3::ZERO {
            // Lift turns the ball and does no work. Without the rescaling, each step would add speed.
            let lift = ball.spin.cross(ball.velocity) * (self.rules.magnus * DT);
            ball.velocity = (ball.velocity + lift).normalize_or_zero() * speed;
            ball.spin *= self.spin_kept;
        }
        ball.velocity *= 1.0 - self.rules.drag * speed * DT;
        ball.velocity.y -= self.rules.gravity * DT;
        ball.velocity = ball.velocity.clamp_length_max(MAX_BALL_SPEED);
    }

    /// How many ticks the ball takes to reach the ground in a straight line, if it is going down.
    pub fn landing(&self, ball: &Ball) -> Option<f32> {
        (ball.velocity.y < 0.0)
            .then(|| ((self.radius - ball.position.y) / (ball.velocity.y * DT)).max(0.0))
    }

    /// Bounces a ball that has reached the ground. A bounce too small to last a few ticks ends.
    #[inline(always)]
    pub fn bounce(&self, ball: &mut Ball) {
        /// Friction can do no more than set a hollow ball rolling, which takes 2/5 of its speed.
        const MOST_LOST: f32 = 0.4;
        let (into, along) = (-ball.velocity.y, flat(ball.velocity));
        let lost = (self.rules.grip * into / along.length().max(1e-6)).min(MOST_LOST);
        let up = into * self.rules.bounce;
        ball.position.y = self.radius;
        ball.velocity = along * (1.0 - lost);
        ball.velocity.y = if up > 2.5 * self.rules.gravity * DT { up } else { 0.0 };
        ball.spin *= 0.5;
    }

    /// A whole tick for a ball that meets nothing but the ground.
    #[inline(always)]
    pub fn fly(&self, ball: &mut Ball) {
        self.accelerate(ball);
        let mut left = 1.0;
        if let Some(time) = self.landing(ball).filter(|&time| time <= left) {
            ball.position += ball.velocity * (time * DT);
            self.bounce(ball);
            left -= time;
        }
        ball.position += ball.velocity * (left * DT);
        ball.round();
    }
}
