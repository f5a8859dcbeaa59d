//! A volley needs the ball in the air, and borrows some of its speed.

use setpiece_playbook::kinds::Volley;

use super::{Contact, Outcome, Runner};

impl Runner for Volley {
    fn accepts(&self, clearance: f32, _: bool) -> bool {
        clearance >= self.clearance
    }

    fn touch(&self, contact: &Contact<'_>) -> Outcome {
        contact.strike(self.speed + self.redirect * contact.ball.velocity.length(), self.spread)
    }
}
