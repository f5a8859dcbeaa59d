//! A trap takes the speed off an arriving ball.

use setpiece_playbook::kinds::Trap;

use super::{Contact, Control, Outcome, Runner};
use crate::flat;

impl Runner for Trap {
    fn touch(&self, contact: &Contact<'_>) -> Outcome {
        Control::Own.with(contact.ball.velocity.lerp(flat(contact.body.velocity), self.cushion))
    }
}
