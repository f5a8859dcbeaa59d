//! A feint sways the body out and back. It is the one kind that can start in another's wind-up.

use setpiece_playbook::kinds::Feint;

use super::{Contact, Control, Outcome, Runner, Stage};
use crate::DT;
use crate::player::Drive;

impl Runner for Feint {
    fn drive(&self, stage: &mut Stage<'_>, _: &mut Drive) {
        if !stage.is_committed() {
            return;
        }
        // As many ticks out as back, with a still one between if they are odd in number.
        let middle = i32::from(stage.script.window.start + stage.script.duration) - 1;
        let outward = (middle - 2 * i32::from(stage.running.age)).signum();
        let sway =
            stage.running.heading.right() * (self.sway * stage.running.side() * outward as f32);
        stage.body.shift(stage.turn.game, sway * DT);
    }

    /// A playbook cannot give a feint a limb, so nothing leads here.
    fn touch(&self, contact: &Contact<'_>) -> Outcome {
        Control::Deflect.with(contact.ball.velocity)
    }
}
