//! Running, jumping and turning.

use glam::Vec3;
use setpiece_playbook::limits::{MAX_BODY_SPEED, MAX_VERTICAL_SPEED};
use setpiece_playbook::rules::BodyRules;

use crate::grid::Grid;
use crate::{DT, Game, Heading, Input, Pitch, flat};

/// A player's place on the pitch.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Body {
    /// The point under the hips, at the height of the feet.
    pub position: Vec3,
    /// In studs a second.
    pub velocity: Vec3,
    /// The way that they face.
    pub facing: Heading,
}

/// What a body is asked to do on one tick.
#[derive(Clone, Copy)]
pub(crate) struct Drive {
    /// The velocity along the ground to work toward. Without one, the body keeps what it has.
    pub wanted: Option<Vec3>,
    pub face: Option<Heading>,
    /// A velocity that moves the body on this tick and leaves no momentum.
    pub drift: Vec3,
}

impl Default for Drive {
    /// Comes to a stop.
    fn default() -> Self {
        Self { wanted: Some(Vec3::ZERO), face: None, drift: Vec3::ZERO }
    }
}

impl Drive {
    pub fn steering(rules: &BodyRules, input: Input) -> Self {
        let speed = if input.sprint { rules.sprint_speed } else { rules.run_speed };
        let wanted = input.run.map_or(Vec3::ZERO, |heading| heading.forward() * speed);
        Self { wanted: Some(wanted), face: input.run, drift: Vec3::ZERO }
    }
}

/// The nearest position that a body can have.
pub(crate) fn on_field(pitch: &Pitch, position: Vec3) -> Vec3 {
    Grid::BODY_POSITION.round3(pitch.inside(position, -Pitch::RUN_OFF).with_y(position.y.max(0.0)))
}

impl Body {
    pub(crate) fn new(position: Vec3, velocity: Vec3, facing: Heading) -> Self {
        let position = Grid::BODY_POSITION.round3(position.with_y(position.y.max(0.0)));
        Self { position, velocity: Grid::BODY_VELOCITY.round3(velocity), facing }
    }

    /// Whether the feet are on the ground and not leaving it.
    pub fn is_grounded(&self) -> bool {
        self.position.y <= 0.0 && self.velocity.y <= 0.0
    }

    pub(crate) fn jump(&mut self, speed: f32) {
        if self.is_grounded() {
            self.velocity.y = speed;
        }
    }

    /// Brings the forward speed up to `speed`.
    pub(crate) fn lunge(&mut self, speed: f32) {
        if speed > 0.0 {
            let forward = self.facing.forward();
            self.velocity += forward * (speed - self.velocity.dot(forward)).max(0.0);
        }
    }

    /// Sets the velocity along the ground.
    pub(crate) fn carry(&mut self, velocity: Vec3) {
        self.velocity = velocity.with_y(self.velocity.y);
    }

    /// Stops dead, but for falling.
    pub(crate) fn brake(&mut self) {
        self.velocity = Vec3::new(0.0, self.velocity.y.min(0.0), 0.0);
    }

    /// A tick for a body whose input is unknown.
    pub(crate) fn coast(&mut self, game: &Game) {
        self.step(game, Drive { wanted: None, ..Drive::default() });
    }

    pub(crate) fn step(&mut self, game: &Game, drive: Drive) {
        let (rules, grounded) = (&game.rules().body, self.is_grounded());
        let mut along = flat(self.velocity);
        if let Some(wanted) = drive.wanted {
            let grip = if grounded { 1.0 } else { rules.air_control };
            along += (wanted - along).clamp_length_max(rules.acceleration * grip * DT);
        }
        let up = if grounded { 0.0 } else { self.velocity.y - rules.gravity * DT };
        let up = up.clamp(-MAX_VERTICAL_SPEED, MAX_VERTICAL_SPEED);
        self.velocity =
            Grid::BODY_VELOCITY.round3(along.clamp_length_max(MAX_BODY_SPEED).with_y(up));
        self.position = on_field(game.pitch(), self.position + (self.velocity + drive.drift) * DT);
        if self.position.y == 0.0 {
            self.velocity.y = 0.0;
        }
        if let Some(face) = drive.face {
            let most = (rules.turn_rate.to_radians() * DT / Heading::RADIANS_PER_STEP + 0.5) as i32;
            self.facing = self.facing.stepped(self.facing.steps_to(face).clamp(-most, most));
        }
    }
}
