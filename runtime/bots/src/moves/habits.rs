//! Uses of a move that its kind is not for, and which moves each of them could suit.

use setpiece_playbook::kinds::KindRole;
use setpiece_playbook::{Condition, Face, Move, MoveId};
use setpiece_sim::internal::flat;
use setpiece_sim::{Foot, Input, Phase};

use super::catalog::MoveCatalog;
use super::execution::PlannedMove;
use super::kinds::BallEffect;
use crate::Habit;
use crate::intent::MoveTarget;
use crate::perception::PlayerView;

/// A move that gains less than this on sprinting is no way to travel.
const LEAST_GAIN: f32 = 0.25;
/// A ball that leaves slower than this is no shot.
const SLOWEST_SHOT: f32 = 60.0;
/// A move is spammed when the ball will be within its reach in this many seconds.
const SPAM_SECONDS: f32 = 0.2;
/// How near the ball a player stops travelling, to be free to play it.
const NEAR_BALL: f32 = 5.0;

impl MoveCatalog {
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
pub(crate) fn travel(view: &PlayerView<'_>, target: MoveTarget, input: &mut Input) {
    let Some(heading) = input.run.filter(|_| view.me.moves.current.is_none()) else { return };
    let is_chasing = matches!(target, MoveTarget::Chase(_));
    let distance = view.at().distance(target.spot());
    if is_chasing && view.at().distance(flat(view.ball().position)) < NEAR_BALL {
        return;
    }
    for profile in view.style.moves_with(Habit::Travel).filter_map(|id| view.catalog.get(id)) {
        let Some(way) = profile.travel else { continue };
        let covered = way.busy.seconds() * view.sprint_speed() + way.gain;
        if distance < covered / 2.0 {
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
        let is_fast = view.me.body.velocity.dot(heading.forward()) > view.sprint_speed() + 1.0;
        input.jump |= way.jumps && is_fast || profile.needs_a_jump;
    }
}

/// A move that the team spams, if a ball that it does not have is about to be within its reach.
pub(crate) fn spam(view: &PlayerView<'_>) -> Option<PlannedMove> {
    let (ball, body) = (view.ball(), &view.me.body);
    let is_theirs = ball.toucher.is_some_and(|last| view.game.place(last).team != view.team);
    if !is_theirs || ball.held || view.state.phase() != Phase::Playing {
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
