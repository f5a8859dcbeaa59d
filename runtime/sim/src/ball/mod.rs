//! The ball: where it is, and whose it is.

pub(crate) mod goal;
pub(crate) mod launch;
mod physics;

use std::f32::consts::TAU;

use glam::Vec3;
use setpiece_playbook::MoveId;
use setpiece_playbook::limits::{MAX_BALL_SPEED, MAX_SPIN};

pub(crate) use physics::BallPhysics;

use crate::PlayerId;
use crate::quantization::WireGrid;

/// Ticks for which a ball passes through the body that it has just left. Without them a
/// backheel would hit its own player.
const CLEARING_TICKS: u8 = 12;

/// A player's use of a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Play {
    /// Who used it.
    pub player: PlayerId,
    /// Which move.
    pub id: MoveId,
}

impl Default for Play {
    fn default() -> Self {
        Self { player: PlayerId(0), id: MoveId(0) }
    }
}

/// A ball.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Ball {
    /// Its centre.
    pub position: Vec3,
    /// In studs a second.
    pub velocity: Vec3,
    /// The axis that it turns about, as long as its radians a second.
    pub spin: Vec3,
    /// The player who controls it. Without one it is free.
    pub owner: Option<PlayerId>,
    /// Whether it is in its owner's hands.
    pub held: bool,
    /// The last player that it touched, by design or not.
    pub toucher: Option<PlayerId>,
    /// The last deliberate touch. A block, a parry or a spill is not one.
    pub played: Option<Play>,
    /// Ticks for which it has been held, or else out of its owner's reach.
    pub(crate) timer: u16,
    /// Ticks for which it still passes through the body of its toucher.
    pub(crate) clearing: u8,
    /// Whether the whole of it has been over the line between the posts.
    pub(crate) in_goal: bool,
}

impl Ball {
    /// A free ball with no spin.
    pub fn new(position: Vec3, velocity: Vec3) -> Self {
        Self::spinning(position, velocity, Vec3::ZERO)
    }

    /// A free ball.
    pub fn spinning(position: Vec3, velocity: Vec3, spin: Vec3) -> Self {
        let mut ball = Self { position, ..Self::default() };
        ball.send(velocity, spin);
        ball.round();
        ball
    }

    /// Sets the velocity and spin, within their limits.
    pub(crate) fn send(&mut self, velocity: Vec3, spin: Vec3) {
        self.velocity = velocity.clamp_length_max(MAX_BALL_SPEED);
        self.spin = spin.clamp_length_max(MAX_SPIN * TAU);
    }

    /// Notes that it has just come off a player.
    pub(crate) fn leave(&mut self, player: PlayerId) {
        (self.toucher, self.clearing) = (Some(player), CLEARING_TICKS);
    }

    /// Rounding turns a NaN into a number, so a step checks this before it rounds.
    pub(crate) fn is_finite(&self) -> bool {
        self.position.is_finite() && self.velocity.is_finite() && self.spin.is_finite()
    }

    #[inline(always)]
    pub(crate) fn round(&mut self) {
        self.position = WireGrid::BALL_POSITION.round3(self.position);
        self.velocity = WireGrid::BALL_VELOCITY.round3(self.velocity);
        self.spin = WireGrid::BALL_SPIN.round3(self.spin);
    }
}
