//! The keys of the kinds that take the ball off an opponent.

use crate::settings::{BALL_SPEED, BEARING, BODY_SPEED, SHARE, Shape, Unit, number};

tables! {
    /// The keys of a `tackle`.
    pub struct Tackle {
        /// The ball's speed toward the aim after a won tackle.
        speed: f32 = 7.0, BALL_SPEED;
        /// Whether the tackler becomes the ball's owner. If not, the ball runs free.
        keeps: bool = true, Shape::Flag;
    }

    /// The keys of a `slide`.
    pub struct Slide {
        /// The body's speed as it goes to ground. It slows evenly to a stop as the move ends.
        slide_speed: f32 = 36.0, BODY_SPEED;
        /// The speed at which the ball is knocked away.
        speed: f32 = 38.0, BALL_SPEED;
        /// Which way the ball goes, to the right of the slide.
        direction: f32 = 0.0, BEARING;
    }

    /// The keys of a `block`.
    pub struct Block {
        /// How much wider each armed limb is, to each side.
        width: f32 = 1.2, number(Unit::Length, 0.0, 4.0);
        /// The share of its speed into the block with which the ball comes back off it.
        rebound: f32 = 0.35, SHARE;
    }
}
