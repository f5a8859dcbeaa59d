//! A shot at a keeper, with a defender closing in.

use setpiece_sim::{Heading, Team, Vec3};

use super::{at_feet, closing_defender};
use crate::scenarios::controller::{Controller, Movement};
use crate::scenarios::keeper::Keeper;
use crate::scenarios::repertoire::MoveUse;
use crate::scenarios::trial::{ATTACKER, DEFENDER, KEEPER, Trial};

const SECONDS: f32 = 1.5;

/// Whether the shot goes in.
pub(super) fn snap_shot(trial: &mut Trial<'_>) -> Option<bool> {
    let (shots, mut keeper) = (trial.repertoire(MoveUse::Shot)?, Keeper::new(trial)?);
    let pitch = trial.game.pitch();
    let goal = pitch.goal_of(Team::Away);
    let at = goal + Vec3::new(-trial.between(22.0..42.0), 0.0, trial.between(-12.0..12.0));
    let ball = at_feet(trial, at);
    trial.place(ATTACKER, at, Heading::FORWARD, 0.0);
    trial.place_ball(ball, Vec3::ZERO);
    let mut defender = closing_defender(trial, DEFENDER, ball, 0.1..0.5)?;
    let mut striker = Controller::new(trial, ATTACKER, shots, Movement::Stand);
    let (up, across) = (trial.between(0.1..0.7), trial.either_side(0.4..0.9));
    striker.aim = goal + Vec3::new(0.0, up * pitch.goal_height, across * pitch.goal_half_width);

    while trial.runs_within(SECONDS) && !trial.was_tackled() && trial.touch_by(KEEPER).is_none() {
        striker.act(trial);
        defender.act(trial);
        keeper.act(trial);
        trial.step();
    }
    Some(trial.is_goal())
}
