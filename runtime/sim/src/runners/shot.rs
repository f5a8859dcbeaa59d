//! A shot charges while its input is held, and its power follows the charge.

use std::f32::consts::TAU;

use glam::Vec3;
use setpiece_playbook::kinds::Shot;

use super::{BallContact, FrameDrill, Runner, TouchOutcome};

impl Runner for Shot {
    fn frame_drill(&self) -> FrameDrill {
        FrameDrill::FullCharge
    }

    fn touch(&self, contact: &BallContact<'_>) -> TouchOutcome {
        let power = self.tap_power + (1.0 - self.tap_power) * contact.running.power(contact.game);
        let spin = Vec3::Y.cross(contact.solver.bearing(contact.aim).0) * (self.topspin * TAU);
        contact.kick(
            contact.solver.through(
                contact.aim,
                contact.speed(self.speed) * power,
                spin,
                self.max_lift,
            ),
            self.spread,
        )
    }
}
