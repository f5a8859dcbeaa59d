//! Where a bot runs when it is not making a move.

use setpiece_playbook::TICK_RATE;
use setpiece_sim::internal::flat;
use setpiece_sim::{Ball, Body, Game, Heading, Input, MAX_TEAM_SIZE, Restart, Vec3};

use crate::view::View;

/// From here in, a chaser watches the ball and not the spot.
const CLOSE: f32 = 9.0;
/// An opponent nearer than this to a player could cut out a pass to them.
const MARKED: f32 = 20.0;

/// Somewhere to run.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Errand {
    /// To where the ball can be met, and then to the ball itself.
    Chase(Vec3),
    /// To an exact spot, flat out.
    Cover(Vec3),
    /// To about a spot, in no hurry unless it is far.
    Stand(Vec3),
}

impl Errand {
    pub fn spot(self) -> Vec3 {
        let (Self::Chase(spot) | Self::Cover(spot) | Self::Stand(spot)) = self;
        spot
    }

    /// The input for this errand, and the ticks for which it stays good.
    pub fn input(self, view: &View<'_>) -> (Input, u32) {
        let (game, body, ball) = (view.game, &view.me.body, view.ball());
        let mut input = Input::default();
        input.sprint = true;
        match self {
            Self::Chase(_)
                if ball.position.y < CLOSE
                    && flat(ball.position - body.position).length() < CLOSE =>
            {
                input.run = close_in(game, body, ball);
                (input, 2)
            }
            Self::Chase(spot) | Self::Cover(spot) => {
                input.run = toward(game, body, spot, 0.8);
                (input, 3)
            }
            Self::Stand(spot) => {
                const NEAR_ENOUGH: f32 = 3.0;
                let (rules, offset) = (&game.playbook().rules().body, flat(spot - body.position));
                let distance = offset.length();
                if distance < NEAR_ENOUGH {
                    return (Input::default(), u32::MAX);
                }
                (input.run, input.sprint) = (Some(Heading::of(offset)), distance > 2.0 * CLOSE);
                let speed = if input.sprint { rules.sprint_speed } else { rules.run_speed };
                (input, ((distance - NEAR_ENOUGH / 2.0) / speed * TICK_RATE as f32) as u32)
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

/// A player's place in the formation, which follows the ball up, down and across the pitch.
pub(crate) fn formation(view: &View<'_>) -> Vec3 {
    let (pitch, attack) = (view.game.pitch(), view.team.attack());
    let (station, ball) = (view.game.station(view.id), view.picture.focus);
    // From 0 for the back line to 1 for the front, and how far up the pitch the ball is.
    let rank = (1.0
        + (station.x * attack + pitch.circle) / (pitch.half_length * 0.62 - pitch.circle).max(1.0))
    .clamp(0.0, 1.0);
    let progress = ball.x * attack / pitch.half_length;
    let attacking = view.picture.attacking == view.team;
    let (back, front, width) = if attacking {
        (progress * 0.55 - 0.32, progress * 0.45 + 0.55, 1.0)
    } else {
        // A small team has no one to spare, so all of it gets back.
        let spare = view.ours().figures.len() as f32 / MAX_TEAM_SIZE as f32;
        (
            progress * 0.45 - 0.55 + 0.2 * spare,
            progress * 0.4 + 0.5 * spare - 0.15,
            0.55 + 0.35 * spare,
        )
    };
    let up = (back + (front - back) * rank).clamp(-0.88, 0.88);
    // Toward either goal, play narrows to the places from which one can be scored.
    let narrowing = (up.abs() - 0.45).clamp(0.0, 0.5);
    let spot = Vec3::new(
        up * pitch.half_length * attack,
        0.0,
        (station.z * width + ball.z * 0.3) * (1.0 - narrowing),
    );
    let (nearest, distance) = view.nearest_opponent(spot);
    let spot = match nearest.filter(|_| distance < MARKED) {
        Some(marker) if attacking => {
            spot + (spot - marker.at) * ((MARKED - distance) / distance.max(1.0))
        }
        Some(runner) => {
            spot.lerp(runner.at + (view.own_goal() - runner.at).normalize_or_zero() * 8.0, 0.35)
        }
        None => spot,
    };
    pitch.inside(if attacking { onside(view, spot) } else { spot }, 6.0)
}

/// Holds a spot back to the offside line, except now and then for a run beyond it.
fn onside(view: &View<'_>, spot: Vec3) -> Vec3 {
    let exempt = view
        .state
        .phase()
        .set_piece()
        .is_some_and(|piece| matches!(piece.kind, Restart::Corner | Restart::ThrowIn));
    let (attack, line) = (view.team.attack(), view.ours().offside_line);
    let leeway = if view.mood(100).share(0) < 0.3 { 7.0 } else { -4.0 };
    if exempt { spot } else { spot.with_x((spot.x * attack).min(line + leeway) * attack) }
}
