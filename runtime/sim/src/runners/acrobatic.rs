//! An acrobatic strike commits the whole body, which ends up on the ground.

use setpiece_playbook::kinds::Acrobatic;

use super::{BallContact, FrameDrill, Runner, TouchOutcome};

impl Runner for Acrobatic {
    fn frame_drill(&self) -> FrameDrill {
        FrameDrill::Served
    }

    fn prone(&self) -> f32 {
        self.prone
    }

    fn touch(&self, contact: &BallContact<'_>) -> TouchOutcome {
        contact.strike(contact.speed(self.speed), self.spread)
    }
}
