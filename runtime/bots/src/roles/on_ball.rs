//! What a player does on getting to the ball: shoot, clear, control, pass or dribble.

use setpiece_sim::Vec3;
use setpiece_sim::internal::flat;

use super::passing::best_pass;
use super::shooting::{is_in_shooting_range, shot_target};
use crate::intent::{BallAction, Intent, MoveTarget, RolePlan};
use crate::perception::{Interception, PlayerView};

/// An opponent nearer than this is about to challenge.
const PRESSURE_DISTANCE: f32 = 12.0;
/// A ball that is closing faster than this needs a touch to control it.
const CONTROL_SPEED: f32 = 34.0;
/// A ball higher than this is played on the volley or with the head.
const HIGH_BALL: f32 = 2.0;
/// A ball that is more ticks away than this needs no intent yet.
const PLAN_AHEAD_TICKS: u32 = 36;

pub(super) fn plan(view: &PlayerView<'_>, interception: Interception) -> RolePlan {
    (
        MoveTarget::Chase(interception.spot),
        (interception.ticks <= PLAN_AHEAD_TICKS)
            .then(|| choose_intent(view, interception).or_any_move()),
    )
}

fn choose_intent(view: &PlayerView<'_>, interception: Interception) -> Intent {
    let (ball, chance, goal) = (view.ball(), view.rng().share(1 << 32), view.their_goal());
    let (at, mine) = (interception.spot, ball.owner == Some(view.id));
    let high =
        interception.height > HIGH_BALL || ball.position.y > HIGH_BALL && ball.velocity.y > 0.0;
    if is_in_shooting_range(view, at) {
        let action = match (high, chance < 0.3) {
            (true, true) => BallAction::ShootAcrobatically,
            (true, false) => BallAction::ShootHighBall,
            (false, _) => BallAction::Shoot,
        };
        return Intent::new(action, shot_target(view));
    }
    if !mine && chance < 0.5 && is_scramble(view, at) {
        return Intent::new(
            if high { BallAction::ClearHighBall } else { BallAction::LongBall },
            spot_behind_own_goal(view, at),
        );
    }
    let way = dribble_direction(view, at);
    let pressed = view.space(at + way * PRESSURE_DISTANCE / 3.0) < PRESSURE_DISTANCE;
    let onward = at + way * 20.0;
    if !mine && (high || (ball.velocity - view.me.body.velocity).length() > CONTROL_SPEED) {
        let flick_on = (high && view.space(at) < PRESSURE_DISTANCE / 2.0)
            .then(|| best_pass(view, 50.0, true))
            .flatten();
        return flick_on.map_or(Intent::new(BallAction::Control, onward), |pass| {
            Intent::new(BallAction::FlickOn, pass.to)
        });
    }
    let wide = at.distance(goal) < 2.0 * view.game.pitch().area_length && !pressed;
    let needed = if pressed {
        14.0
    } else if wide {
        26.0
    } else {
        38.0
    };
    match best_pass(view, 130.0, true) {
        Some(pass) if pass.value > needed && chance < 0.85 => pass.intent(view),
        _ if pressed
            && chance < 0.5
            && at.distance(view.own_goal()) < 1.8 * view.game.pitch().area_length =>
        {
            let touchline = view.game.pitch().half_width.copysign(at.z);
            Intent::new(
                BallAction::LongBall,
                (at + view.upfield() * 70.0).with_z(touchline * (0.6 + chance)),
            )
        }
        _ if pressed && mine && chance > 0.97 => Intent::new(BallAction::Feint, onward),
        _ if pressed && mine && chance > 0.85 => Intent::new(BallAction::TakeOn, onward),
        _ => Intent::new(BallAction::Dribble, onward),
    }
}

/// Whether a loose ball is so near the team's own goal, and an opponent, that a corner is safer.
fn is_scramble(view: &PlayerView<'_>, at: Vec3) -> bool {
    let pitch = view.game.pitch();
    pitch.depth(view.team, at) < pitch.area_length * 0.7 && view.space(at) < 1.5 * PRESSURE_DISTANCE
}

/// A spot over the team's own goal line, well wide of the post on the ball's side.
fn spot_behind_own_goal(view: &PlayerView<'_>, at: Vec3) -> Vec3 {
    let wide = (at.z.abs().max(view.game.pitch().goal_half_width) + 25.0).copysign(at.z);
    (view.own_goal() - view.upfield() * 10.0).with_z(wide)
}

/// The direction to dribble in: at goal, bent away from the nearest opponent and from the lines.
fn dribble_direction(view: &PlayerView<'_>, at: Vec3) -> Vec3 {
    let straight = (view.their_goal() - at).normalize_or(view.upfield());
    let (nearest, distance) = view.nearest_opponent(at + straight * PRESSURE_DISTANCE / 2.0);
    let aside = straight.cross(Vec3::Y);
    let swerve = nearest.map_or(0.0, |opponent| {
        (1.0 - distance / (1.6 * PRESSURE_DISTANCE))
            .max(0.0)
            .copysign((at - opponent.at).dot(aside))
    });
    flat(
        view.game.pitch().inside(at + (straight + aside * swerve * 1.6).normalize() * 20.0, 8.0)
            - at,
    )
    .normalize_or(straight)
}
