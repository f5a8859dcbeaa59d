//! A block makes the body wide, so that the ball comes off it.

use setpiece_playbook::kinds::Block;

use super::{BallContact, BallControl, FrameDrill, Runner, TouchOutcome};
use crate::geometry::rebound;

impl Runner for Block {
    fn frame_drill(&self) -> FrameDrill {
        FrameDrill::Served
    }

    fn width(&self) -> f32 {
        self.width
    }

    fn accepts(&self, _: f32, approaching: bool) -> bool {
        approaching
    }

    fn is_barrier(&self) -> bool {
        true
    }

    fn touch(&self, contact: &BallContact<'_>) -> TouchOutcome {
        BallControl::Deflect.with(rebound(contact.ball.velocity, contact.normal, self.rebound))
    }
}
