//! The keys of the kinds that give the ball to a team-mate.

use crate::settings::{BALL_SPEED, SPIN, SPREAD, Unit, number};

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

    /// The keys of a `lob`.
    pub struct Lob {
        /// The fastest that the ball may leave, which limits the range.
        speed: f32 = 100.0, BALL_SPEED;
        /// The angle at which the ball leaves the ground.
        lift: f32 = 32.0, number(Unit::Angle, 5.0, 80.0);
        /// Backspin, in turns a second, which makes the ball float.
        backspin: f32 = 3.0, SPIN;
        /// The most that the ball strays from its line.
        spread: f32 = 2.0, SPREAD;
    }

    /// The keys of a `throw`.
    pub struct Throw {
        /// The fastest that the ball may leave, which limits the range.
        speed: f32 = 65.0, BALL_SPEED;
        /// The angle at which the ball leaves. At 0 it is rolled along the ground.
        lift: f32 = 25.0, number(Unit::Angle, 0.0, 80.0);
        /// The most that the ball strays from its line.
        spread: f32 = 1.5, SPREAD;
    }
}
