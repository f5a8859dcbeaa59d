//! Running, jumping and turning.

use glam::{Vec2, Vec3};
use setpiece_playbook::limits::{MAX_BODY_SPEED, MAX_VERTICAL_SPEED};
use setpiece_playbook::rules::BodyRules;

use crate::quantization::{WireGrid, within};
use crate::{DT, Game, Heading, Input, Pitch};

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
}

impl Default for Drive {
    /// Comes to a stop.
    fn default() -> Self {
        Self { wanted: Some(Vec3::ZERO), face: None }
    }
}

impl Drive {
    #[inline]
    pub fn steering(rules: &BodyRules, input: &Input) -> Self {
        let speed = if input.sprint { rules.sprint_speed } else { rules.run_speed };
        let wanted = input.run.map_or(Vec3::ZERO, |heading| heading.forward() * speed);
        Self { wanted: Some(wanted), face: input.run }
    }
}

/// The body's rules, in the form that a tick uses.
pub(crate) struct BodyPhysics {
    /// The most that a tick changes the velocity, on the ground and in the air.
    pub(super) grip: f32,
    air_grip: f32,
    /// The steps of heading that a body turns in a tick, for each number that it has to go.
    turns: [u8; 256],
    /// How far a body can go from the centre spot, along the pitch and across it.
    field: Vec2,
}

impl BodyPhysics {
    pub fn new(rules: &BodyRules, pitch: &Pitch) -> Self {
        let turn = (rules.turn_rate.to_radians() * DT / Heading::RADIANS_PER_STEP + 0.5) as i32;
        Self {
            grip: rules.acceleration * DT,
            air_grip: rules.acceleration * rules.air_control * DT,
            turns: std::array::from_fn(|steps| i32::from(steps as i8).max(-turn).min(turn) as u8),
            field: Vec2::new(pitch.half_length, pitch.half_width) + Pitch::RUN_OFF,
        }
    }

    /// The position after a tick at a velocity, and that velocity, both on their grids.
    #[inline(always)]
    pub(super) fn advance(&self, at: Vec2, velocity: Vec2) -> [Vec2; 2] {
        let velocity = velocity.map(|speed| WireGrid::BODY_VELOCITY.snap(speed));
        [self.on_field(at + velocity * DT), velocity]
    }

    /// A facing after a tick of turning toward `way`.
    #[inline(always)]
    pub(super) fn turned(&self, facing: Heading, way: Heading) -> Heading {
        facing.stepped(self.turns[usize::from(facing.steps_to(way) as u8)].into())
    }

    /// The nearest place that a body can be.
    #[inline(always)]
    fn on_field(&self, at: Vec2) -> Vec2 {
        Vec2::new(within(at.x, self.field.x), within(at.y, self.field.y))
            .map(|value| WireGrid::BODY_POSITION.snap(value))
    }
}

impl Body {
    pub(crate) fn new(position: Vec3, velocity: Vec3, facing: Heading) -> Self {
        let position = WireGrid::BODY_POSITION.round3(position.with_y(position.y.max(0.0)));
        Self { position, velocity: WireGrid::BODY_VELOCITY.round3(velocity), facing }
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
        self.step(game, &Drive { wanted: None, ..Drive::default() });
    }

    pub(crate) fn step(&mut self, game: &Game, drive: &Drive) {
        debug_assert!(self.velocity.is_finite() && drive.wanted.is_none_or(Vec3::is_finite));
        let (body_physics, grounded) = (&game.body_physics, self.is_grounded());
        let [at, velocity] = self.along_ground();
        let wanted = drive.wanted.map_or(velocity, |wanted| Vec2::new(wanted.x, wanted.z));
        let grip = if grounded { body_physics.grip } else { body_physics.air_grip };
        let mut velocity = steer(velocity, wanted, grip);
        // A slower one would be left as it is. The margin is far more than any rounding.
        if velocity.length_squared() > 0.99 * MAX_BODY_SPEED * MAX_BODY_SPEED {
            std::hint::cold_path();
            velocity = shorten(velocity, MAX_BODY_SPEED);
        }
        self.set_along_ground(body_physics.advance(at, velocity));
        if grounded {
            self.velocity.y = 0.0;
        } else {
            self.fall(game.rules().body.gravity);
        }
        self.facing = body_physics.turned(self.facing, drive.face.unwrap_or(self.facing));
    }

    /// The position and the velocity, as seen from above.
    #[inline(always)]
    pub(super) fn along_ground(&self) -> [Vec2; 2] {
        [self.position, self.velocity].map(|vector| Vec2::new(vector.x, vector.z))
    }

    #[inline(always)]
    pub(super) fn set_along_ground(&mut self, [at, velocity]: [Vec2; 2]) {
        (self.position.x, self.position.z) = at.into();
        (self.velocity.x, self.velocity.z) = velocity.into();
    }

    fn fall(&mut self, gravity: f32) {
        let up = WireGrid::BODY_VELOCITY
            .snap(within(self.velocity.y - gravity * DT, MAX_VERTICAL_SPEED));
        self.position.y = WireGrid::BODY_POSITION.round((self.position.y + up * DT).max(0.0));
        self.velocity.y = if self.position.y == 0.0 { 0.0 } else { up };
    }

    /// Moves the body along the ground, and leaves no momentum.
    pub(crate) fn shift(&mut self, game: &Game, by: Vec3) {
        debug_assert!(by.is_finite());
        let to = self.position + by;
        (self.position.x, self.position.z) =
            game.body_physics.on_field(Vec2::new(to.x, to.z)).into();
    }
}

/// A velocity after a tick of working toward `wanted`, before its speed is capped.
#[inline(always)]
pub(super) fn steer(velocity: Vec2, wanted: Vec2, grip: f32) -> Vec2 {
    velocity + shorten(wanted - velocity, grip)
}

#[inline(always)]
fn shorten(vector: Vec2, most: f32) -> Vec2 {
    // For a vector of no length this is infinite or NaN, and neither is below 1.
    // glam's `length` gives the same root through inline assembly, which cannot be vectorised.
    let share = most / vector.length_squared().sqrt();
    vector * if share < 1.0 { share } else { 1.0 }
}
