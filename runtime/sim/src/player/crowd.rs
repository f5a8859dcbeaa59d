//! Pushes bodies apart, and away from a restart that is not theirs.

use glam::Vec3;

use super::skeleton::HEAD_HEIGHT;
use super::{Body, on_field};
use crate::{DT, Game, Heading, MAX_PLAYERS, Phase, Place, PlayerId, State, flat};

/// The farthest that a tick's pushes move a body. It is more than a sprint covers.
const MAX_PUSH: f32 = 2.0;

/// Every push is worked out from the same positions, so no place in the line-up is favoured.
pub(crate) fn push_apart(game: &Game, state: &mut State) {
    let apart = 2.0 * game.rules().body.radius;
    let count = state.players.len();
    let (mut spots, mut pushes) = ([Vec3::ZERO; MAX_PLAYERS], [Vec3::ZERO; MAX_PLAYERS]);
    for (spot, player) in spots.iter_mut().zip(&state.players) {
        *spot = player.body.position;
    }
    for a in 1..count {
        for b in 0..a {
            let offset = spots[a] - spots[b];
            if flat(offset).length_squared() >= apart * apart || offset.y.abs() >= HEAD_HEIGHT {
                continue;
            }
            let anywhere = || {
                Heading((game.luck(state.tick, PlayerId(a as u8)).share(b as u64) * 256.0) as u8)
                    .forward()
            };
            let push = flat(offset).try_normalize().unwrap_or_else(anywhere)
                * ((apart - flat(offset).length()) / 2.0);
            pushes[a] += push;
            pushes[b] -= push;
        }
    }
    let ball = state.ball().position;
    for ((player, mut push), &place) in
        state.players.iter_mut().zip(pushes).zip(&game.setup().lineup)
    {
        if matches!(state.phase, Phase::Restart { team, .. } if team != place.team) {
            push += from_restart(game, &player.body, ball, place);
        }
        if push != Vec3::ZERO {
            let push = out_of_goal(game, &player.body, place, push.clamp_length_max(MAX_PUSH));
            player.body.position = on_field(game.pitch(), player.body.position + push);
        }
    }
}

/// Walks an opponent back from a restart, a little faster than they can come in.
fn from_restart(game: &Game, body: &Body, ball: Vec3, place: Place) -> Vec3 {
    let offset = flat(body.position - ball);
    let away = offset.normalize_or(Vec3::X * -place.team.attack());
    let speed = game.rules().body.run_speed + (-body.velocity.dot(away)).max(0.0);
    away * (game.pitch().circle - offset.length()).clamp(0.0, speed * DT)
}

/// The part of a push that does not take a keeper onto or behind their own goal line.
fn out_of_goal(game: &Game, body: &Body, place: Place, push: Vec3) -> Vec3 {
    if !place.keeper {
        return push;
    }
    let (outward, depth) = (place.team.attack(), game.pitch().depth(place.team, body.position));
    let room = (depth - game.rules().body.radius).max(0.0);
    // Behind the line, a push to the side could be a push into the goal.
    Vec3::new((push.x * outward).max(-room) * outward, 0.0, if depth < 0.0 { 0.0 } else { push.z })
}
