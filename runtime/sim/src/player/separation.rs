//! Pushes bodies apart, and away from a restart that is not theirs.

use glam::Vec3;

use super::Places;
use super::places::LANES;
use super::skeleton::HEAD_HEIGHT;
use crate::lanes::set_bits;
use crate::referee::keep_distance;
use crate::{DT, Game, Heading, MAX_PLAYERS, Player, PlayerId, State, Team, flat};

/// The farthest that a tick's pushes move a body. It is more than a sprint covers.
pub(crate) const MAX_PUSH: f32 = 2.0;

/// Every push is worked out from the same positions, so no place in the line-up is favoured.
#[inline(never)]
pub(crate) fn push_apart(game: &Game, state: &mut State, places: &Places) {
    let apart = 2.0 * game.rules().body.radius;
    let maybe_overlapping = maybe_overlapping(places, apart);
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

/// The bytes in a vector register.
const BYTES: usize = 16;
/// Room for the line-up twice, in whole registers.
const ROOM: usize = 2 * MAX_PLAYERS.next_multiple_of(BYTES);

/// A bit for each body that overlaps another as seen from above, or just touches one.
fn maybe_overlapping(places: &Places, apart: f32) -> u32 {
    set_bits(close_on_grid(places, apart)).fold(0, |bits, lane| {
        let at = places.at.get(lane);
        let close = places.within(Vec3::new(at.x, 0.0, at.y), apart);
        bits | if close == 1 << lane { 0 } else { close }
    })
}

/// A bit for at least one of each two bodies that are within two squares of each other on a grid.
///
/// A square is a byte each way, so one instruction compares sixteen pairs. The grid repeats, which
/// only adds a few bodies to look at.
#[inline(never)]
fn close_on_grid(places: &Places, apart: f32) -> u32 {
    let (count, per_stud) = (places.count.min(MAX_PLAYERS), 1.98 / apart);
    let [mut x, mut z] = [[0; ROOM]; 2];
    for (squares, studs) in [(&mut x, &places.at.x), (&mut z, &places.at.z)] {
        let mut once = [0; LANES];
        for (square, studs) in once.iter_mut().zip(studs) {
            // The low bits of a large float are the nearest whole number, plus a constant.
            *square = (studs * per_stud + (3 << 22) as f32).to_bits() as u8;
        }
        squares[..LANES].copy_from_slice(&once);
        squares[count..count + LANES].copy_from_slice(&once);
    }
    let mut bits = 0;
    for first in (0..count).step_by(BYTES) {
        // Round the line-up, everyone is within half its length after, or before, everyone else.
        let lanes = first..first + count / 2 + BYTES;
        let hits = close_to_a_later_one(&x[lanes.clone()], &z[lanes]);
        let eights = hits.as_chunks().0.iter().map(|&eight| u64::from_le_bytes(eight));
        // The product gathers the low bit of each of eight bytes into its top byte.
        let gathered =
            eights.rfold(0, |bits, it| bits << 8 | it.wrapping_mul(0x0102_0408_1020_4080) >> 56);
        bits |= (gathered as u32) << first;
    }
    bits & places.everyone()
}

/// For each of the first squares, 1 if it is close to one that follows it in the same lane of a
/// later window. Inlined, it would not be vectorised.
#[inline(never)]
fn close_to_a_later_one(x: &[u8], z: &[u8]) -> [u8; BYTES] {
    let mut windows = x.array_windows::<BYTES>().zip(z.array_windows::<BYTES>());
    let mut closeness = [0u8; BYTES];
    if let Some((x, z)) = windows.next() {
        let gap = |a: u8, b: u8| a.wrapping_add(2).wrapping_sub(b);
        for (later_x, later_z) in windows {
            // With a plain minimum, the outer loop would be the one that is vectorised.
            for (at, total) in closeness.iter_mut().enumerate() {
                let gap = gap(x[at], later_x[at]).max(gap(z[at], later_z[at]));
                *total = total.saturating_add(5u8.saturating_sub(gap));
            }
        }
    }
    closeness.map(|total| total.min(1))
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
            let mut places = Places::default();
            places.fill(&players);
            let (found, at) =
                (maybe_overlapping(&places, 2.0), |id: usize| players[id].body.position);
            for a in 0..players.len() {
                let overlaps = (0..players.len()).any(|b| a != b && at(a).distance(at(b)) < 2.0);
                assert!(!overlaps || found >> a & 1 == 1, "case {case}");
                overlapping += u32::from(overlaps);
            }
            flagged += close_on_grid(&places, 2.0).count_ones();
        }
        assert!(overlapping > 500 && flagged < 2 * overlapping, "{flagged} for {overlapping}");
    }
}
