//! A dive flies along the goal line, parries what it meets, and can be braked.

use glam::Vec3;
use setpiece_playbook::kinds::{Dive, DiveHeight, DiveSide};

use super::{Contact, Control, Outcome, Runner, Stage};
use crate::player::Drive;
use crate::{Heading, parry};

/// The heights of aim from which a dive is a middle one, and a high one.
const MIDDLE_FROM: f32 = 2.2;
const HIGH_FROM: f32 = 5.5;
/// Steering brakes when it is within 60 degrees of straight back along the flight.
const BRAKING: f32 = -0.5;

/// The way that the keeper flies.
fn flight(stage: &Stage<'_>) -> Vec3 {
    stage.running.heading.right() * stage.running.side()
}

impl Runner for Dive {
    fn start(&self, stage: &mut Stage<'_>) {
        stage.running.heading = Heading::of(Vec3::X * stage.turn.team.attack());
        stage.running.mirrored = match self.side {
            DiveSide::Aim => {
                (stage.aim - stage.body.position).dot(stage.running.heading.right()) < 0.0
            }
            side => side == DiveSide::Left,
        };
    }

    fn drive(&self, stage: &mut Stage<'_>, drive: &mut Drive) {
        drive.face = Some(stage.running.heading);
        if stage.opens() {
            let table = &stage.turn.game.rules().dives;
            let (speed, jump) = match (self.height, stage.aim.y) {
                (DiveHeight::Low, _) | (DiveHeight::Aim, ..MIDDLE_FROM) => {
                    (table.low_speed, table.low_jump)
                }
                (DiveHeight::High, _) | (DiveHeight::Aim, HIGH_FROM..) => {
                    (table.high_speed, table.high_jump)
                }
                _ => (table.middle_speed, table.middle_jump),
            };
            stage.body.carry(flight(stage) * (speed * self.power));
            stage.body.jump(jump * self.power);
        }
        if stage.is_committed() {
            drive.wanted = stage.body.is_grounded().then_some(Vec3::ZERO);
        }
    }

    fn brakes(&self, stage: &Stage<'_>) -> bool {
        let input = stage.turn.input;
        let asked = match self.brake_input {
            Some(_) => input.brake,
            None => input.run.is_some_and(|run| run.forward().dot(flight(stage)) < BRAKING),
        };
        let in_flight = stage.running.age > stage.script.window.start && !stage.body.is_grounded();
        self.brake && asked && in_flight
    }

    fn is_barrier(&self) -> bool {
        true
    }

    fn touch(&self, contact: &Contact<'_>) -> Outcome {
        let (rules, speed) = (&contact.game.rules().keeper, contact.body.velocity.length());
        Control::Deflect.with(parry(
            rules,
            contact.upfield(),
            contact.ball.velocity,
            contact.normal,
            speed,
            self.bonus,
        ))
    }
}
