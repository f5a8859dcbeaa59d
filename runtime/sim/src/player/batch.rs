//! Steps, side by side, the players who are only running. On most ticks that is nearly everyone.
//!
//! It does what `Player::step` would with nothing pressed, through the same `BodyPhysics`.

use std::hint::cold_path;

use glam::{Vec2, Vec3Swizzles};

use super::body::{cap_speed, may_be_too_fast, steer};
use super::places::{GroundVectors, LANES};
use super::{Places, Player};
use crate::lanes::{WIDTH, set_bits};
use crate::{Game, Input, MAX_PLAYERS};

/// Steps each player who has an input, is on the ground and is only running. Gives a bit for each.
///
/// The others' lanes of `places` are left meaningless, for the caller to update after their steps.
#[inline(never)]
pub(crate) fn step_in_batch(
    game: &Game,
    players: &mut [Player],
    inputs: &[Input],
    places: &mut Places,
) -> u32 {
    let count = players.len().min(inputs.len()).min(MAX_PLAYERS);
    let (players, inputs, physics) = (&mut players[..count], &inputs[..count], &game.body_physics);
    let mut velocity = GroundVectors::default();
    let (mut ways, mut speeds) = ([Vec2::ZERO; LANES], [0.0; LANES]);
    let (mut others, mut recovering) = (0, 0);
    for lane in 0..count {
        let (player, input) = (&mut players[lane], &inputs[lane]);
        if !(only_runs(player) && input.only_steers()) {
            cold_path();
            others |= 1 << lane;
            continue;
        }
        if player.moves.is_cooling() | !player.rig.is_at_rest() {
            cold_path();
            recovering |= 1 << lane;
        }
        // Who runs and who stands follows no pattern, so nothing here branches on it.
        let heading = input.run.unwrap_or(player.body.facing);
        speeds[lane] = physics.speeds[usize::from(input.run.is_some())][usize::from(input.sprint)];
        ways[lane] = heading.along_ground();
        velocity.set(lane, player.body.velocity.xz());
        player.body.turn(physics, heading);
    }

    let lanes = count.next_multiple_of(WIDTH).min(LANES);
    let mut any_fast = false;
    for lane in 0..lanes {
        let pace = steer(velocity.get(lane), ways[lane] * speeds[lane], physics.grip);
        velocity.set(lane, pace);
        any_fast |= may_be_too_fast(pace);
    }
    if any_fast {
        (0..lanes).for_each(|lane| velocity.set(lane, cap_speed(velocity.get(lane))));
    }
    for lane in 0..lanes {
        let [there, pace] = physics.advance(places.at.get(lane), velocity.get(lane));
        places.at.set(lane, there);
        velocity.set(lane, pace);
    }

    let stepped = ((1 << count) - 1) ^ others;
    for (lane, player) in (0..LANES).zip(players.iter_mut()) {
        if stepped >> lane & 1 == 1 {
            player.body.set_along_ground([places.at.get(lane), velocity.get(lane)]);
        }
    }
    for lane in set_bits(recovering) {
        players[lane].moves.cool_down();
        if !players[lane].rig.is_at_rest() {
            players[lane].pose(game);
        }
    }
    stepped
}

fn only_runs(player: &Player) -> bool {
    let (moves, body) = (&player.moves, &player.body);
    let idle = moves.current.is_none()
        & moves.pressed.is_none()
        & moves.held.is_none()
        & (moves.prone == 0);
    idle & player.is_playing() & ((body.position.y.to_bits() | body.velocity.y.to_bits()) == 0)
}
