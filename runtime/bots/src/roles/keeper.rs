//! A keeper's choices: save a shot, claim a loose ball, give it out, or guard the goal.

use setpiece_sim::Vec3;
use setpiece_sim::internal::flat;

use super::on_ball;
use super::passing::best_pass;
use crate::intent::{BallAction, Intent, MoveTarget, RolePlan};
use crate::perception::PlayerView;

/// How far out of goal a keeper stands.
const GUARD_DISTANCE: f32 = 4.0;
/// Ticks from a kick until a keeper has seen where it is going.
const REACTION_TICKS: u32 = 12;
/// Ticks for which a keeper holds the ball while the team spreads out.
const HOLD_TICKS: u32 = 70;

pub(super) fn plan(view: &PlayerView<'_>) -> RolePlan {
    let (ball, pitch) = (view.ball(), view.game.pitch());
    let pass = || best_pass(view, f32::MAX, true).map_or(view.their_goal(), |pass| pass.to);
    let since = view.state.tick().0.saturating_sub(view.analysis.played.0);
    if ball.held {
        let ready = ball.owner == Some(view.id) && since > HOLD_TICKS;
        return (
            MoveTarget::Stand(guard_spot(view)),
            ready.then(|| Intent::new(BallAction::Throw, pass())),
        );
    }
    if let Some(crossing) = shot_crossing(view) {
        return match since < REACTION_TICKS {
            true => (MoveTarget::Cover(view.at()), None),
            false => (MoveTarget::Cover(crossing), Some(Intent::new(BallAction::Save, crossing))),
        };
    }
    let theirs = view.theirs().interception.map_or(u32::MAX, |interception| interception.ticks);
    let near = |spot: Vec3| spot.distance(view.own_goal()) < pitch.area_length * 0.4;
    match view
        .my_interception()
        .filter(|interception| interception.ticks <= theirs || near(interception.spot))
    {
        None if view.analysis.focus.distance(view.own_goal()) > 2.0 * pitch.area_length => {
            (MoveTarget::Stand(guard_spot(view)), None)
        }
        None => (MoveTarget::Cover(guard_spot(view)), None),
        Some(interception) if !pitch.in_area(view.team, interception.spot) => {
            on_ball::plan(view, interception)
        }
        Some(interception) => {
            let action = if ball.played.is_some_and(|play| play.player == view.id) {
                BallAction::KeeperKick
            } else {
                BallAction::Gather
            };
            (MoveTarget::Chase(interception.spot), Some(Intent::new(action, pass()).or_any_move()))
        }
    }
}

/// The spot between the ball and the middle of the goal.
pub(super) fn guard_spot(view: &PlayerView<'_>) -> Vec3 {
    view.own_goal()
        + (flat(view.ball().position) - view.own_goal()).normalize_or_zero() * GUARD_DISTANCE
}

/// Where the ball passes the keeper, if it is about to go in or come close.
fn shot_crossing(view: &PlayerView<'_>) -> Option<Vec3> {
    const MARGIN: f32 = 1.5;
    const SECONDS: f32 = 1.3;
    let (pitch, ball) = (view.game.pitch(), view.ball());
    let depth = pitch.depth(view.team, ball.position);
    if ball.owner.is_some() || depth > -ball.velocity.x * view.team.attack() * SECONDS {
        return None;
    }
    let at = view.game.project_to_goal_line(ball, view.team.other())?.at;
    let share = 1.0 - pitch.depth(view.team, view.at()).max(0.0) / depth.max(1.0);
    let passing = flat(ball.position).lerp(flat(at), share.max(0.0)).with_y(at.y);
    (at.z.abs() < pitch.goal_half_width + MARGIN && at.y < pitch.goal_height + MARGIN)
        .then_some(passing)
}
