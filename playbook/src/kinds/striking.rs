//! The keys of the kinds that strike at goal.

use crate::settings::{BALL_SPEED, BODY_SPEED, SHARE, SPIN, SPREAD, Unit, number};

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

    /// The keys of a `curl`.
    pub struct Curl {
        /// The ball's speed.
        speed: f32 = 88.0, BALL_SPEED;
        /// How far to the right of the aim the ball sets out before it bends back. Negative is to
        /// the left.
        bend: f32 = 10.0, number(Unit::Angle, -30.0, 30.0);
        /// The most that the ball strays from the aim.
        spread: f32 = 2.0, SPREAD;
    }

    /// The keys of a `volley`.
    pub struct Volley {
        /// The speed that the kick gives a ball that is hanging still.
        speed: f32 = 80.0, BALL_SPEED;
        /// The share of the arriving ball's speed that is added to that.
        redirect: f32 = 0.45, SHARE;
        /// How far off the ground the ball must be.
        clearance: f32 = 0.6, number(Unit::Length, 0.05, 8.0);
        /// The most that the ball strays from the aim.
        spread: f32 = 5.0, SPREAD;
    }

    /// The keys of an `acrobatic`.
    pub struct Acrobatic {
        /// The ball's speed.
        speed: f32 = 100.0, BALL_SPEED;
        /// How long the player lies on the ground after landing, as a multiple of the duration.
        prone: f32 = 1.2, number(Unit::Plain, 0.0, 10.0);
        /// The most that the ball strays from the aim.
        spread: f32 = 6.0, SPREAD;
    }

    /// The keys of a `header`.
    pub struct Header {
        /// The speed that the header gives a ball that is hanging still.
        speed: f32 = 42.0, BALL_SPEED;
        /// The share of the arriving ball's speed that is added to that.
        redirect: f32 = 0.4, SHARE;
        /// The fastest that the player can leave the ground. They jump only as high as the ball
        /// needs.
        leap: f32 = 17.0, BODY_SPEED;
        /// The most that the ball strays from the aim.
        spread: f32 = 5.0, SPREAD;
    }
}
