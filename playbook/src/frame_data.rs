//! What a move does when it is played. The simulation measures it, and tools show it.

use crate::{MoveId, Ticks};

/// A move's measurements from its kind's drill. Lengths are in studs.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FrameData {
    /// The situation that the move was measured in, as a phrase.
    pub drill: &'static str,
    /// Whether the move started. If not, its conditions cannot be met and the rest is zero.
    pub starts: bool,
    /// The ticks before its limbs are armed.
    pub windup: Ticks,
    /// The further ticks that a full charge takes, for a move that charges.
    pub charge: Ticks,
    /// The ticks for which its limbs are armed.
    pub active: Ticks,
    /// The ticks from then until it ends.
    pub recovery: Ticks,
    /// The ticks that the player then lies on the ground, once they have landed.
    pub prone: Ticks,
    /// The farthest along the ground from where the player stood that an armed limb can touch a
    /// ball's centre. It is zero for a move that arms no limb.
    pub reach: f32,
    /// What it did to the ball, unless it never touched it.
    pub contact: Option<Contact>,
}

impl FrameData {
    /// A length or a speed as every tool shows it: to a tenth, which is as fine as a player could notice.
    #[doc(hidden)]
    pub fn rounded(amount: f32) -> f64 {
        (f64::from(amount) * 10.0).round() / 10.0
    }
}

/// What a move did to the ball in its drill. Of several touches, the last decides the flight.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The tick of the move on which it first touched the ball, from 0 and not counting a charge.
    pub first: Ticks,
    /// How many times it touched the ball.
    pub touches: u32,
    /// Whether the ball ended in the player's hands.
    pub held: bool,
    /// The ball's speed as it left, in studs a second.
    pub exit_speed: f32,
    /// How far along the ground the ball went until it first landed or, if it was rolled, stopped.
    pub range: f32,
    /// The highest that the underside of the ball got on the way.
    pub apex: f32,
    /// How long that took.
    pub time: Ticks,
    /// Points on the way, evenly spaced in time, with both ends. Each is how far the ball's centre
    /// is ahead of where the player stood, above the ground, and to the right.
    pub flight: Vec<[f32; 3]>,
}

/// A move, or several in turn, that a player presses as often as they can.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq)]
pub struct Rotation {
    /// Those that gain the most come first.
    pub moves: Vec<MoveId>,
    /// The player's mean speed, in studs a second.
    pub speed: f32,
}
