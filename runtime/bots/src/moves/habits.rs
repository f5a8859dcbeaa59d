//! Uses of a move that its kind is not for, and which moves each of them could suit.

use setpiece_playbook::kinds::KindRole;
use setpiece_playbook::{Condition, Face, Move, MoveId};
use setpiece_sim::internal::flat;
use setpiece_sim::{Foot, Game, Input, Phase};

use super::catalog::MoveCatalog;
use super::execution::PlannedMove;
use super::kinds::BallEffect;
use crate::intent::MoveTarget;
use crate::perception::PlayerView;
use crate::{Habit, Style};

/// A move that gains less than this on sprinting is no way to travel.
const LEAST_GAIN: f32 = 0.25;
/// A ball that leaves slower than this is no shot.
const SLOWEST_SHOT: f32 = 60.0;
/// A move is spammed when the ball will be within its reach in this many seconds.
const SPAM_SECONDS: f32 = 0.2;
/// The seconds for which a chaser counts on following a ball that is going away.
const RUN_ON_SECONDS: f32 = 0.4;
/// The seconds that a player wants free before the ball arrives.
const READY_SECONDS: f32 = 0.05;
/// A player is on course if this share of their speed is along their way.
const ON_COURSE: f32 = 0.9;
/// A jump cannot be steered, so it needs this much room from the target and from the ball.
const LEAP: f32 = 45.0;
/// How near the ball a player stops travelling, to be free to play it.
const NEAR_BALL: f32 = 2.0;

impl MoveCatalog {
    /// The speed that a team counts on in a race. Part of any run is an ordinary sprint.
    pub(crate) fn top_speed(&self, game: &Game, style: &Style) -> f32 {
        let profiles = style.moves_with(Habit::Travel).filter_map(|id| self.get(id));
        let ways: Vec<_> = profiles.filter_map(|it| it.travel).collect();
        let sprint = game.playbook().rules().body.sprint_speed;
        (sprint + (game.rotation_speed(&ways).0 - sprint).max(0.0) / 3.0).max(1.0)
    }

    /// Whether a habit could make any difference with a move, going by what it was measured to do.
    pub fn suits(&self, id: MoveId, each: &Move, habit: Habit) -> bool {
        let Some(profile) = self.get(id) else { return false };
        let needs = |condition| each.conditions().contains(condition);
        let (role, has_limbs) = (each.kind().role(), profile.reach > 0.0);
        let can_contest = has_limbs && !needs(Condition::WithBall);
        match habit {
            Habit::Avoid | Habit::Favour => true,
            Habit::Travel => profile.ground_gained() > LEAST_GAIN,
            Habit::Spam => can_contest,
            Habit::Challenge => {
                can_contest
                    && role != KindRole::Challenge
                    && !needs(Condition::Keeper)
                    && profile.heights.contains(&0.5)
            }
            Habit::ShootFromRange => {
                let is_aimed = !matches!(profile.traits.effect, BallEffect::Other);
                is_aimed && profile.speed >= SLOWEST_SHOT
            }
            Habit::Jump => {
                has_limbs && profile.heights.end < f32::MAX && !needs(Condition::Grounded)
            }
        }
    }
}

/// Adds to a running input the press of a move that the team travels with, or the jump after one.
#[inline(never)]
pub(crate) fn travel(view: &PlayerView<'_>, target: MoveTarget, input: &mut Input) {
    let Some(heading) = input.run.filter(|_| view.me.moves.current.is_none()) else { return };
    let (ball, sprint, forward) = (view.ball(), view.sprint_speed(), heading.forward());
    let (offset, velocity) = (flat(ball.position) - view.at(), flat(view.me.body.velocity));
    // More speed only makes a turn wider.
    if velocity.dot(forward) < ON_COURSE * velocity.length() {
        return;
    }
    let run_on = match target {
        // Whoever is after the ball runs on with it if it is going away, and does not stop at a spot.
        MoveTarget::Chase(_) | MoveTarget::Cover(_) if !view.me.is_keeper() => {
            ball.velocity.dot(forward).max(0.0) * RUN_ON_SECONDS
        }
        // A pass is played to where its receiver's speed would take them, so a burst spoils it.
        MoveTarget::Stand(_) if view.analysis.attacking == view.team => return,
        MoveTarget::Chase(_) | MoveTarget::Cover(_) | MoveTarget::Stand(_) => 0.0,
    };
    let distance = view.at().distance(target.spot()) + run_on;
    for profile in view.style.moves_with(Habit::Travel).filter_map(|id| view.catalog.get(id)) {
        let Some(way) = profile.travel else { continue };
        let (seconds, pace) = (way.busy.seconds(), velocity.length().max(sprint));
        let covered = seconds * pace + way.gain;
        let closing = flat(ball.velocity) * (seconds + READY_SECONDS)
            - forward * (covered + READY_SECONDS * pace);
        let share = (-offset.dot(closing) / closing.length_squared().max(1.0)).clamp(0.0, 1.0);
        let nearest = (offset + closing * share).length();
        // A push takes the ball along. Any other move must be over, and out of its reach, in time.
        let pushes = matches!(profile.traits.effect, BallEffect::Push { .. });
        let is_too_soon = if ball.owner == Some(view.id) {
            !pushes && nearest < profile.reach
                || offset.dot(forward) + ball.velocity.dot(forward) * seconds
                    < covered - way.gain / 2.0
        } else {
            distance < covered || !pushes && nearest < profile.reach.max(NEAR_BALL)
        };
        if is_too_soon {
            continue;
        }
        if view.game.can_start(view.state, view.id, way.id) {
            let each = &view.game.playbook()[way.id];
            let facing = if each.form.face == Face::Away { -1.0 } else { 1.0 };
            let aim = view.at() + heading.forward() * (distance.max(covered) * facing);
            PlannedMove::new(view, profile, aim).press(view.me, input);
            let mirror = if profile.mirrors && view.foot == Foot::Left { -1.0 } else { 1.0 };
            (input.run, input.sprint) = (Some(heading.turned(way.turn * mirror)), true);
            return;
        }
        let is_fast = view.me.body.velocity.dot(heading.forward()) > sprint + 1.0;
        let has_room = distance.min(offset.length()) > LEAP;
        input.jump |= way.jumps && is_fast && has_room || profile.needs_a_jump;
    }
}

/// A move that the team spams, if a ball that it does not have is about to be within its reach.
#[inline(never)]
pub(crate) fn spam(view: &PlayerView<'_>) -> Option<PlannedMove> {
    let (ball, body) = (view.ball(), &view.me.body);
    let is_theirs = ball.toucher.is_some_and(|last| view.game.place(last).team != view.team);
    if !is_theirs || ball.held || !view.has_reacted() || view.state.phase() != Phase::Playing {
        return None;
    }
    let soon = flat(ball.position - body.position + (ball.velocity - body.velocity) * SPAM_SECONDS);
    let mut profiles = view.style.moves_with(Habit::Spam).filter_map(|id| view.catalog.get(id));
    let profile = profiles.find(|it| {
        soon.length() < it.reach
            && it.heights.contains(&ball.position.y)
            && view.game.can_start(view.state, view.id, it.id)
    })?;
    Some(PlannedMove::new(view, profile, view.their_goal()))
}
