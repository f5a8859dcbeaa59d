//! Pushes bodies apart, and away from a restart that is not theirs.

use glam::Vec3;

use super::skeleton::HEAD_HEIGHT;
use crate::referee::keep_distance;
use crate::{DT, Game, Heading, MAX_PLAYERS, Player, PlayerId, State, Team, flat};

/// The farthest that a tick's pushes move a body. It is more than a sprint covers.
pub(crate) const MAX_PUSH: f32 = 2.0;
/// Strips along the pitch and across it. They repeat, which only adds a few pairs to look at.
const STRIPS: usize = 64;

/// Every push is worked out from the same positions, so no place in the line-up is favoured.
pub(crate) fn push_apart(game: &Game, state: &mut State) {
    let apart = 2.0 * game.rules().body.radius;
    // Each body is entered in two neighbouring strips each way, so bodies that overlap share one.
    let (mut along, mut across, per_stud) = ([0u32; STRIPS], [0u32; STRIPS], 0.99 / apart);
    let (mut pushes, mut pushed) = ([Vec3::ZERO; MAX_PLAYERS], 0u32);
    for (a, player) in state.players.iter().enumerate().filter(|each| each.1.is_playing()) {
        let [x, z] =
            [player.body.position.x, player.body.position.z].map(|at| whole(at * per_stud));
        let [x, z] = [x, z].map(|strip| [strip % STRIPS, strip.wrapping_add(1) % STRIPS]);
        for b in members((along[x[0]] | along[x[1]]) & (across[z[0]] | across[z[1]])) {
            if flat(player.body.position - state.players[b].body.position).length_squared()
                < apart * apart
            {
                let push = shove(game, state, a, b);
                pushes[a] += push;
                pushes[b] -= push;
                pushed |= 1 << a | 1 << b;
            }
        }
        x.into_iter().for_each(|strip| along[strip] |= 1 << a);
        z.into_iter().for_each(|strip| across[strip] |= 1 << a);
    }
    if let Some(piece) = state.phase.set_piece() {
        for (player, (id, place)) in state.players.iter().zip(game.setup().players()) {
            let way = keep_distance(game, piece, id, place.team, player);
            if way != Vec3::ZERO {
                // A little faster than the player can come the other way.
                let against = (-player.body.velocity.dot(way.normalize_or_zero())).max(0.0);
                pushes[id.index()] +=
                    way.clamp_length_max((game.rules().body.run_speed + against) * DT);
                pushed |= 1 << id.0;
            }
        }
    }
    for at in members(pushed) {
        let (player, team) = (&mut state.players[at], game.setup().lineup[at].team);
        if player.is_playing() {
            player.body.shift(
                game,
                out_of_goal(game, player, team, pushes[at].clamp_length_max(MAX_PUSH)),
            );
        }
    }
}

/// The nearest whole number to `value`, plus a constant: the low bits of a large float.
fn whole(value: f32) -> usize {
    (value + (3 << 22) as f32).to_bits() as usize
}

/// The positions of a number's set bits.
fn members(bits: u32) -> impl Iterator<Item = usize> {
    let rest = std::iter::successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)));
    rest.take_while(|&bits| bits != 0).map(|bits| bits.trailing_zeros() as usize)
}

/// How far body `a` is pushed by body `b`, which overlaps it as seen from above.
fn shove(game: &Game, state: &State, a: usize, b: usize) -> Vec3 {
    let offset = state.players[a].body.position - state.players[b].body.position;
    if offset.y.abs() >= HEAD_HEIGHT {
        return Vec3::ZERO;
    }
    let anywhere = || {
        let share = game.luck(state.tick, PlayerId(a as u8)).share(b as u64);
        Heading((share * 256.0) as u8).forward()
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
