//! A lob comes down on the aim.

use setpiece_playbook::kinds::Lob;

use super::{Contact, Outcome, Runner};

impl Runner for Lob {
    fn touch(&self, contact: &Contact<'_>) -> Outcome {
        contact.kick(
            contact.launcher.arc(contact.aim, self.lift, self.speed, self.backspin),
            self.spread,
        )
    }
}
