//! A curl sets out wide of the aim, with the spin that brings it back.

use setpiece_playbook::kinds::Curl;

use super::{Contact, Outcome, Runner, STRIKE_LIFT};

impl Runner for Curl {
    fn touch(&self, contact: &Contact<'_>) -> Outcome {
        let spin =
            contact.launcher.swerve(contact.aim, self.speed, self.bend * contact.running.side());
        contact
            .kick(contact.launcher.through(contact.aim, self.speed, spin, STRIKE_LIFT), self.spread)
    }
}
