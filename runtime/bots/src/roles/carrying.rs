//! Finds the way to run with the ball.

use setpiece_sim::internal::flat;
use setpiece_sim::lanes::{self, at_least, at_most, set_bits};
use setpiece_sim::{Heading, Vec3};

use super::prospects::Prospects;
use crate::Tendency::{CarryCaution, Momentum};
use crate::perception::TEAM_LANES;

/// The ways that are weighed, in 256ths of a turn from straight at goal.
const TURNS: [i8; 8] = [0, 22, -22, 48, -48, 80, -80, -128];
/// How far along each the carrier looks.
const LOOK_AHEAD: f32 = 14.0;
/// How far inside the lines they stay.
const MARGIN: f32 = 3.0;
/// The distances from the ball's way at which an opponent is at their most dangerous, and harmless.
const DANGER: (f32, f32) = (3.0, 17.0);
/// The chance that an opponent who is right in the way wins the ball.
const TACKLE_CHANCE: f32 = 0.6;
/// The share of that which is left to one behind, from whom the carrier's body shields the ball.
const SHIELDED: f32 = 0.35;

/// A number for each way that is weighed.
type Ways = [f32; TURNS.len()];

/// A way to run with the ball.
#[derive(Clone, Copy)]
pub(super) struct CarryOption {
    pub to: Vec3,
    pub worth: f32,
}

pub(super) fn best_carry(prospects: &Prospects<'_>) -> CarryOption {
    let Prospects { view, from, .. } = *prospects;
    let straight = Heading::of(view.their_goal() - from);
    let pace = flat(view.me.body.velocity) / view.sprint_speed();
    let ways = TURNS.map(|turn| Heading(straight.0.wrapping_add_signed(turn)).forward());
    let (x, z): (Ways, Ways) = (lanes::each(|at| ways[at].x), lanes::each(|at| ways[at].z));
    let way = |lane: usize| Vec3::new(x[lane], 0.0, z[lane]);
    let end = |lane| from + way(lane) * LOOK_AHEAD;
    let inside = |lane| view.game.pitch().inside(end(lane), MARGIN);
    let mut kept: Ways = lanes::each(|lane| {
        1.0 - at_most(inside(lane).distance_squared(end(lane)).sqrt() / LOOK_AHEAD, 1.0)
    });
    // Anyone farther than this is harmless along every way, with a stud to spare for rounding.
    let range = LOOK_AHEAD / 2.0 + DANGER.1 + 1.0;
    let distances = view.theirs().places.distances_squared(from);
    for near in set_bits(lanes::bits_where::<TEAM_LANES>(|it| distances[it] < range * range)) {
        let opponent = view.theirs().places.get(near);
        kept = lanes::each(|lane| {
            let distance = opponent.distance_squared(from + way(lane) * (LOOK_AHEAD / 2.0)).sqrt();
            let near = at_most(at_least((DANGER.1 - distance) / (DANGER.1 - DANGER.0), 0.0), 1.0);
            let facing = if (opponent - from).dot(way(lane)) > 0.0 { 1.0 } else { SHIELDED };
            kept[lane] * (1.0 - near * near * facing * TACKLE_CHANCE)
        });
    }
    let arrivals: Ways = prospects.arrivals(&std::array::from_fn(inside), LOOK_AHEAD / 2.0);
    let speed = pace.length();
    let worths: Ways = lanes::each(|lane| {
        prospects.gamble(arrivals[lane], kept[lane], view.style[CarryCaution])
            - view.style[Momentum] * (speed - pace.dot(way(lane))) / 2.0
    });
    let worth = worths.iter().fold(f32::MIN, |best, &worth| at_least(worth, best));
    let best = set_bits(lanes::bits_where::<{ TURNS.len() }>(|lane| worths[lane] == worth)).next();
    CarryOption { to: best.map_or(from + view.upfield(), inside), worth }
}
