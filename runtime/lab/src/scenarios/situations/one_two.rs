//! A pass, a run, and a first-time return, with a defender closing on each player.

use setpiece_sim::{Heading, Vec3};

use super::{at_feet, closing_defender};
use crate::scenarios::controller::{Controller, Movement};
use crate::scenarios::repertoire::MoveUse;
use crate::scenarios::trial::{ATTACKER, COVER, DEFENDER, MATE, Trial};

const SECONDS: f32 = 3.0;

/// Whether the first passer controls the return.
pub(super) fn play(trial: &mut Trial<'_>) -> Option<bool> {
    let (passes, returns) = (trial.repertoire(MoveUse::Pass)?, trial.repertoire(MoveUse::Pass)?);
    let mut traps = trial.repertoire(MoveUse::Trap)?;
    let ball = at_feet(trial, Vec3::ZERO);
    let wall = Heading::FORWARD.turned(trial.either_side(45.0..80.0)).forward()
        * trial.between(16.0..26.0);
    trial.place(ATTACKER, Vec3::ZERO, Heading::FORWARD, 0.0);
    trial.place(MATE, wall, Heading::of(-wall), 0.0);
    trial.place_ball(ball, Vec3::ZERO);
    let mut runner = Controller::new(trial, ATTACKER, passes, Movement::Stand);
    let mut mate = Controller::new(trial, MATE, returns, Movement::Stand);
    let mut defenders = [
        closing_defender(trial, DEFENDER, ball, 0.1..0.7)?,
        closing_defender(trial, COVER, wall, 0.6..1.6)?,
    ];
    runner.aim = wall;

    let mut is_returned = false;
    while trial.runs_within(SECONDS) && !trial.was_tackled() {
        mate.aim = trial.position(ATTACKER);
        [&mut runner, &mut mate].into_iter().chain(&mut defenders).for_each(|it| it.act(trial));
        trial.step();
        if trial.touch_by(ATTACKER).is_some() {
            if is_returned {
                return Some(true);
            }
            runner.moves.clear();
            (runner.movement, mate.movement) =
                (Movement::Sprint(Heading::FORWARD), Movement::SprintToBall);
        } else if trial.touch_by(MATE).is_some() {
            is_returned = true;
            mate.moves.clear();
            runner.moves = std::mem::take(&mut traps);
            (runner.movement, mate.movement) = (Movement::SprintToBall, Movement::Stand);
        }
    }
    Some(false)
}
