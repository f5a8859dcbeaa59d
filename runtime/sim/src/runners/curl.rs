//! A curl sets out wide of the aim, with the spin that brings it back.

use setpiece_playbook::kinds::Curl;

use super::{BallContact, FrameDrill, Runner, STRIKE_LIFT, TouchOutcome};

impl Runner for Curl {
    fn frame_drill(&self) -> FrameDrill {
        FrameDrill::Aimed
    }

    fn touch(&self, contact: &BallContact<'_>) -> TouchOutcome {
        let speed = contact.speed(self.speed);
        let spin = contact.solver.swerve(contact.aim, speed, self.bend * contact.running.side());
        contact.kick(contact.solver.through(contact.aim, speed, spin, STRIKE_LIFT), self.spread)
    }
}
