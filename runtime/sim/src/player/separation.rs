//! Pushes bodies apart, and away from a restart that is not theirs.

use glam::Vec3;

use super::skeleton::HEAD_HEIGHT;
use crate::lanes::set_bits;
use crate::referee::keep_distance;
use crate::{DT, Game, Heading, MAX_PLAYERS, Player, PlayerId, State, Team, flat};

/// The farthest that a tick's pushes move a body. It is more than a sprint covers.
pub(crate) const MAX_PUSH: f32 = 2.0;

/// Every push is worked out from the same positions, so no place in the line-up is favoured.
#[inline(never)]
pub(crate) fn push_apart(game: &Game, state: &mut State) {
    let apart = 2.0 * game.rules().body.radius;
    let maybe_overlapping = maybe_overlapping(&state.players, apart);
    if maybe_overlapping == 0 && state.phase.set_piece().is_none() {
        return;
    }
    let (mut pushes, mut pushed) = ([Vec3::ZERO; MAX_PLAYERS], 0u32);
    for a in set_bits(maybe_overlapping) {
        for b in set_bits(maybe_overlapping & ((1 << a) - 1)) {
            let [one, other] = [a, b].map(|at| &state.players[at]);
            let distance = flat(one.body.position - other.body.position).length_squared();
            if distance < apart * apart && one.is_playing() && other.is_playing() {
                let push = pair_push(game, state, a, b);
                pushes[a] += push;
                pushes[b] -= push;
                pushed |= 1 << a | 1 << b;
            }
        }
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
    for at in set_bits(pushed) {
        let (player, team) = (&mut state.players[at], game.setup().lineup[at].team);
        if player.is_playing() {
            player.body.shift(
                game,
                out_of_goal(game, player, team, pushes[at].clamp_length_max(MAX_PUSH)),
            );
        }
    }
}

/// A bit for each body that may overlap another: one in the same square of a grid, or the next.
///
/// A square is a byte each way, so one instruction compares sixteen pairs. The grid repeats, which
/// only adds a few bodies to look at.
fn maybe_overlapping(players: &[Player], apart: f32) -> u32 {
    /// Whole vector registers, with room for the line-up to slide along by half its length.
    const LANES: usize = MAX_PLAYERS.next_multiple_of(16);
    let (count, per_stud) = (players.len().min(MAX_PLAYERS), 0.99 / apart);
    // The low bits of a large float are the nearest whole number, plus a constant.
    let square = |studs: f32| (studs * per_stud + (3 << 22) as f32).to_bits() as u8;
    let [mut x, mut z] = [[0; 2 * LANES]; 2];
    for (at, player) in players[..count].iter().enumerate() {
        let [here_x, here_z] = [player.body.position.x, player.body.position.z].map(square);
        (x[at], x[at + count], z[at], z[at + count]) = (here_x, here_x, here_z, here_z);
    }
    let gap = |of: &[u8], a: usize, b: usize| of[a].wrapping_add(1).wrapping_sub(of[b]);
    let is_near = |a: usize, b: usize| gap(&x, a, b).max(gap(&z, a, b)) <= 2;
    // Round the line-up, everyone is within half its length after, or before, everyone else.
    let mut hits = [0u8; LANES];
    for step in 1..(count / 2 + 1).min(LANES) {
        (0..LANES).for_each(|at| hits[at] |= u8::from(is_near(at, at + step)));
    }
    let eights = hits.as_chunks().0.iter().map(|&eight| u64::from_le_bytes(eight));
    // The product gathers the low bit of each of eight bytes into its top byte.
    let firsts =
        eights.rfold(0, |bits, it| bits << 8 | it.wrapping_mul(0x0102_0408_1020_4080) >> 56);
    set_bits(firsts as u32 & ((1 << count) - 1)).fold(0, |bits, a| {
        let others = (a + 1..=a + count / 2).filter(|&b| is_near(a, b));
        others.fold(bits | 1 << a, |bits, b| bits | 1 << (b % count))
    })
}

/// How far body `a` is pushed by body `b`, which overlaps it as seen from above.
fn pair_push(game: &Game, state: &State, a: usize, b: usize) -> Vec3 {
    let offset = state.players[a].body.position - state.players[b].body.position;
    if offset.y.abs() >= HEAD_HEIGHT {
        return Vec3::ZERO;
    }
    let anywhere = || {
        let share = game.rng(state.tick, PlayerId(a as u8)).share(b as u64);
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

#[cfg(test)]
mod tests {
    use setpiece_playbook::Ticks;

    use super::*;
    use crate::PlayerRng;

    #[test]
    fn the_grid_misses_no_overlap_and_passes_over_most_who_have_none() {
        let (mut overlapping, mut flagged) = (0, 0);
        for case in 0..2000 {
            let mut players = vec![Player::default(); 1 + case as usize % MAX_PLAYERS];
            for (player, id) in players.iter_mut().zip(0..) {
                let rng = PlayerRng::new(1, Ticks(case), PlayerId(id));
                player.body.position = Vec3::new(rng.signed(0), 0.0, rng.signed(1)) * 30.0;
            }
            let (found, at) =
                (maybe_overlapping(&players, 2.0), |id: usize| players[id].body.position);
            for a in 0..players.len() {
                let overlaps = (0..players.len()).any(|b| a != b && at(a).distance(at(b)) < 2.0);
                assert!(!overlaps || found >> a & 1 == 1, "case {case}");
                overlapping += u32::from(overlaps);
            }
            flagged += found.count_ones();
        }
        assert!(overlapping > 500 && flagged < 4 * overlapping, "{flagged} for {overlapping}");
    }
}
