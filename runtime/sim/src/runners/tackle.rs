//! A tackle takes the ball from a standing position, or pokes it loose.

use setpiece_playbook::kinds::Tackle;

use super::{BallContact, BallControl, FrameDrill, Runner, TouchOutcome};

impl Runner for Tackle {
    fn frame_drill(&self) -> FrameDrill {
        FrameDrill::AtFeet
    }

    fn touch(&self, contact: &BallContact<'_>) -> TouchOutcome {
        let control = if self.keeps { BallControl::Own } else { BallControl::Release };
        control.with(contact.solver.bearing(contact.aim).0 * self.speed)
    }
}
