//! A knock pushes the ball a short way, measured from the way that the player is going.

use setpiece_playbook::kinds::Knock;

use super::{Contact, Control, Outcome, Runner};
use crate::flat;

impl Runner for Knock {
    fn touch(&self, contact: &Contact<'_>) -> Outcome {
        let speed = self.speed + self.carry * flat(contact.body.velocity).length();
        Control::Own.with(contact.running.bearing(self.direction).forward() * speed)
    }
}
