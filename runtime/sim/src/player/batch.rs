//! Steps, side by side, the players who are only running. On most ticks that is nearly everyone.
//!
//! It does what `Player::step` would with nothing pressed, through the same `BodyPhysics`.

use std::hint::cold_path;

use glam::{Vec2, Vec3Swizzles};
use setpiece_playbook::limits::MAX_BODY_SPEED;

use super::Player;
use super::body::steer;
use super::ground_vectors::{GroundVectors, LANES, whole_registers};
use crate::lanes::set_bits;
use crate::{Game, Heading, Input, MAX_PLAYERS};

/// The most speed along either axis that the batch takes. On each axis a runner's speed stays
/// between what it was and what they want, so under this they never need the cap on a body's speed.
const FASTEST: f32 = 0.7 * MAX_BODY_SPEED;

/// A copy of what running needs of each player. It is kept from tick to tick, so that a player who
/// only runs is written to and never read.
#[derive(Clone, Default)]
pub(super) struct Batch {
    places: GroundVectors,
    velocities: GroundVectors,
    facings: [Heading; LANES],
    /// The way and the speed that each one's input asks for on this tick.
    ways: [Vec2; LANES],
    speeds: [f32; LANES],
    /// A bit for each player who is doing more than run, whatever their input.
    busy: u32,
    /// A bit for each who has a cooldown, or limbs that are not at rest.
    recovering: u32,
}

impl Batch {
    pub fn places(&self) -> &GroundVectors {
        &self.places
    }

    /// Copies a player who may have changed.
    #[inline]
    pub fn load(&mut self, lane: usize, player: &Player) {
        let with = |bits: u32, is_set: bool| bits & !(1 << lane) | u32::from(is_set) << lane;
        self.load_body(lane, player);
        self.busy = with(self.busy, !only_runs(player));
        self.recovering = with(self.recovering, is_recovering(player));
    }

    #[inline(always)]
    fn load_body(&mut self, lane: usize, player: &Player) {
        self.places.set(lane, player.body.position.xz());
        self.velocities.set(lane, player.body.velocity.xz());
        self.facings[lane] = player.body.facing;
    }

    /// Steps each player who has an input and is only running. Gives a bit for each of the others.
    #[inline(never)]
    pub fn step(&mut self, game: &Game, players: &mut [Player], inputs: &[Input]) -> u32 {
        let count = players.len().min(MAX_PLAYERS);
        let (players, everyone) = (&mut players[..count], (1 << count) - 1);
        let rules = &game.rules().body;
        if rules.run_speed > FASTEST || rules.sprint_speed > FASTEST || inputs.is_empty() {
            return everyone;
        }
        let runners = self.read_inputs(game, &inputs[..inputs.len().min(count)]) & !self.busy;
        self.stride(game, count);
        // Putting the few others back is quicker than asking about each player in turn.
        for lane in set_bits(everyone ^ runners) {
            self.load_body(lane, &players[lane]);
        }
        for (lane, player) in (0..MAX_PLAYERS).zip(players.iter_mut()) {
            player.body.set_along_ground([self.places.get(lane), self.velocities.get(lane)]);
            player.body.facing = self.facings[lane];
        }
        for lane in set_bits(self.recovering & runners) {
            let player = &mut players[lane];
            player.moves.cool_down();
            if !player.rig.is_at_rest() {
                player.pose(game);
            }
            self.recovering ^= u32::from(!is_recovering(player)) << lane;
        }
        everyone ^ runners
    }

    /// Notes where each input steers. Gives a bit for each that does nothing else.
    #[inline(never)]
    fn read_inputs(&mut self, game: &Game, inputs: &[Input]) -> u32 {
        let speeds = [[0.0; 2], [game.rules().body.run_speed, game.rules().body.sprint_speed]];
        let mut only_steer = (1 << inputs.len()) - 1;
        for (lane, input) in (0..MAX_PLAYERS).zip(inputs) {
            if !input.only_steers() {
                cold_path();
                only_steer ^= 1 << lane;
            }
            // Who runs and who stands follows no pattern, so nothing here branches on it.
            let way = input.run.unwrap_or(self.facings[lane]);
            self.ways[lane] = way.along_ground();
            self.speeds[lane] = speeds[usize::from(input.run.is_some())][usize::from(input.sprint)];
            self.facings[lane] = game.body_physics.turned(self.facings[lane], way);
        }
        only_steer
    }

    /// Moves every lane on by a tick. Nothing in these loops branches.
    #[inline(never)]
    fn stride(&mut self, game: &Game, count: usize) {
        let Self { places, velocities, ways, speeds, .. } = self;
        let physics = &game.body_physics;
        // As one loop, each lane's chain is too long for the processor to overlap it with the next.
        for lane in 0..whole_registers(count) {
            velocities
                .set(lane, steer(velocities.get(lane), ways[lane] * speeds[lane], physics.grip));
        }
        for lane in 0..whole_registers(count) {
            let [place, velocity] = physics.advance(places.get(lane), velocities.get(lane));
            places.set(lane, place);
            velocities.set(lane, velocity);
        }
    }
}

fn is_recovering(player: &Player) -> bool {
    player.moves.is_cooling() | !player.rig.is_at_rest()
}

fn only_runs(player: &Player) -> bool {
    let (moves, body) = (&player.moves, &player.body);
    let idle = moves.current.is_none()
        & moves.pressed.is_none()
        & moves.held.is_none()
        & (moves.prone == 0);
    let is_on_ground = (body.position.y.to_bits() | body.velocity.y.to_bits()) == 0;
    let is_slow = (body.velocity.x.abs() <= FASTEST) & (body.velocity.z.abs() <= FASTEST);
    idle & player.is_playing() & is_on_ground & is_slow
}
