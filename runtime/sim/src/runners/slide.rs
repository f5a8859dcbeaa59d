//! A slide goes along the ground in a straight line. `contact/foul.rs` finds whom it meets.

use setpiece_playbook::kinds::Slide;

use super::{Contact, Control, Outcome, Runner, Stage};
use crate::player::Drive;

impl Runner for Slide {
    fn drive(&self, stage: &mut Stage<'_>, drive: &mut Drive) {
        let (running, script) = (*stage.running, stage.script);
        drive.face = Some(running.heading);
        if stage.is_committed() {
            let left = f32::from(script.duration - running.age)
                / f32::from(script.duration - script.window.start);
            stage.body.carry(running.heading.forward() * (self.slide_speed * left));
            drive.wanted = None;
        }
    }

    fn touch(&self, contact: &Contact<'_>) -> Outcome {
        Control::Release.with(contact.running.bearing(self.direction).forward() * self.speed)
    }
}
