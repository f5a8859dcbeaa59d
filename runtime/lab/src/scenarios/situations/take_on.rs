//! A dribbler who runs at defenders.

use setpiece_playbook::{MoveId, Ticks};
use setpiece_sim::{Heading, PlayerId, Vec3};

use super::{Retry, at_feet};
use crate::scenarios::controller::{Controller, Movement};
use crate::scenarios::repertoire::MoveUse;
use crate::scenarios::trial::{ATTACKER, COVER, DEFENDER, Trial};

/// Seconds of the dribbler's run from which a defender steps out to meet them.
const STEPS_OUT_AT: f32 = 0.5;

/// Whether a defender who has lunged too early wins the ball all the same.
pub(super) fn missed_tackle(trial: &mut Trial<'_>, retry: Retry) -> Option<bool> {
    const SECONDS: f32 = 2.8;
    let mut dribbler = dribbler(trial)?;
    let away = trial.between(1.0..1.6);
    let mut defender = waiting_defender(trial, DEFENDER, away)?;
    let tackles = defender.moves.clone();
    defender.movement = Movement::SprintToBall;
    dribbler.aim.z = trial.either_side(0.1..0.5) * dribbler.aim.x;

    dribbler.act(trial);
    let Some(first) = defender.press_now(trial, &tackles) else { return Some(false) };
    retry.narrow(&mut defender.moves, first);
    trial.step();
    while trial.runs_within(SECONDS) && !trial.was_tackled() {
        dribbler.act(trial);
        defender.act(trial);
        trial.step();
    }
    Some(trial.was_tackled())
}

/// Whether a dribbler who feints, and then knocks the ball aside, gets past the defender with it.
pub(super) fn feint(trial: &mut Trial<'_>) -> Option<bool> {
    const SECONDS: f32 = 2.5;
    let (feints, cuts) = (trial.repertoire(MoveUse::Feint)?, trial.repertoire(MoveUse::Knock)?);
    let mut dribbler = dribbler(trial)?;
    let away = trial.between(1.0..1.3);
    let mut defender = waiting_defender(trial, DEFENDER, away)?;
    let (carries, tackles, goal) = (dribbler.moves.clone(), defender.moves.clone(), dribbler.aim);
    let range = trial.rules().body.run_speed * trial.between(0.6..1.0);
    let aside = Heading::FORWARD.turned(trial.either_side(35.0..65.0)).forward();

    let mut bites_at = None;
    while trial.runs_within(SECONDS) && !trial.was_tackled() {
        dribbler.act(trial);
        defender.act(trial);
        if bites_at.is_none()
            && gap(trial, DEFENDER) < range
            && dribbler.press_now(trial, &feints).is_some()
        {
            bites_at = Some(trial.now + Ticks::from_seconds(defender.reaction()).0);
            dribbler.moves.clone_from(&cuts);
            dribbler.aim = trial.position(ATTACKER) + aside * goal.x;
        }
        if bites_at == Some(trial.now) {
            defender.press_now(trial, &tackles);
            defender.movement = Movement::SprintToBall;
        }
        trial.step();
        if trial.touch_by(ATTACKER).is_some() && bites_at.is_some() {
            if has_passed(trial, DEFENDER) {
                return Some(true);
            }
            dribbler.moves.clone_from(&carries);
            (dribbler.aim, dribbler.movement) = (goal, Movement::SprintToBall);
        }
    }
    Some(false)
}

/// Whether a dribbler beats one defender with a skill, and then another.
pub(super) fn two_defenders(trial: &mut Trial<'_>, retry: Retry) -> Option<bool> {
    let mut skills = trial.repertoire(MoveUse::Skill)?;
    let mut dribbler = dribbler(trial)?;
    let first = trial.between(0.7..0.9);
    let second = first + trial.between(1.5..3.5);
    let defenders =
        [waiting_defender(trial, DEFENDER, first)?, waiting_defender(trial, COVER, second)?];
    for (mut defender, away) in defenders.into_iter().zip([first, second]) {
        let Some(skill) = beat(trial, &mut dribbler, &mut defender, &skills, away + 2.0) else {
            return Some(false);
        };
        retry.narrow(&mut skills, skill);
        // A beaten defender leaves the dribbler to the next one.
        defender.moves.clear();
        defender.movement = Movement::Stand;
        defender.act(trial);
    }
    Some(true)
}

/// The skill with which a dribbler gets past a defender, if they do within `limit` seconds.
fn beat(
    trial: &mut Trial<'_>,
    dribbler: &mut Controller,
    defender: &mut Controller,
    skills: &[MoveId],
    limit: f32,
) -> Option<MoveId> {
    let (speed, carries) = (trial.rules().body.run_speed, dribbler.moves.clone());
    let (range, mut played) = (speed * trial.between(0.5..0.8), None);
    while trial.runs_within(limit) && !trial.was_tackled() {
        let is_time = played.is_none() && gap(trial, defender.id) < range;
        dribbler.moves.clear();
        dribbler.moves.extend(if is_time { skills } else { &carries });
        if gap(trial, defender.id) < speed * STEPS_OUT_AT {
            defender.movement = Movement::RunToBall;
        }
        dribbler.act(trial);
        defender.act(trial);
        trial.step();
        let Some(id) = trial.touch_by(ATTACKER) else { continue };
        if is_time && skills.contains(&id) {
            played = Some(id);
        } else if has_passed(trial, defender.id) {
            dribbler.moves = carries;
            return played;
        }
    }
    None
}

/// A player who is running with the ball from deep in their own half.
fn dribbler(trial: &mut Trial<'_>) -> Option<Controller> {
    let (moves, speed) = (trial.repertoire(MoveUse::Carry)?, trial.rules().body.run_speed);
    let at = Vec3::X * (-0.6 * trial.game.pitch().half_length);
    let ball = at_feet(trial, at);
    trial.place(ATTACKER, at, Heading::FORWARD, speed);
    trial.place_ball(ball, Vec3::X * speed);
    Some(Controller::new(trial, ATTACKER, moves, Movement::RunToBall))
}

/// A defender who stands in the dribbler's way, some `seconds` of their run ahead.
fn waiting_defender(trial: &mut Trial<'_>, id: PlayerId, seconds: f32) -> Option<Controller> {
    let moves = trial.repertoire(MoveUse::Tackle)?;
    let ahead = Vec3::new(trial.rules().body.run_speed * seconds, 0.0, trial.between(-3.0..3.0));
    trial.place(id, trial.position(ATTACKER) + ahead, Heading::BACKWARD, 0.0);
    Some(Controller::new(trial, id, moves, Movement::Stand))
}

/// How far up the pitch from the dribbler a defender is.
fn gap(trial: &Trial<'_>, defender: PlayerId) -> f32 {
    trial.position(defender).x - trial.position(ATTACKER).x
}

fn has_passed(trial: &Trial<'_>, defender: PlayerId) -> bool {
    gap(trial, defender) < 0.0
}
