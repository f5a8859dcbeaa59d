//! A trap takes the speed off an arriving ball.

use setpiece_playbook::kinds::Trap;

use super::{BallContact, BallControl, FrameDrill, Runner, TouchOutcome};
use crate::flat;

impl Runner for Trap {
    fn frame_drill(&self) -> FrameDrill {
        FrameDrill::Served
    }

    fn touch(&self, contact: &BallContact<'_>) -> TouchOutcome {
        BallControl::Own.with(contact.ball.velocity.lerp(flat(contact.body.velocity), self.cushion))
    }
}
