//! Tries a move out on one player and the ball alone, to see whether it would come off.

use super::shield::{is_screened, needs_a_tackle};
use super::sweep::{BallPath, SLOW_BALL_SPEED, sweep_limbs, sweep_trunk};
use crate::player::{BODY_EXTENT, PlayerContext, TRUNK_RADIUS};
use crate::{Ball, DT, Events, Game, Input, Player, PlayerId, State, flat};

impl Game {
    /// Whether a player's inputs over the next `ticks` would play the match ball, if nobody else
    /// touched it and its owner kept going. It costs far less than predicting the whole match.
    ///
    /// `input` is given each tick's number, from 0, with the player and the ball before it.
    #[doc(hidden)]
    #[inline(never)]
    pub fn dry_run_move(
        &self,
        state: &State,
        id: PlayerId,
        ticks: u32,
        mut input: impl FnMut(u32, &Player, &Ball) -> Input,
    ) -> bool {
        let (mut player, mut ball, team) = (state[id].clone(), *state.ball(), self.place(id).team);
        let (mut events, reach) = (Events::default(), self.rules().possession.reach);
        for tick in 0..ticks {
            let (before, from, input) =
                (player.stance(), ball.position, input(tick, &player, &ball));
            player.step(
                &PlayerContext { game: self, id, team, input, balls: std::slice::from_ref(&ball) },
                &mut events,
            );
            self.physics.fly(&mut ball);
            let Some(running) = player.moves.current else {
                // A jump may come before the press.
                if input.jump {
                    continue;
                }
                return false;
            };
            let is_armed = running.is_armed(self);
            let can_bump = ball.owner != Some(id) && ball.velocity.length() >= SLOW_BALL_SPEED;
            if !is_armed && !can_bump {
                continue;
            }
            let (offset, parting) = (
                flat(ball.position - player.body.position),
                flat(ball.velocity - player.body.velocity),
            );
            let far = reach
                + BODY_EXTENT
                + (ball.velocity.abs() + player.body.velocity.abs()).element_sum() * DT;
            if offset.length_squared() > far * far {
                if is_armed && offset.dot(parting) > 0.0 {
                    return false;
                }
                continue;
            }
            let (after, path) = (player.stance(), BallPath::new(0.0, from, 1.0, ball.position));
            let gap = path.clearance([&before, &after]);
            let armed = (gap <= reach && is_armed)
                .then(|| sweep_limbs(self, [&before, &after], running, &path, ball.velocity));
            let solid = can_bump && gap <= TRUNK_RADIUS + self.physics.radius;
            let bump = solid.then(|| {
                sweep_trunk(self, [&before, &after], &path, ball.velocity - player.body.velocity)
            });
            match (armed.flatten(), bump.flatten()) {
                (None, None) => {}
                (Some(hit), bump) if bump.as_ref().is_none_or(|bump| hit.time <= bump.time) => {
                    let rival = ball
                        .owner
                        .filter(|&owner| self.place(owner).team != team && !player.is_keeper());
                    return rival.is_none_or(|owner| {
                        let mut stance = state[owner].stance();
                        stance.position +=
                            flat(state[owner].body.velocity) * ((tick + 1) as f32 * DT);
                        !needs_a_tackle(self, &ball, running.id)
                            && !is_screened(&stance, after.position, hit.at, self.physics.radius)
                    });
                }
                _ => return false,
            }
        }
        false
    }
}
