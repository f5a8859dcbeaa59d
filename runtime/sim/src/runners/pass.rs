//! A pass picks a team-mate near the aim, and rolls the ball to where they will be.

use glam::Vec3;
use setpiece_playbook::kinds::Pass;

use super::{BallContact, FrameDrill, Runner, TouchOutcome};
use crate::{Body, flat};

/// How many studs from the aim count as much as a radian off its line.
const STUDS_PER_RADIAN: f32 = 200.0;
/// How often the meeting point is worked out from the time that the ball takes to the last one.
const REFINEMENTS: usize = 4;

impl Runner for Pass {
    fn frame_drill(&self) -> FrameDrill {
        FrameDrill::Aimed
    }

    fn touch(&self, contact: &BallContact<'_>) -> TouchOutcome {
        let (solver, speed) = (&contact.solver, contact.speed(self.speed));
        let roll = |target| solver.roll(solver.bearing(target).1, self.arrival_speed, speed);
        let target = receiver(self, contact).map_or(contact.aim, |mate| {
            let start = mate.position + contact.upfield() * self.ahead;
            let after = |seconds: f32| {
                contact.game.pitch().inside(start + mate.velocity * (seconds * self.lead), 1.0)
            };
            (0..REFINEMENTS).fold(start, |target, _| after(roll(target).1))
        });
        contact.kick((solver.bearing(target).0 * roll(target).0, Vec3::ZERO), self.spread)
    }
}

/// The team-mate in the cone who best fits the aim.
fn receiver<'a>(pass: &Pass, contact: &BallContact<'a>) -> Option<&'a Body> {
    let (team, line) =
        (contact.game.place(contact.player).team, contact.solver.bearing(contact.aim).0);
    let mates = contact
        .game
        .setup()
        .players()
        .filter(|&(id, place)| place.team == team && id != contact.player);
    let fits = mates.filter_map(|(id, _)| {
        let body = &Some(&contact.players[id.index()]).filter(|mate| mate.is_playing())?.body;
        let off = libm::acosf(contact.solver.bearing(body.position).0.dot(line).clamp(-1.0, 1.0));
        (off <= pass.cone.to_radians())
            .then(|| (off * STUDS_PER_RADIAN + flat(body.position - contact.aim).length(), body))
    });
    fits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|fit| fit.1)
}
