//! A flick lifts the ball to land on the player's own path.

use setpiece_playbook::kinds::Flick;

use super::{Contact, Control, Outcome, Runner};

impl Runner for Flick {
    fn touch(&self, contact: &Contact<'_>) -> Outcome {
        let start = contact.body.position + contact.running.heading.forward() * self.ahead;
        Control::Own.with(
            contact.launcher.loft(self.height, |seconds| start + contact.body.velocity * seconds).0,
        )
    }
}
