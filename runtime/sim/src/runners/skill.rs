//! A skill takes the body along a path, and touches the ball several times on the way.

use glam::Vec3;
use setpiece_playbook::Ticks;
use setpiece_playbook::kinds::Skill;

use super::{Contact, Control, Outcome, Runner, Stage};
use crate::player::Drive;

impl Runner for Skill {
    fn drive(&self, stage: &mut Stage<'_>, drive: &mut Drive) {
        // A wind-up can be cancelled for free, so it must not be a faster way to get about.
        let most =
            if stage.is_committed() { f32::MAX } else { stage.turn.game.rules().body.sprint_speed };
        let (running, duration) = (&*stage.running, Ticks(stage.script.duration.into()));
        if let Some(step) =
            self.path.iter().rfind(|step| duration.times(step.at).0 <= running.age.into())
        {
            stage.body.carry(running.bearing(step.direction).forward() * step.speed.min(most));
            (drive.wanted, drive.face) = (None, Some(running.bearing(step.turn)));
        }
    }

    fn touch(&self, contact: &Contact<'_>) -> Outcome {
        let due = contact.game.script(contact.running.id).touches_due(contact.running.age);
        let touch = self.touches.iter().take(due.into()).next_back();
        Control::Own.with(touch.map_or(Vec3::ZERO, |touch| {
            contact.running.bearing(touch.direction).forward() * touch.speed
        }))
    }
}
