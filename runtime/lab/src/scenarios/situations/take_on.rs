//! A dribbler against defenders, one at a time.

use setpiece_playbook::{MoveId, Ticks};
use setpiece_sim::internal::flat;
use setpiece_sim::{Heading, Input, Vec3};

use super::{Retry, at_feet, closing_defender};
use crate::scenarios::controller::{Controller, Movement};
use crate::scenarios::repertoire::MoveUse;
use crate::scenarios::trial::{ATTACKER, COVER, DEFENDER, Trial};

/// Whether a defender whose first tackle misses wins the ball all the same.
pub(super) fn missed_tackle(trial: &mut Trial<'_>, retry: Retry) -> Option<bool> {
    let mut dribbler = dribbler(trial)?;
    // Seconds until the dribbler is out of the defender's zone.
    let limit = trial.between(1.2..3.2);
    let (away, wide) = (trial.between(0.7..1.4), trial.either_side(0.0..10.0));
    let mut defender = waiting_defender(trial, away, wide)?;
    let tackles = defender.moves.clone();
    defender.movement = Movement::SprintToBall;
    dribbler.aim.z = -trial.between(0.1..0.7).copysign(wide) * dribbler.aim.x;

    dribbler.act(trial);
    let Some(first) = defender.press_now(trial, &tackles) else { return Some(false) };
    retry.narrow(&mut defender.moves, first);
    trial.step_and_miss(DEFENDER);
    while trial.runs_within(limit) && !trial.was_tackled() {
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
    let (away, wide) = (trial.between(0.6..1.1), trial.either_side(0.0..4.0));
    let mut defender = waiting_defender(trial, away, wide)?;
    let carries = std::mem::replace(&mut dribbler.moves, cuts);
    let (tackles, goal) = (std::mem::take(&mut defender.moves), dribbler.aim);
    let aside = Heading::FORWARD.turned(-trial.between(25.0..55.0).copysign(wide));
    dribbler.aim = trial.position(ATTACKER) + aside.forward() * goal.x;

    if dribbler.press_now(trial, &feints).is_none() {
        return Some(false);
    }
    trial.step();
    // The defender takes the feint for a touch, and commits to one tackle as soon as they react.
    let bites_at = Ticks::from_seconds(defender.reaction()).0;
    while trial.runs_within(SECONDS) && !trial.was_tackled() {
        dribbler.act(trial);
        defender.act(trial);
        if trial.now == bites_at {
            defender.press_now(trial, &tackles);
            defender.movement = Movement::SprintToBall;
        }
        trial.step();
        if trial.touch_by(ATTACKER).is_some() {
            if trial.position(ATTACKER).x > trial.position(DEFENDER).x {
                return Some(true);
            }
            dribbler.moves.clone_from(&carries);
            (dribbler.aim, dribbler.movement) = (goal, Movement::SprintToBall);
        }
    }
    Some(false)
}

/// Whether a player on the ball evades one defender with a skill, and then another.
pub(super) fn two_defenders(trial: &mut Trial<'_>, retry: Retry) -> Option<bool> {
    let (mut skills, traps) = (trial.repertoire(MoveUse::Skill)?, trial.repertoire(MoveUse::Trap)?);
    let at = Vec3::X * (-0.5 * trial.game.pitch().half_length);
    let ball = at_feet(trial, at);
    trial.place(ATTACKER, at, Heading::FORWARD, 0.0);
    trial.place_ball(ball, Vec3::ZERO);
    let mut player = Controller::new(trial, ATTACKER, Vec::new(), Movement::RunToBall);
    for (id, seconds) in [(DEFENDER, 0.5..0.8), (COVER, 0.6..2.8)] {
        let limit = Ticks(trial.now).seconds() + seconds.end + 2.0;
        let defender = closing_defender(trial, id, flat(trial.state.ball().position), seconds)?;
        let Some(skill) = evade(trial, &mut player, defender, [&skills, &traps], limit) else {
            return Some(false);
        };
        retry.narrow(&mut skills, skill);
        trial.send(id, Input::default());
    }
    Some(true)
}

/// The skill with which a player evades a defender's one tackle, if they then stop the ball before
/// the trial is `limit` seconds old.
fn evade(
    trial: &mut Trial<'_>,
    player: &mut Controller,
    mut defender: Controller,
    [skills, traps]: [&[MoveId]; 2],
    limit: f32,
) -> Option<MoveId> {
    let range = trial.rules().body.sprint_speed * trial.between(0.55..0.8);
    let (mut played, mut has_tackled) = (None, false);
    while trial.runs_within(limit) && !trial.was_tackled() {
        let is_near = trial.position(defender.id).distance(trial.position(ATTACKER)) < range;
        player.moves.clear();
        if played.is_none() && is_near {
            player.moves.extend(skills);
        } else if played.is_some() && has_tackled {
            player.moves.extend(traps);
        }
        player.act(trial);
        defender.act(trial);
        trial.step();
        if trial.state[defender.id].moves.current.is_some() {
            (has_tackled, defender.movement) = (true, Movement::Stand);
            defender.moves.clear();
        }
        match trial.touch_by(ATTACKER) {
            Some(id) if traps.contains(&id) => return played,
            touch => played = played.or(touch),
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

/// A defender who stands in the dribbler's way, some `seconds` of their run ahead and `wide` of their line.
fn waiting_defender(trial: &mut Trial<'_>, seconds: f32, wide: f32) -> Option<Controller> {
    let moves = trial.repertoire(MoveUse::Tackle)?;
    let ahead = Vec3::new(trial.rules().body.run_speed * seconds, 0.0, wide);
    trial.place(DEFENDER, trial.position(ATTACKER) + ahead, Heading::BACKWARD, 0.0);
    Some(Controller::new(trial, DEFENDER, moves, Movement::Stand))
}
