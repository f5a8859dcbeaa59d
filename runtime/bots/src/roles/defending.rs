//! Defending: challenging the ball's owner, and blocking kicks.

use setpiece_sim::MovePhase;
use setpiece_sim::internal::flat;

use crate::intent::{BallAction, Intent, MoveTarget, RolePlan};
use crate::moves::KindTraits;
use crate::perception::{Interception, PlayerView};

/// How far goal-side of the ball a defender waits.
const STAND_OFF: f32 = 7.0;
/// A ball faster than this is blocked, and not controlled.
const BLOCK_SPEED: f32 = 55.0;

/// Stays between the ball's owner and the goal, and goes in for it now and then.
pub(super) fn plan(view: &PlayerView<'_>, interception: Interception) -> RolePlan {
    let (ball, at) = (view.ball(), flat(view.ball().position));
    let goal_side = (view.own_goal() - at).normalize_or_zero();
    let winds_up =
        ball.owner.and_then(|owner| view.state[owner].moves.current).is_some_and(|running| {
            KindTraits::of(&view.game.playbook()[running.id]).is_worth_blocking
                && running.phase(view.game) != MovePhase::Recovery
        });
    if winds_up && view.at().distance(at + goal_side * STAND_OFF) < STAND_OFF * 0.6 {
        return (
            MoveTarget::Cover(view.at()),
            Some(Intent { in_advance: true, ..Intent::new(BallAction::Block, at) }),
        );
    }
    // The draw stays the same for long enough to close the gap and make the challenge.
    let draw = view.rng_for_period(48).share(0);
    // A defender in a big team mostly delays the owner until help comes. A small team challenges more.
    if draw > (2.2 / view.ours().players.len() as f32).min(0.5) {
        return (MoveTarget::Cover(at + flat(ball.velocity) * 0.3 + goal_side * STAND_OFF), None);
    }
    // A slide risks a card, so not with one already, nor where a foul would deny a chance.
    let careful =
        view.me.record.booked || at.distance(view.own_goal()) < 1.2 * view.game.pitch().area_length;
    let action = if draw < if careful { 0.01 } else { 0.09 } {
        BallAction::SlideTackle
    } else {
        BallAction::Tackle
    };
    let intent = Intent::new(action, at + view.upfield() * 20.0);
    (
        MoveTarget::Chase(interception.spot),
        (view.at().distance(at) < 3.0 * STAND_OFF).then_some(intent),
    )
}

/// Blocks an opponent's kick that is coming past.
pub(super) fn block_intent(view: &PlayerView<'_>) -> Option<Intent> {
    let (ball, speed) = (view.ball(), view.ball().velocity.length());
    let theirs = ball.toucher.is_some_and(|last| view.game.place(last).team != view.team);
    let (offset, way) = (view.at() - flat(ball.position), flat(ball.velocity) / speed.max(1.0));
    let coming =
        offset.dot(way) > 0.0 && (offset.x * way.z - offset.z * way.x).abs() < STAND_OFF / 2.0;
    (theirs && speed > BLOCK_SPEED && coming)
        .then(|| Intent::new(BallAction::Block, view.their_goal()))
}
