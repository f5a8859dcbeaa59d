//! A feint sways the body out and back. It is the one kind that can start in another's wind-up.

use setpiece_playbook::kinds::Feint;

use super::{BallContact, BallControl, FrameDrill, MoveTick, Runner, TouchOutcome};
use crate::DT;
use crate::player::Drive;

impl Runner for Feint {
    fn frame_drill(&self) -> FrameDrill {
        FrameDrill::AtFeet
    }

    fn drive(&self, tick: &mut MoveTick<'_>, _: &mut Drive) {
        if !tick.is_committed() {
            return;
        }
        // As many ticks out as back, with a still one between if they are odd in number.
        let middle = i32::from(tick.timeline.window.start + tick.timeline.duration) - 1;
        let outward = (middle - 2 * i32::from(tick.running.age)).signum();
        let sway =
            tick.running.heading.right() * (self.sway * tick.running.side() * outward as f32);
        tick.body.shift(tick.context.game, sway * DT);
    }

    /// A playbook cannot give a feint a limb, so this is never called.
    fn touch(&self, contact: &BallContact<'_>) -> TouchOutcome {
        BallControl::Deflect.with(contact.ball.velocity)
    }
}
