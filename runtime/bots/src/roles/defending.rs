//! Defending near the ball: pressing its owner, backing that up, and blocking kicks.

use setpiece_sim::internal::flat;
use setpiece_sim::{MovePhase, Vec3};

use super::carrying::best_carry;
use super::formation::formation_position;
use super::prospects::Prospects;
use crate::Tendency::{Anticipation, Blocks, Challenges, Cover, CoverDepth, Slides, StandOff};
use crate::intent::{BallAction, Intent, MoveTarget, RolePlan};
use crate::perception::PlayerView;

/// A ball faster than this is blocked, and not controlled.
const BLOCK_SPEED: f32 = 55.0;
/// How far from a kick's line a block can stop it.
const BLOCK_WIDTH: f32 = 3.5;
/// The distances from a kicker between which a defender blocks, and does not challenge.
const BLOCK_RANGE: std::ops::Range<f32> = 5.0..16.0;
/// The ticks for which a defender keeps to a choice of whether to go in.
const CHALLENGE_PERIOD: u32 = 48;
/// How much rarer a slide is from a player who has a yellow card.
const CAREFUL: f32 = 0.4;

fn goal_side(view: &PlayerView<'_>, of: Vec3, distance: f32) -> Vec3 {
    of + ((view.own_goal() - of) * 0.6).clamp_length_max(distance)
}

/// Where the ball is about to be.
fn ahead_of_ball(view: &PlayerView<'_>) -> Vec3 {
    flat(view.ball().position + view.ball().velocity * view.style[Anticipation])
}

/// Gets between the ball's owner and the goal, and goes in when a challenge would reach.
pub(super) fn press(view: &PlayerView<'_>) -> RolePlan {
    let spot = goal_side(view, ahead_of_ball(view), view.style[StandOff]);
    (MoveTarget::Cover(spot), challenge(view))
}

/// Heads for an opponent who is about to get the ball at `spot`.
pub(super) fn close_down(view: &PlayerView<'_>, spot: Vec3) -> RolePlan {
    let gap = view.style[StandOff] + view.at().distance(spot) / 4.0;
    (MoveTarget::Cover(goal_side(view, spot, gap)), block(view))
}

/// Stays behind the first defender, and takes over if they are beaten.
pub(super) fn cover(view: &PlayerView<'_>, is_theirs: bool) -> RolePlan {
    let (ball, goal) = (view.analysis.focus, view.own_goal());
    let first = view.ours().interception.map(|it| flat(view.state[it.player].body.position));
    let is_beaten = first.is_none_or(|first| first.distance(goal) > ball.distance(goal));
    if is_theirs && is_beaten {
        return press(view);
    }
    let behind = goal_side(view, ball, view.style[CoverDepth]);
    let spot = formation_position(view).lerp(behind, view.style[Cover]);
    (MoveTarget::Cover(spot), opportunity(view, is_theirs))
}

/// What a player who is not going for the ball does if it comes their way.
pub(super) fn opportunity(view: &PlayerView<'_>, is_theirs: bool) -> Option<Intent> {
    if is_theirs { challenge(view) } else { block(view) }
}

fn challenge(view: &PlayerView<'_>) -> Option<Intent> {
    let (style, at) = (view.style, flat(view.ball().position));
    let distance = view.at().distance(at);
    if distance > view.catalog.challenge_range || view.is_busy() {
        return None;
    }
    let rng = view.rng_for_period(CHALLENGE_PERIOD);
    if rng.share(2) < style[Blocks] && BLOCK_RANGE.contains(&distance) && faces_a_kick(view) {
        return Some(Intent { in_hope: true, ..Intent::new(BallAction::Block, at) });
    }
    let slides = rng.share(1) < style[Slides] * if view.me.record.booked { CAREFUL } else { 1.0 };
    let action = if slides { BallAction::SlideTackle } else { BallAction::Tackle };
    let way_out = || best_carry(&Prospects::new(view, at)).to;
    (rng.share(0) < style[Challenges]).then(|| Intent::new(action, way_out()))
}

/// Whether the owner has been winding up a kick for long enough to be seen, with this player
/// between them and the goal.
fn faces_a_kick(view: &PlayerView<'_>) -> bool {
    let kick = view.ball().owner.and_then(|owner| view.state[owner].moves.current);
    kick.is_some_and(|running| {
        view.catalog.get(running.id).is_some_and(|it| it.traits.is_worth_blocking)
            && matches!(running.phase(view.game), MovePhase::WindUp | MovePhase::Charging)
            && u32::from(running.age + running.charge) * 2 >= view.skill.keeper_reaction
            && is_in_line(view, view.own_goal() - view.ball().position)
    })
}

fn is_in_line(view: &PlayerView<'_>, direction: Vec3) -> bool {
    let (offset, way) =
        (view.at() - flat(view.ball().position), flat(direction).normalize_or_zero());
    offset.dot(way) > 0.0 && (offset.x * way.z - offset.z * way.x).abs() < BLOCK_WIDTH
}

/// Blocks an opponent's kick that is coming past.
fn block(view: &PlayerView<'_>) -> Option<Intent> {
    let ball = view.ball();
    let is_theirs = ball.toucher.is_some_and(|last| view.game.place(last).team != view.team);
    (is_theirs && ball.velocity.length() > BLOCK_SPEED && is_in_line(view, ball.velocity))
        .then(|| Intent::new(BallAction::Block, view.their_goal()))
}
