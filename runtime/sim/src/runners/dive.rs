//! A dive flies along the goal line, parries what it meets, and can be braked.

use glam::Vec3;
use setpiece_playbook::kinds::{Dive, KnownDiveHeight, KnownDiveSide};

use super::{BallContact, BallControl, FrameDrill, MoveTick, Runner, TouchOutcome};
use crate::player::Drive;
use crate::{Heading, parry};

/// The heights of aim from which a dive is a middle one, and a high one.
const MIDDLE_FROM: f32 = 2.2;
const HIGH_FROM: f32 = 5.5;
/// Steering brakes when it is within 60 degrees of straight back along the flight.
const BRAKING: f32 = -0.5;

/// The way that the keeper flies.
fn flight(tick: &MoveTick<'_>) -> Vec3 {
    tick.running.heading.right() * tick.running.side()
}

impl Runner for Dive {
    fn frame_drill(&self) -> FrameDrill {
        FrameDrill::Served
    }

    fn start(&self, tick: &mut MoveTick<'_>) {
        tick.running.heading = Heading::of(Vec3::X * tick.context.team.attack());
        tick.running.mirrored = match self.side.known() {
            KnownDiveSide::Aim => {
                (tick.aim - tick.body.position).dot(tick.running.heading.right()) < 0.0
            }
            KnownDiveSide::Left => true,
            KnownDiveSide::Right => false,
        };
    }

    fn drive(&self, tick: &mut MoveTick<'_>, drive: &mut Drive) {
        drive.face = Some(tick.running.heading);
        if tick.opens() {
            let table = &tick.context.game.rules().dives;
            let (speed, jump) = match (self.height.known(), tick.aim.y) {
                (KnownDiveHeight::Low, _) | (KnownDiveHeight::Aim, ..MIDDLE_FROM) => {
                    (table.low_speed, table.low_jump)
                }
                (KnownDiveHeight::High, _) | (KnownDiveHeight::Aim, HIGH_FROM..) => {
                    (table.high_speed, table.high_jump)
                }
                (KnownDiveHeight::Middle | KnownDiveHeight::Aim, _) => {
                    (table.middle_speed, table.middle_jump)
                }
            };
            tick.body.carry(flight(tick) * (speed * self.power));
            tick.body.jump(jump * self.power);
        }
        if tick.is_committed() {
            drive.wanted = tick.body.is_grounded().then_some(Vec3::ZERO);
        }
    }

    fn brakes(&self, tick: &MoveTick<'_>) -> bool {
        let input = tick.context.input;
        let asked = match self.brake_input {
            Some(_) => input.brake,
            None => input.run.is_some_and(|run| run.forward().dot(flight(tick)) < BRAKING),
        };
        let in_flight = tick.running.age > tick.timeline.window.start && !tick.body.is_grounded();
        self.brake && asked && in_flight
    }

    fn is_barrier(&self) -> bool {
        true
    }

    fn touch(&self, contact: &BallContact<'_>) -> TouchOutcome {
        let (rules, speed) = (&contact.game.rules().keeper, contact.body.velocity.length());
        BallControl::Deflect.with(parry(
            rules,
            contact.upfield(),
            contact.ball.velocity,
            contact.normal,
            speed,
            self.bonus,
        ))
    }
}
