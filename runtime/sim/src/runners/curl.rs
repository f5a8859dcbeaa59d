//! A curl sets out wide of the aim, with the spin that brings it back.

use setpiece_playbook::kinds::Curl;

use super::{BallContact, FrameDrill, Runner, STRIKE_LIFT, TouchOutcome};

impl Runner for Curl {
    fn frame_drill(&self) -> FrameDrill {
        FrameDrill::Aimed
    }

    fn touch(&self, contact: &BallContact<'_>) -> TouchOutcome {
        let spin =
            contact.solver.swerve(contact.aim, self.speed, self.bend * contact.running.side());
        contact
            .kick(contact.solver.through(contact.aim, self.speed, spin, STRIKE_LIFT), self.spread)
    }
}
