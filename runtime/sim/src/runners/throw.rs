//! A throw lets a held ball go as its active window opens.

use glam::Vec3;
use setpiece_playbook::kinds::Throw;

use super::{BallContact, FrameDrill, Runner, TouchOutcome};

/// The share of the throw's top speed that a rolled ball still has at the aim.
const ROLL_ARRIVAL: f32 = 0.4;

impl Runner for Throw {
    fn frame_drill(&self) -> FrameDrill {
        FrameDrill::FullRange
    }

    fn releases_held_ball(&self) -> bool {
        true
    }

    fn touch(&self, contact: &BallContact<'_>) -> TouchOutcome {
        let solver = &contact.solver;
        if self.lift > 0.0 {
            return contact.kick(solver.arc(contact.aim, self.lift, self.speed, 0.0), self.spread);
        }
        let (along, distance) = solver.bearing(contact.aim);
        let speed = solver.roll(distance, self.speed * ROLL_ARRIVAL, self.speed).0;
        TouchOutcome { from_ground: true, ..contact.kick((along * speed, Vec3::ZERO), self.spread) }
    }
}
