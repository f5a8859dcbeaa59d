//! Taking a restart, and standing ready for one.

use setpiece_playbook::Ticks;
use setpiece_sim::SetPiece;
use setpiece_sim::internal::KnownRestart;

use super::formation::formation_position;
use super::keeper::guard_spot;
use super::passing::{HEAD_HIGH, best_pass};
use super::prospects::Prospects;
use super::shooting::{is_in_shooting_range, shot_target};
use crate::Tendency::RestartWait;
use crate::intent::{BallAction, Intent, MoveTarget, RolePlan};
use crate::perception::PlayerView;

/// The ticks for which a taker tries from where they stand.
const STEP_UP_AFTER: u32 = 60;
/// The farthest that a throw-in is aimed.
const THROW_RANGE: f32 = 55.0;

pub(super) fn plan(view: &PlayerView<'_>, piece: SetPiece) -> RolePlan {
    if view.id != piece.taker {
        let spot = match piece.kind.known() {
            KnownRestart::KickOff => view.at(),
            KnownRestart::Penalty if view.me.is_keeper() => view.at(),
            _ if view.me.is_keeper() => guard_spot(view),
            KnownRestart::Penalty
            | KnownRestart::ThrowIn
            | KnownRestart::Corner
            | KnownRestart::GoalKick
            | KnownRestart::FreeKick
            | KnownRestart::DropBall => formation_position(view),
        };
        return (MoveTarget::Stand(spot), None);
    }
    // A taker gives the team time to get forward, but not so long that the referee steps in.
    let limit = Ticks::from_seconds(view.game.playbook().rules().referee.restart_limit).0;
    let wait = Ticks::from_seconds(view.style[RestartWait]).0;
    let wait_ticks = match piece.kind.known() {
        KnownRestart::Corner | KnownRestart::GoalKick | KnownRestart::FreeKick => wait,
        KnownRestart::KickOff
        | KnownRestart::ThrowIn
        | KnownRestart::Penalty
        | KnownRestart::DropBall => wait / 3,
    };
    let waited = limit.saturating_sub(piece.left.into());
    let ready = piece.wait == 0 && waited >= wait_ticks.min(limit / 2);
    // A taker who cannot reach the ball from where they were put steps up to it.
    let target = if waited > wait_ticks + STEP_UP_AFTER {
        MoveTarget::Chase(piece.spot.point())
    } else {
        MoveTarget::Stand(view.at())
    };
    (target, ready.then(|| taker_intent(view, piece).or_any_move()))
}

#[inline(never)]
fn taker_intent(view: &PlayerView<'_>, piece: SetPiece) -> Intent {
    let (spot, goal) = (piece.spot.point(), view.their_goal());
    let pass = |range, offside| {
        let prospects = Prospects::new(view, spot);
        let best = best_pass(&prospects, range, offside);
        best.or_else(|| best_pass(&prospects, f32::MAX, false)).map(|pass| pass.intent)
    };
    match piece.kind.known() {
        KnownRestart::Penalty => Intent::new(BallAction::Shoot, shot_target(view)),
        KnownRestart::FreeKick if is_in_shooting_range(view, spot) => {
            Intent::new(BallAction::Shoot, shot_target(view))
        }
        KnownRestart::ThrowIn => pass(THROW_RANGE, false)
            .unwrap_or(Intent::new(BallAction::LongBall, spot.lerp(goal, 0.2)))
            .by(BallAction::Throw),
        KnownRestart::Corner if view.ours().ids.len() > 3 => {
            let danger = goal - view.upfield() * view.game.pitch().area_length / 2.0;
            let mates = view.ours().players().filter(|mate| mate.id != view.id).map(|mate| mate.at);
            let target = mates.min_by(|a, b| a.distance(danger).total_cmp(&b.distance(danger)));
            Intent::new(BallAction::Cross, target.unwrap_or(danger).with_y(HEAD_HIGH))
        }
        KnownRestart::KickOff
        | KnownRestart::Corner
        | KnownRestart::GoalKick
        | KnownRestart::FreeKick
        | KnownRestart::DropBall => pass(f32::MAX, piece.kind.known() != KnownRestart::GoalKick)
            .unwrap_or(Intent::new(BallAction::Dribble, goal)),
    }
}
