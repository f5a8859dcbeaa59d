//! A knock pushes the ball a short way, measured from the way that the player is going.

use setpiece_playbook::kinds::Knock;

use super::{BallContact, BallControl, FrameDrill, Runner, TouchOutcome};
use crate::flat;

impl Runner for Knock {
    fn frame_drill(&self) -> FrameDrill {
        FrameDrill::AtFeet
    }

    fn touch(&self, contact: &BallContact<'_>) -> TouchOutcome {
        let speed = self.speed + self.carry * flat(contact.body.velocity).length();
        BallControl::Own.with(contact.running.bearing(self.direction).forward() * speed)
    }
}
