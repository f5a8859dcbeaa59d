//! Steps, side by side, the players who are only running. On most ticks that is nearly everyone.
//!
//! It does what `Player::step` would with nothing pressed, through the same `BodyPhysics::stride`.

use glam::Vec2;

use super::{Drive, Player};
use crate::{Game, Input, MAX_PLAYERS};

/// A whole number of vector registers.
const LANES: usize = MAX_PLAYERS.next_multiple_of(4);

/// A vector for each player, with an array to each axis, so that several are stepped at a time.
#[derive(Default)]
struct Lanes([[f32; LANES]; 2]);

impl Lanes {
    fn get(&self, lane: usize) -> Vec2 {
        Vec2::new(self.0[0][lane], self.0[1][lane])
    }

    fn set(&mut self, lane: usize, value: Vec2) {
        [self.0[0][lane], self.0[1][lane]] = value.to_array();
    }
}

/// Steps each player who has an input, is on the ground and is only running. Gives a bit for each.
#[inline(never)]
pub(crate) fn step_in_batch(game: &Game, players: &mut [Player], inputs: &[Input]) -> u32 {
    let count = players.len().min(inputs.len()).min(MAX_PLAYERS);
    let (players, inputs, body_physics) =
        (&mut players[..count], &inputs[..count], &game.body_physics);
    let [mut at, mut velocity, mut wanted] = <[Lanes; 3]>::default();
    let (rules, mut stepped) = (&game.rules().body, 0);
    for lane in 0..count {
        let (player, input) = (&mut players[lane], &inputs[lane]);
        if !(only_runs(player) && input.only_steers()) {
            continue;
        }
        stepped |= 1 << lane;
        if player.moves.is_cooling() | !player.rig.is_at_rest() {
            step_cooldowns_and_limbs(game, player);
        }
        let ([here, pace], drive) = (player.body.along_ground(), Drive::steering(rules, input));
        let toward = drive.wanted.unwrap_or_default();
        at.set(lane, here);
        velocity.set(lane, pace);
        wanted.set(lane, Vec2::new(toward.x, toward.z));
        player.body.turn(body_physics, drive.face);
    }
    for lane in 0..count.next_multiple_of(4).min(LANES) {
        let now = [at.get(lane), velocity.get(lane)];
        let [there, pace] = body_physics.stride(now, wanted.get(lane), body_physics.grip);
        at.set(lane, there);
        velocity.set(lane, pace);
    }
    for (lane, player) in players.iter_mut().enumerate() {
        if stepped >> lane & 1 == 1 {
            player.body.set_along_ground([at.get(lane), velocity.get(lane)]);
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

/// Counts down cooldowns and springs the limbs back. It is a separate function so that the loop
/// above keeps its registers.
#[cold]
fn step_cooldowns_and_limbs(game: &Game, player: &mut Player) {
    player.moves.cool_down();
    player.pose(game);
}
