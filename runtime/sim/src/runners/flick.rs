//! A flick lifts the ball to land on the player's own path.

use setpiece_playbook::kinds::Flick;

use super::{BallContact, BallControl, FrameDrill, Runner, TouchOutcome};

impl Runner for Flick {
    fn frame_drill(&self) -> FrameDrill {
        FrameDrill::AtFeet
    }

    fn touch(&self, contact: &BallContact<'_>) -> TouchOutcome {
        let start = contact.body.position + contact.running.heading.forward() * self.ahead;
        BallControl::Own.with(
            contact.solver.loft(self.height, |seconds| start + contact.body.velocity * seconds).0,
        )
    }
}
