//! An acrobatic strike commits the whole body, which ends up on the ground.

use setpiece_playbook::kinds::Acrobatic;

use super::{Contact, Outcome, Runner};

impl Runner for Acrobatic {
    fn prone(&self) -> f32 {
        self.prone
    }

    fn touch(&self, contact: &Contact<'_>) -> Outcome {
        contact.strike(self.speed, self.spread)
    }
}
