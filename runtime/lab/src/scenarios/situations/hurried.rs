//! A ball that flashes past a player at the edge of their reach.

use std::ops::Range;

use setpiece_sim::{Heading, Vec3};

use crate::scenarios::controller::{Controller, Movement};
use crate::scenarios::repertoire::MoveUse;
use crate::scenarios::trial::{ATTACKER, Trial};

/// Whether the player gets a touch.
pub(super) fn play(
    trial: &mut Trial<'_>,
    with: MoveUse,
    height: Option<Range<f32>>,
    ahead: Range<f32>,
    time: Range<f32>,
) -> Option<bool> {
    let (moves, rules) = (trial.repertoire(with)?, trial.rules());
    let mut player = Controller::new(trial, ATTACKER, moves, Movement::Stand);
    trial.place(ATTACKER, Vec3::ZERO, Heading::FORWARD, 0.0);

    let across = Heading::FORWARD.turned(trial.either_side(70.0..110.0)).forward();
    let velocity = across * (rules.body.sprint_speed * trial.between(1.2..2.2));
    let passes = Vec3::X * (rules.possession.reach * trial.between(ahead));
    let seconds = player.reaction() + trial.between(time);
    let from = passes - velocity * seconds;
    match height.map(|range| trial.between(range)) {
        Some(height) => trial.serve_to(from.with_y(height), passes.with_y(height), seconds),
        None => trial.serve(from, velocity),
    }
    while trial.runs_within(seconds + 0.3) {
        player.act(trial);
        trial.step();
        if trial.touch_by(ATTACKER).is_some() {
            return Some(true);
        }
    }
    Some(false)
}
