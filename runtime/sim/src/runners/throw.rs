//! A throw lets a held ball go as its active window opens.

use glam::Vec3;
use setpiece_playbook::kinds::Throw;

use super::{Contact, Outcome, Runner};

/// The share of the throw's top speed that a rolled ball still has at the aim.
const ROLL_ARRIVAL: f32 = 0.4;

impl Runner for Throw {
    fn touch(&self, contact: &Contact<'_>) -> Outcome {
        let launcher = &contact.launcher;
        if self.lift > 0.0 {
            return contact
                .kick(launcher.arc(contact.aim, self.lift, self.speed, 0.0), self.spread);
        }
        let (along, distance) = launcher.bearing(contact.aim);
        let speed = launcher.roll(distance, self.speed * ROLL_ARRIVAL, self.speed).0;
        Outcome { from_ground: true, ..contact.kick((along * speed, Vec3::ZERO), self.spread) }
    }
}
