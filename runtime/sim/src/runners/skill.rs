//! A skill takes the body along a path, and touches the ball several times on the way.

use glam::Vec3;
use setpiece_playbook::Ticks;
use setpiece_playbook::kinds::Skill;

use super::{BallContact, BallControl, FrameDrill, MoveTick, Runner, TouchOutcome};
use crate::player::Drive;

impl Runner for Skill {
    fn frame_drill(&self) -> FrameDrill {
        FrameDrill::AtFeet
    }

    fn drive(&self, tick: &mut MoveTick<'_>, drive: &mut Drive) {
        // A wind-up can be cancelled for free, so it must not be a faster way to get about.
        let most = if tick.is_committed() {
            f32::MAX
        } else {
            tick.context.game.rules().body.sprint_speed
        };
        let (running, duration) = (&*tick.running, Ticks(tick.timeline.duration.into()));
        if let Some(step) =
            self.path.iter().rfind(|step| duration.times(step.at).0 <= running.age.into())
        {
            tick.body.carry(running.bearing(step.direction).forward() * step.speed.min(most));
            (drive.wanted, drive.face) = (None, Some(running.bearing(step.turn)));
        }
    }

    fn touch(&self, contact: &BallContact<'_>) -> TouchOutcome {
        let due = contact.game.timeline(contact.running.id).touches_due(contact.running.age);
        let touch = self.touches.iter().take(due.into()).next_back();
        BallControl::Own.with(touch.map_or(Vec3::ZERO, |touch| {
            contact.running.bearing(touch.direction).forward() * touch.speed
        }))
    }
}
