//! A lob comes down on the aim.

use setpiece_playbook::kinds::Lob;

use super::{BallContact, FrameDrill, Runner, TouchOutcome};

impl Runner for Lob {
    fn frame_drill(&self) -> FrameDrill {
        FrameDrill::FullRange
    }

    fn touch(&self, contact: &BallContact<'_>) -> TouchOutcome {
        contact.kick(
            contact.solver.arc(contact.aim, self.lift, contact.speed(self.speed), self.backspin),
            self.spread,
        )
    }
}
