//! What a player does on getting to the ball: shoot, clear, control, pass or dribble.

use setpiece_sim::Vec3;

use super::carrying::best_carry;
use super::passing::{best_pass, best_pass_above};
use super::prospects::Prospects;
use super::shooting::{is_in_shooting_range, long_shot_worth, shoots_from_range, shot_target};
use crate::Tendency::{Acrobatics, Clearing, ControlSpeed, Feints, FlickOns, TakeOns};
use crate::intent::{BallAction, Intent, MoveTarget, RolePlan};
use crate::perception::{Interception, PlayerView};

/// An opponent nearer than this is about to challenge.
const CHALLENGED: f32 = 11.0;
/// A ball higher than this is played on the volley or with the head.
const HIGH_BALL: f32 = 2.0;
/// A ball that is more ticks away than this needs no intent yet.
const PLAN_AHEAD_TICKS: u32 = 36;
/// The farthest that a header finds a team-mate.
const HEADER_RANGE: f32 = 50.0;
/// How far up the pitch a clearance is aimed.
const CLEARANCE: f32 = 80.0;
/// The ticks for which a player keeps to a choice of trick.
const TRICK_PERIOD: u32 = 40;

#[inline(never)]
pub(super) fn plan(view: &PlayerView<'_>, interception: Interception) -> RolePlan {
    let is_close = view.at().distance(interception.spot) < 2.0 * CHALLENGED;
    let is_due = interception.ticks <= PLAN_AHEAD_TICKS && is_close && !view.is_busy();
    (
        MoveTarget::Chase(interception.spot),
        is_due.then(|| choose_intent(view, interception).or_any_move()),
    )
}

fn choose_intent(view: &PlayerView<'_>, interception: Interception) -> Intent {
    let (ball, style, chance) =
        (view.ball(), view.style, view.rng_for_period(TRICK_PERIOD).share(0));
    let (at, is_mine) = (interception.spot, ball.owner == Some(view.id));
    let is_high =
        interception.height > HIGH_BALL || ball.position.y > HIGH_BALL && ball.velocity.y > 0.0;
    if is_in_shooting_range(view, at) {
        let action = match (is_high, chance < style[Acrobatics]) {
            (true, true) => BallAction::ShootAcrobatically,
            (true, false) => BallAction::ShootHighBall,
            (false, _) => BallAction::Shoot,
        };
        return Intent::new(action, shot_target(view));
    }
    if shoots_from_range(view, at) {
        return Intent::new(BallAction::ShootFromRange, shot_target(view));
    }
    let is_pressed = view.space(at) < CHALLENGED;
    let from_home = at.distance(view.own_goal()) / view.game.pitch().area_length;
    let is_loose = ball.toucher.is_none_or(|last| view.game.place(last).team != view.team);
    if is_pressed && is_loose && from_home < style[Clearing] {
        let action = if is_high { BallAction::ClearHighBall } else { BallAction::LongBall };
        return Intent::new(action, clearance_target(view, at));
    }
    let prospects = Prospects::new(view, at);
    if is_high
        && !is_mine
        && is_pressed
        && chance < style[FlickOns]
        && let Some(pass) = best_pass(&prospects, HEADER_RANGE, true)
    {
        return Intent::new(BallAction::FlickOn, pass.intent.aim);
    }
    let carry = best_carry(&prospects);
    let is_fast = (ball.velocity - view.me.body.velocity).length() > style[ControlSpeed];
    if !is_mine && (is_high || is_fast) {
        return Intent::new(BallAction::Control, carry.to);
    }
    let pass = best_pass_above(&prospects, f32::MAX, true, carry.worth);
    if long_shot_worth(view, at) > Some(pass.map_or(carry.worth, |pass| pass.worth)) {
        return Intent::new(BallAction::Shoot, shot_target(view));
    }
    if let Some(pass) = pass {
        return pass.intent;
    }
    let action = match is_pressed && is_mine {
        true if chance < style[Feints] => BallAction::Feint,
        true if chance < style[Feints] + style[TakeOns] => BallAction::TakeOn,
        true | false => BallAction::Dribble,
    };
    Intent::new(action, carry.to)
}

/// Up the nearer wing, or behind for a corner from so deep that turning is too slow.
pub(super) fn clearance_target(view: &PlayerView<'_>, at: Vec3) -> Vec3 {
    let pitch = view.game.pitch();
    let is_facing_home = view.me.body.velocity.dot(view.upfield()) < 0.0;
    if is_facing_home && pitch.depth(view.team, at) < pitch.area_length / 2.0 {
        let wide = at.z.abs().max(pitch.goal_half_width) + 2.0 * pitch.goal_half_width;
        return (view.own_goal() - view.upfield() * pitch.goal_depth).with_z(wide.copysign(at.z));
    }
    (at + view.upfield() * CLEARANCE).with_z((pitch.half_width * 0.4).copysign(at.z))
}
