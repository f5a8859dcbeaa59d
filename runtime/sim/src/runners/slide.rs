//! A slide goes along the ground in a straight line. `contact/foul.rs` finds whom it meets.

use setpiece_playbook::kinds::Slide;

use super::{BallContact, BallControl, FrameDrill, MoveTick, Runner, TouchOutcome};
use crate::player::Drive;

impl Runner for Slide {
    fn frame_drill(&self) -> FrameDrill {
        FrameDrill::AtFeet
    }

    fn can_foul(&self) -> bool {
        true
    }

    fn drive(&self, tick: &mut MoveTick<'_>, drive: &mut Drive) {
        let (running, timeline) = (*tick.running, tick.timeline);
        drive.face = Some(running.heading);
        if tick.is_committed() {
            let left = f32::from(timeline.duration - running.age)
                / f32::from(timeline.duration - timeline.window.start);
            tick.body.carry(running.heading.forward() * (self.slide_speed * left));
            drive.wanted = None;
        }
    }

    fn touch(&self, contact: &BallContact<'_>) -> TouchOutcome {
        BallControl::Release.with(contact.running.bearing(self.direction).forward() * self.speed)
    }
}
