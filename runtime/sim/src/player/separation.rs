//! Pushes bodies apart, and away from a restart that is not theirs.

use glam::Vec3;
use setpiece_playbook::Ticks;

use super::skeleton::HEAD_HEIGHT;
use crate::lanes::set_bits;
use crate::referee::{cleared_radius, keep_distance};
use crate::{
    DT, Game, Heading, MAX_PLAYERS, Phase, Player, PlayerId, SetPiece, State, Team, enclosure, flat,
};

/// The farthest that a tick's pushes move a body. It is more than a sprint covers.
pub(crate) const MAX_PUSH: f32 = 2.0;

/// Every push is worked out from the same positions, so no place in the line-up is favoured.
#[inline(never)]
pub(crate) fn push_apart(game: &Game, state: &mut State) {
    let (mut pushes, tick) = (Pushes::default(), state.tick);
    state.players.for_close_pairs(2.0 * game.rules().body.radius, |players, a, b| {
        if players[a].is_playing() && players[b].is_playing() {
            let push = pair_push(game, players, tick, a, b);
            pushes.add(a, push);
            pushes.add(b, -push);
        }
    });
    if let Phase::Restart(piece) = state.phase {
        push_from_restart(game, state, piece, &mut pushes);
    }
    for at in set_bits(pushes.pushed) {
        let (player, team) = (&mut state.players[at], game.setup().lineup[at].team);
        if let Some(each) = pushes.each.as_ref().filter(|_| player.is_playing()) {
            let push = each[at].clamp_length_max(MAX_PUSH);
            let from = player.body.position;
            player.body.shift(game, out_of_goal(game, player, team, push));
            if player.body.position.x.abs() > game.pitch().half_length - game.rules().body.radius {
                enclosure::hold_body(game, &mut player.body, from);
            }
        }
    }
}

/// The sum of a tick's pushes on each body.
#[derive(Default)]
struct Pushes {
    /// Most ticks have none, and are spared from clearing it.
    each: Option<[Vec3; MAX_PLAYERS]>,
    /// A bit for each body that has any.
    pushed: u32,
}

impl Pushes {
    fn add(&mut self, at: usize, push: Vec3) {
        self.each.get_or_insert_default()[at] += push;
        self.pushed |= 1 << at;
    }
}

#[inline(never)]
fn push_from_restart(game: &Game, state: &mut State, piece: SetPiece, pushes: &mut Pushes) {
    let near = match cleared_radius(game, piece.kind) {
        // A stud more leaves room for rounding.
        Some(radius) => state.players.within(piece.spot.point(), radius + 1.0) | 1 << piece.taker.0,
        None => u32::MAX,
    };
    for at in set_bits(near & state.players.everyone()) {
        let (id, player) = (PlayerId(at as u8), &state.players[at]);
        let way = keep_distance(game, piece, id, game.place(id).team, player);
        if way != Vec3::ZERO {
            // A little faster than the player can come the other way.
            let against = (-player.body.velocity.dot(way.normalize_or_zero())).max(0.0);
            pushes.add(at, way.clamp_length_max((game.rules().body.run_speed + against) * DT));
        }
    }
}

/// How far body `a` is pushed by body `b`, which overlaps it as seen from above.
#[inline(never)]
fn pair_push(game: &Game, players: &[Player], tick: Ticks, a: usize, b: usize) -> Vec3 {
    let offset = players[a].body.position - players[b].body.position;
    if offset.y.abs() >= HEAD_HEIGHT {
        return Vec3::ZERO;
    }
    let anywhere = || {
        let share = game.rng(tick, PlayerId(a as u8)).share(b as u64);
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
