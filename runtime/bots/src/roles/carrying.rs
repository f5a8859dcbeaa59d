//! Finds the way to run with the ball.

use setpiece_sim::internal::flat;
use setpiece_sim::{Heading, Vec3};

use super::prospects::Prospects;
use crate::Tendency::{CarryCaution, Momentum};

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
    let mut best = CarryOption { to: from + view.upfield(), worth: f32::MIN };
    for turn in TURNS {
        let way = Heading(straight.0.wrapping_add_signed(turn)).forward();
        let (to, middle) = (from + way * LOOK_AHEAD, from + way * (LOOK_AHEAD / 2.0));
        let inside = view.game.pitch().inside(to, MARGIN);
        let mut kept = 1.0 - (inside.distance(to) / LOOK_AHEAD).min(1.0);
        for opponent in &view.theirs().players {
            let distance = opponent.at.distance_squared(middle);
            if distance < DANGER.1 * DANGER.1 {
                let near = ((DANGER.1 - distance.sqrt()) / (DANGER.1 - DANGER.0)).min(1.0);
                let facing = if (opponent.at - from).dot(way) > 0.0 { 1.0 } else { SHIELDED };
                kept *= 1.0 - near * near * facing * TACKLE_CHANCE;
            }
        }
        let arrival = prospects.gain(inside) + prospects.room(inside, LOOK_AHEAD / 2.0);
        let worth = prospects.gamble(arrival, kept, view.style[CarryCaution])
            - view.style[Momentum] * (pace.length() - pace.dot(way)) / 2.0;
        if worth > best.worth {
            best = CarryOption { to: inside, worth };
        }
    }
    best
}
