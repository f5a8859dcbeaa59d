//! Pushes bodies apart, and away from a restart that is not theirs.

use glam::Vec3;

use super::on_field;
use super::skeleton::HEAD_HEIGHT;
use crate::referee::keep_distance;
use crate::{DT, Game, Heading, MAX_PLAYERS, Player, PlayerId, State, Team, flat};

/// The farthest that a tick's pushes move a body. It is more than a sprint covers.
const MAX_PUSH: f32 = 2.0;
/// Places in the arrays of positions: a whole number of vector registers.
const LANES: usize = MAX_PLAYERS.next_multiple_of(8);

/// Every push is worked out from the same positions, so no place in the line-up is favoured.
pub(crate) fn push_apart(game: &Game, state: &mut State) {
    let apart = 2.0 * game.rules().body.radius;
    let (mut xs, mut zs) = ([f32::INFINITY; LANES], [f32::INFINITY; LANES]);
    for ((x, z), player) in xs.iter_mut().zip(&mut zs).zip(&state.players) {
        (*x, *z) = (player.body.position.x, player.body.position.z);
    }
    let mut pushes = [Vec3::ZERO; MAX_PLAYERS];
    for (a, push) in pushes.iter_mut().enumerate().take(state.players.len()) {
        // Counting has no branch, so it runs several lanes at a time. A body is near itself.
        let is_near = |b: usize| {
            (xs[b] - xs[a]) * (xs[b] - xs[a]) + (zs[b] - zs[a]) * (zs[b] - zs[a]) < apart * apart
        };
        if (0..LANES).map(|b| u32::from(is_near(b))).sum::<u32>() > 1 {
            *push = (0..LANES)
                .filter(|&b| b != a && is_near(b))
                .map(|b| shove(game, state, a, b))
                .sum();
        }
    }
    let piece = state.phase.set_piece();
    for ((player, mut push), (id, place)) in
        state.players.iter_mut().zip(pushes).zip(game.setup().players())
    {
        if let Some(piece) = piece {
            // A little faster than the player can come the other way.
            let way = keep_distance(game, piece, id, place.team, player);
            let against = (-player.body.velocity.dot(way.normalize_or_zero())).max(0.0);
            push += way.clamp_length_max((game.rules().body.run_speed + against) * DT);
        }
        if push != Vec3::ZERO && player.is_playing() {
            let push = out_of_goal(game, player, place.team, push.clamp_length_max(MAX_PUSH));
            player.body.position = on_field(game.pitch(), player.body.position + push);
        }
    }
}

/// How far body `a` is pushed by body `b`, which overlaps it as seen from above.
fn shove(game: &Game, state: &State, a: usize, b: usize) -> Vec3 {
    let offset = state.players[a].body.position - state.players[b].body.position;
    if offset.y.abs() >= HEAD_HEIGHT {
        return Vec3::ZERO;
    }
    let anywhere = || {
        let share = game.luck(state.tick, PlayerId(a.max(b) as u8)).share(a.min(b) as u64);
        Heading((share * 256.0) as u8).forward() * if a > b { 1.0 } else { -1.0 }
    };
    flat(offset).try_normalize().unwrap_or_else(anywhere)
        * (game.rules().body.radius - flat(offset).length() / 2.0)
}

/// The part of a push that does not take a keeper onto or behind their own goal line.
fn out_of_goal(game: &Game, player: &Player, team: Team, push: Vec3) -> Vec3 {
    if !player.is_keeper() {
        return push;
    }
    let (outward, depth) = (team.attack(), game.pitch().depth(team, player.body.position));
    let room = (depth - game.rules().body.radius).max(0.0);
    // Behind the line, a push to the side could be a push into the goal.
    Vec3::new((push.x * outward).max(-room) * outward, 0.0, if depth < 0.0 { 0.0 } else { push.z })
}
