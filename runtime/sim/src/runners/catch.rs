//! A catch holds a slow enough ball inside the area, and spills any other.

use glam::Vec3;
use setpiece_playbook::kinds::Catch;

use super::{BallContact, BallControl, FrameDrill, Runner, TouchOutcome};
use crate::contact::parry_direction;

impl Runner for Catch {
    fn frame_drill(&self) -> FrameDrill {
        FrameDrill::Served
    }

    fn touch(&self, contact: &BallContact<'_>) -> TouchOutcome {
        let (game, ball) = (contact.game, contact.ball);
        let speed = ball.velocity.length();
        // Otherwise a keeper could pick the ball up again each time that they had to drop it.
        let again = ball.toucher == Some(contact.player)
            && ball.played.is_some_and(|play| play.player == contact.player);
        if !again
            && speed <= self.hold_speed
            && game.pitch().in_area(game.place(contact.player).team, ball.position)
        {
            return BallControl::Hold.with(Vec3::ZERO);
        }
        let direction =
            parry_direction(&game.rules().keeper, contact.upfield(), ball.velocity, contact.normal);
        BallControl::Deflect.with(direction * (speed * self.spill))
    }
}
