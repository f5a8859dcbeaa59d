//! A keeper's choices: save a shot, claim a loose ball, give it out, or guard the goal.

use setpiece_playbook::{TICK_RATE, Ticks};
use setpiece_sim::internal::flat;
use setpiece_sim::{MovePhase, Vec3};

use super::on_ball::{self, clearance_target};
use super::passing::best_pass_above;
use super::prospects::Prospects;
use super::shooting::{shoots_from_range, shot_target};
use crate::Tendency::{KeeperDepth, KeeperRush, RestartWait};
use crate::intent::{BallAction, Intent, MoveTarget, RolePlan};
use crate::perception::{Interception, PlayerView};

/// A keeper who has found no save that reaches by this many ticks from the goal dives anyway.
const LAST_MOMENT: u32 = 12;
/// A shot is point-blank from this multiple of the distance that it covers in a reaction time.
const POINT_BLANK: f32 = 1.2;
/// Beyond this many lengths of the area, the ball is too far away for a keeper to keep up with.
const WATCHFUL_RANGE: f32 = 2.5;

pub(super) fn plan(view: &PlayerView<'_>) -> RolePlan {
    let (ball, pitch) = (view.ball(), view.game.pitch());
    let at = flat(ball.position);
    if ball.held {
        let since = view.state.tick().0.saturating_sub(view.analysis.played.0);
        let wait = Ticks::from_seconds(view.style[RestartWait]).0;
        let is_ready = ball.owner == Some(view.id) && since > wait;
        return (MoveTarget::Stand(guard_spot(view)), is_ready.then(|| give_out(view, at)));
    }
    if let Some((crossing, ticks)) = shot_crossing(view) {
        let save =
            Intent { in_hope: ticks < LAST_MOMENT, ..Intent::new(BallAction::Save, crossing) };
        return (MoveTarget::Cover(crossing), Some(save));
    }
    if let Some(interception) =
        view.my_interception().filter(|it| !pitch.in_area(view.team, it.spot))
    {
        return on_ball::plan(view, interception);
    }
    let is_at_feet = ball.owner.is_some_and(|owner| {
        let is_close = at.distance(view.own_goal()) < pitch.area_length * view.style[KeeperRush];
        owner == view.id || is_close && view.game.place(owner).team != view.team
    });
    let spot = if is_at_feet { Some(at) } else { claim(view).map(|it| it.spot) };
    match spot.or(view.my_interception().map(|it| it.spot)) {
        Some(spot) => {
            let has_played = ball.played.is_some_and(|play| play.player == view.id)
                && ball.toucher == Some(view.id);
            let action = if has_played { BallAction::KeeperKick } else { BallAction::Gather };
            (MoveTarget::Chase(spot), Some(outlet(view, at).by(action).or_any_move()))
        }
        None if is_point_blank(view) => {
            let spread = Intent { in_hope: true, ..Intent::new(BallAction::Spread, at) };
            (MoveTarget::Cover(guard_spot(view)), Some(spread))
        }
        None if at.distance(view.own_goal()) > WATCHFUL_RANGE * pitch.area_length => {
            (MoveTarget::Stand(guard_spot(view)), None)
        }
        None => (MoveTarget::Cover(guard_spot(view)), None),
    }
}

/// Whether an opponent is winding up a shot from so close that there will be no time to react.
fn is_point_blank(view: &PlayerView<'_>) -> bool {
    let Some(shooter) = view.theirs().interception.map(|it| &view.state[it.player]) else {
        return false;
    };
    shooter.moves.current.is_some_and(|running| {
        let speed = view.catalog.get(running.id).map_or(0.0, |it| it.shot_speed());
        let unseen = speed * Ticks(view.skill.keeper_reaction).seconds();
        view.at().distance(flat(shooter.body.position)) < unseen * POINT_BLANK
            && running.phase(view.game) != MovePhase::Recovery
    })
}

/// The loose ball that the team's keeper goes for: one that they get to before anyone else.
pub(super) fn claim(view: &PlayerView<'_>) -> Option<Interception> {
    let ticks = |it: Option<Interception>| it.map_or(u32::MAX, |it| it.ticks);
    let others = ticks(view.theirs().interception).min(ticks(view.ours().interception));
    view.ours().keeper_interception.filter(|it| it.ticks <= others)
}

fn give_out(view: &PlayerView<'_>, at: Vec3) -> Intent {
    if shoots_from_range(view, at) {
        return Intent::new(BallAction::ShootFromRange, shot_target(view));
    }
    outlet(view, at).by(BallAction::Throw)
}

#[inline(never)]
fn outlet(view: &PlayerView<'_>, at: Vec3) -> Intent {
    let pass = best_pass_above(&Prospects::new(view, at), f32::MAX, true, 0.0);
    let punt = || Intent::new(BallAction::LongBall, clearance_target(view, at));
    pass.map_or_else(punt, |pass| pass.intent)
}

/// The spot between the ball and the middle of the goal.
pub(super) fn guard_spot(view: &PlayerView<'_>) -> Vec3 {
    let out = (flat(view.ball().position) - view.own_goal()) / 2.0;
    view.own_goal() + out.clamp_length_max(view.style[KeeperDepth])
}

/// Where the ball passes the keeper and in how many ticks, if it is about to go in or come close.
fn shot_crossing(view: &PlayerView<'_>) -> Option<(Vec3, u32)> {
    const MARGIN: f32 = 1.5;
    const SECONDS: f32 = 1.3;
    let (pitch, ball) = (view.game.pitch(), view.ball());
    let (depth, speed) =
        (pitch.depth(view.team, ball.position), -ball.velocity.dot(view.upfield()));
    if ball.owner.is_some() || depth > speed * SECONDS {
        return None;
    }
    let at = view.game.project_to_goal_line(ball, view.team.other())?.at;
    let share = (1.0 - pitch.depth(view.team, view.at()).max(0.0) / depth.max(1.0)).max(0.0);
    let passing = flat(ball.position).lerp(flat(at), share).with_y(at.y);
    let ticks = (depth * share / speed.max(1.0) * TICK_RATE as f32) as u32;
    (at.z.abs() < pitch.goal_half_width + MARGIN && at.y < pitch.goal_height + MARGIN)
        .then_some((passing, ticks))
}
