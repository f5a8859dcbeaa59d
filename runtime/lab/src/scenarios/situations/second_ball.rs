//! A player who must play the ball twice in quick succession.

use std::ops::Range;

use setpiece_playbook::{MoveId, Ticks};
use setpiece_sim::internal::flat;
use setpiece_sim::{Heading, Vec3};

use super::{Retry, at_feet, closing_defender};
use crate::scenarios::controller::{Controller, Movement};
use crate::scenarios::repertoire::MoveUse;
use crate::scenarios::trial::{ATTACKER, DEFENDER, Trial};

/// Seconds that a trial goes on after the defender was due.
const OVERTIME: f32 = 0.7;

/// Whether the player plays the ball again before the defender does.
pub(super) fn ricochet(
    trial: &mut Trial<'_>,
    with: MoveUse,
    retry: Retry,
    time: Range<f32>,
) -> Option<bool> {
    let limit = time.end + OVERTIME;
    let [mut player, mut defender] = under_pressure(trial, with, time)?;
    let Some(first) = next_touch(trial, &mut player, Some(&mut defender), limit) else {
        return Some(false);
    };
    retry.narrow(&mut player.moves, first);
    let away = Heading::FORWARD.turned(trial.between(-60.0..60.0)).forward();
    let speed = trial.rules().body.run_speed * trial.between(0.05..0.35);
    trial.serve(flat(trial.state.ball().position), away * speed);
    Some(next_touch(trial, &mut player, Some(&mut defender), limit).is_some())
}

/// Whether the player makes both touches before the defender makes one.
pub(super) fn two_touches(
    trial: &mut Trial<'_>,
    [first, second]: [MoveUse; 2],
    time: Range<f32>,
) -> Option<bool> {
    let (finishes, limit) = (trial.repertoire(second)?, time.end + OVERTIME);
    let [mut player, mut defender] = under_pressure(trial, first, time)?;
    if next_touch(trial, &mut player, Some(&mut defender), limit).is_none() {
        return Some(false);
    }
    player.moves = finishes;
    // A skill's later touches are not the finish.
    while let Some(id) = next_touch(trial, &mut player, Some(&mut defender), limit) {
        if player.moves.contains(&id) {
            return Some(true);
        }
    }
    Some(false)
}

/// Whether the player heads a cross, and then heads it again as it drops.
pub(super) fn header(trial: &mut Trial<'_>, retry: Retry) -> Option<bool> {
    let moves = trial.repertoire(MoveUse::Header)?;
    let mut player = Controller::new(trial, ATTACKER, moves, Movement::SprintToBall);
    trial.place(ATTACKER, Vec3::ZERO, Heading::FORWARD, 0.0);
    let from = Heading::FORWARD.turned(trial.between(-50.0..50.0)).forward() * 25.0;
    let (height, flight) = (trial.between(5.0..7.0), trial.between(0.7..0.9));
    trial.serve_to(from.with_y(height), Vec3::Y * height, flight);
    let Some(first) = next_touch(trial, &mut player, None, flight + 0.3) else {
        return Some(false);
    };
    retry.narrow(&mut player.moves, first);
    let (from, hang) = (trial.state.ball().position, trial.between(0.6..2.2));
    let drift = Vec3::new(trial.between(0.0..4.0), 0.0, trial.between(-4.0..4.0)) * hang;
    trial.serve_to(from, from + drift, hang);
    let limit = Ticks(trial.now).seconds() + hang + 0.3;
    Some(next_touch(trial, &mut player, None, limit).is_some())
}

/// A player with the ball at their feet, and a defender who is closing in.
fn under_pressure(
    trial: &mut Trial<'_>,
    with: MoveUse,
    time: Range<f32>,
) -> Option<[Controller; 2]> {
    let moves = trial.repertoire(with)?;
    let ball = at_feet(trial, Vec3::ZERO);
    trial.place(ATTACKER, Vec3::ZERO, Heading::FORWARD, 0.0);
    trial.place_ball(ball, Vec3::ZERO);
    let player = Controller::new(trial, ATTACKER, moves, Movement::SprintToBall);
    Some([player, closing_defender(trial, DEFENDER, ball, time)?])
}

/// The move of the player's next touch, unless the defender's comes first or `limit` seconds pass.
fn next_touch(
    trial: &mut Trial<'_>,
    player: &mut Controller,
    mut defender: Option<&mut Controller>,
    limit: f32,
) -> Option<MoveId> {
    while trial.runs_within(limit) && !trial.was_tackled() {
        player.act(trial);
        defender.iter_mut().for_each(|defender| defender.act(trial));
        trial.step();
        if let Some(id) = trial.touch_by(player.id) {
            return Some(id);
        }
    }
    None
}
