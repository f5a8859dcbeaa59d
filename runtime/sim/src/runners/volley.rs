//! A volley needs the ball in the air, and borrows some of its speed.

use setpiece_playbook::kinds::Volley;

use super::{BallContact, FrameDrill, Runner, TouchOutcome};

impl Runner for Volley {
    fn frame_drill(&self) -> FrameDrill {
        FrameDrill::Served
    }

    fn accepts(&self, clearance: f32, _: bool) -> bool {
        clearance >= self.clearance
    }

    fn touch(&self, contact: &BallContact<'_>) -> TouchOutcome {
        contact.strike(
            contact.speed(self.speed) + self.redirect * contact.ball.velocity.length(),
            self.spread,
        )
    }
}
