//! Shots that are served at a keeper.

use std::ops::Range;

use setpiece_playbook::{MoveId, Ticks};
use setpiece_sim::{Heading, Vec3};

use super::Retry;
use crate::scenarios::keeper::Keeper;
use crate::scenarios::trial::{KEEPER, Trial};

/// The speed of a shot, as a multiple of a sprint.
const SHOT_SPEED: Range<f32> = 2.2..3.2;

/// Whether the keeper gets a hand to a shot from close range.
pub(super) fn reflex(trial: &mut Trial<'_>) -> Option<bool> {
    let mut keeper = Keeper::new(trial)?;
    let target = target(trial);
    let seconds = keeper.0.reaction() + trial.between(0.03..0.2);
    Some(face_shot(trial, &mut keeper, target, seconds).is_some())
}

/// Whether the keeper saves a shot and then its follow-up, which for the same dive goes to the same
/// corner.
pub(super) fn second(trial: &mut Trial<'_>, retry: Retry) -> Option<bool> {
    let mut keeper = Keeper::new(trial)?;
    let [first_target, other_target] = [target(trial), target(trial)];
    let [first_flight, second_flight] = [(); 2].map(|()| trial.between(0.5..0.7));
    let pause = Ticks::from_seconds(trial.between(0.2..2.0));
    let Some(first) = face_shot(trial, &mut keeper, first_target, first_flight) else {
        return Some(false);
    };
    retry.narrow(&mut keeper.0.moves, first);
    // The rebound is served too. Left alone, most parries would run out of play or out of range.
    trial.serve(Keeper::post(trial) - Vec3::X * 30.0, Vec3::ZERO);
    for _ in 0..pause.0 {
        keeper.act(trial);
        trial.step();
    }
    let target = match retry {
        Retry::AnyMove => other_target,
        Retry::SameMove => first_target,
    };
    Some(face_shot(trial, &mut keeper, target, second_flight).is_some())
}

/// A point beside the keeper's post that needs a dive.
fn target(trial: &mut Trial<'_>) -> Vec3 {
    let pitch = trial.game.pitch();
    let (up, across) = (trial.between(0.08..0.7), trial.either_side(0.3..0.8));
    Keeper::post(trial) + Vec3::new(0.0, up * pitch.goal_height, across * pitch.goal_half_width)
}

/// Serves a shot that takes `seconds` to reach `target`, and gives the move that saved it.
fn face_shot(
    trial: &mut Trial<'_>,
    keeper: &mut Keeper,
    target: Vec3,
    seconds: f32,
) -> Option<MoveId> {
    let line = Heading::FORWARD.turned(trial.between(-15.0..15.0)).forward();
    let distance = trial.rules().body.sprint_speed * trial.between(SHOT_SPEED) * seconds;
    trial.serve_to((target - line * distance).with_y(trial.rules().ball.radius), target, seconds);
    let limit = Ticks(trial.now).seconds() + seconds + 0.2;
    while trial.runs_within(limit) {
        keeper.act(trial);
        trial.step();
        if let Some(id) = trial.touch_by(KEEPER) {
            return Some(id);
        }
    }
    None
}
