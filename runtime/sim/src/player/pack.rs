//! Steps, side by side, the players who are only running. On most ticks that is nearly everyone.
//!
//! It does just what `Player::step` would with nothing pressed, through the same `Legs::stride`.

use glam::Vec2;

use super::{Drive, Legs, Player};
use crate::{Game, Input, MAX_PLAYERS};

/// A whole number of vector registers.
const LANES: usize = MAX_PLAYERS.next_multiple_of(4);

/// Each quantity in an array of its own, which lets the compiler step several players at a time.
#[derive(Default)]
pub(crate) struct Pack {
    count: usize,
    players: [u8; LANES],
    at: [[f32; LANES]; 2],
    velocity: [[f32; LANES]; 2],
    wanted: [[f32; LANES]; 2],
}

impl Pack {
    /// Takes on a player's step if they are on the ground and only running, and says whether it did.
    #[inline(always)]
    pub fn admit(&mut self, game: &Game, index: usize, player: &mut Player, input: &Input) -> bool {
        let moves = &mut player.moves;
        let idle = moves.current.is_none()
            & moves.pressed.is_none()
            & moves.held.is_none()
            & (moves.prone == 0);
        let level = (player.body.position.y.to_bits() | player.body.velocity.y.to_bits()) == 0;
        if !(idle & level & input.only_steers()) || self.count >= LANES {
            return false;
        }
        moves.cool_down();
        if !player.rig.is_at_rest() {
            player.pose(game);
        }
        let (drive, [at, velocity]) =
            (Drive::steering(&game.rules().body, input), player.body.along_ground());
        player.body.turn(&game.legs, drive.face);
        let (wanted, lane) = (drive.wanted.unwrap_or_default(), self.count);
        [self.at[0][lane], self.at[1][lane]] = at.to_array();
        [self.velocity[0][lane], self.velocity[1][lane]] = velocity.to_array();
        [self.wanted[0][lane], self.wanted[1][lane]] = [wanted.x, wanted.z];
        self.players[lane] = index as u8;
        self.count += 1;
        true
    }

    /// Moves everyone who was admitted.
    #[inline]
    pub fn run(&mut self, game: &Game, players: &mut [Player]) {
        self.stride(&game.legs);
        for lane in 0..self.count.min(LANES) {
            let body = &mut players[usize::from(self.players[lane])].body;
            body.set_along_ground([of(&self.at, lane), of(&self.velocity, lane)]);
        }
    }

    fn stride(&mut self, legs: &Legs) {
        for lane in 0..self.count.next_multiple_of(4).min(LANES) {
            let now = [of(&self.at, lane), of(&self.velocity, lane)];
            let [at, velocity] = legs.stride(now, of(&self.wanted, lane), legs.grip);
            [self.at[0][lane], self.at[1][lane]] = at.to_array();
            [self.velocity[0][lane], self.velocity[1][lane]] = velocity.to_array();
        }
    }
}

fn of(arrays: &[[f32; LANES]; 2], lane: usize) -> Vec2 {
    Vec2::new(arrays[0][lane], arrays[1][lane])
}
