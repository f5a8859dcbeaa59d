//! Turns a place to go into running input.

use setpiece_playbook::TICK_RATE;
use setpiece_sim::internal::flat;
use setpiece_sim::{Ball, Body, Game, Heading, Input, Vec3};

use crate::intent::MoveTarget;
use crate::perception::PlayerView;

/// Within this distance, a chaser steers at the ball itself and not at its predicted spot.
const CLOSE: f32 = 9.0;
/// In a large match, a player who is farther than this from a spot steers to it less often.
const LONG_RUN: f32 = 12.0;

impl MoveTarget {
    /// Sets the input that runs to this target, and gives the ticks for which it stays valid.
    pub fn steer(self, view: &PlayerView<'_>, input: &mut Input) -> u32 {
        let (game, body, ball) = (view.game, &view.me.body, view.ball());
        *input = Input::default();
        input.sprint = true;
        match self {
            Self::Chase(_)
                if ball.position.y < CLOSE
                    && view.has_reacted()
                    && flat(ball.position - body.position).length() < CLOSE =>
            {
                input.run = close_in(game, body, ball);
                2
            }
            Self::Chase(spot) | Self::Cover(spot) => {
                input.run = toward(game, body, spot, 0.8);
                let is_settled = input.run.is_none() && body.velocity == Vec3::ZERO;
                let is_far = flat(spot - body.position).length_squared() > LONG_RUN * LONG_RUN;
                if view.analysis.is_large && (is_settled || is_far) { 9 } else { 3 }
            }
            Self::Stand(spot) => {
                const NEAR_ENOUGH: f32 = 3.0;
                let (rules, offset) = (&game.playbook().rules().body, flat(spot - body.position));
                let distance = offset.length();
                if distance < NEAR_ENOUGH {
                    input.sprint = false;
                    return u32::MAX;
                }
                (input.run, input.sprint) = (Some(Heading::of(offset)), distance > 2.0 * CLOSE);
                let speed = if input.sprint { rules.sprint_speed } else { rules.run_speed };
                ((distance - NEAR_ENOUGH / 2.0) / speed * TICK_RATE as f32) as u32
            }
        }
    }
}

/// The way to run to get within `near` of a spot, easing off in time to stop there.
fn toward(game: &Game, body: &Body, spot: Vec3, near: f32) -> Option<Heading> {
    let velocity = flat(body.velocity);
    let stopping =
        velocity * (velocity.length() / (2.0 * game.playbook().rules().body.acceleration));
    let left = flat(spot - body.position) - stopping;
    (left.length_squared() > near * near).then(|| Heading::of(left))
}

/// The last few steps to the ball: across its line if it is coming, and after it if it is going.
pub(crate) fn close_in(game: &Game, body: &Body, ball: &Ball) -> Option<Heading> {
    let (at, velocity) = (flat(ball.position), flat(ball.velocity));
    let passing = (flat(body.position) - at).dot(velocity) / velocity.length_squared().max(1.0);
    toward(game, body, at + velocity * if passing > 0.0 { passing.min(0.6) } else { 0.3 }, 0.8)
}
