//! A tackle takes the ball from a standing position, or pokes it loose.

use setpiece_playbook::kinds::Tackle;

use super::{Contact, Control, Outcome, Runner};

impl Runner for Tackle {
    fn touch(&self, contact: &Contact<'_>) -> Outcome {
        let control = if self.keeps { Control::Own } else { Control::Release };
        control.with(contact.launcher.bearing(contact.aim).0 * self.speed)
    }
}
