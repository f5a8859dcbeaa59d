//! Searches a playbook for a move, or a rotation of moves, that is faster than sprinting.

use std::sync::Arc;

use setpiece_playbook::check::can_hold_together;
use setpiece_playbook::{Condition, Playbook, Rotation, Set};

use crate::travel::Travel;
use crate::{Game, Setup};

/// The multiple of a sprint that counts as faster. Below it, a player gains under three studs in a
/// hundred, which one turn gives back.
const MARGIN: f32 = 1.03;
/// Moves that are played over and over, alone or in turn. Those that gain the most are chosen.
const MAX_TRIED: usize = 64;
/// The studs a second that one more move must add to a rotation.
const LEAST_ADDED: f32 = 0.02;

/// Each move that outruns a sprint alone, and then the best rotation of the others if that does.
pub fn rotations_past_sprint(playbook: &Arc<Playbook>) -> Vec<Rotation> {
    let Ok(game) = Game::new(Arc::clone(playbook), Setup::even(1)) else { return Vec::new() };
    let limit = playbook.rules().body.sprint_speed * MARGIN;
    // One use may lose ground in getting back up to speed, which the next use would not have to.
    let travels = playbook.iter().filter_map(|(id, _)| game.best_travel(id));
    let mut bursts: Vec<_> = travels.filter(|(_, is_fast)| *is_fast).map(|it| it.0).collect();

    let rate =
        |way: &Travel| way.gain / way.busy.0.max(game.timeline(way.id).cooldown.into()) as f32;
    bursts.sort_by(|a, b| rate(b).total_cmp(&rate(a)));
    let mut found = Vec::new();
    for &way in bursts.iter().take(MAX_TRIED) {
        let speeds =
            [false, true].map(|jumps| game.best_rotation_speed(&[Travel { jumps, ..way }]));
        let speed = speeds[0].max(speeds[1]);
        found.extend((speed > limit).then(|| Rotation { moves: vec![way.id], speed }));
    }
    if found.len() < MAX_TRIED {
        bursts.retain(|way| found.iter().all(|alone| alone.moves[0] != way.id));
        found.extend(Some(best_rotation(&game, bursts)).filter(|it| it.speed > limit));
    }
    found
}

/// Adds moves one at a time, the quickest to gain first, and keeps each that makes the player faster.
fn best_rotation(game: &Game, mut bursts: Vec<Travel>) -> Rotation {
    let rate = |way: &Travel| way.gain / way.busy.0 as f32;
    bursts.sort_by(|a, b| rate(b).total_cmp(&rate(a)));
    // A player can jump between two moves, but does not change duty or win the ball.
    let lasting = Set::of(&[
        Condition::Keeper,
        Condition::Outfield,
        Condition::WithBall,
        Condition::WithoutBall,
    ]);
    let (mut ways, mut needs, mut speed) = (Vec::new(), Set::EMPTY, game.rules().body.sprint_speed);
    for way in bursts.into_iter().take(MAX_TRIED) {
        let conditions = game.timeline(way.id).conditions.iter().filter(|&it| lasting.contains(it));
        let with_it = conditions.fold(needs, Set::with);
        if !can_hold_together(with_it) {
            continue;
        }
        ways.push(way);
        match game.best_rotation_speed(&ways) {
            faster if faster > speed + LEAST_ADDED => (needs, speed) = (with_it, faster),
            _ => _ = ways.pop(),
        }
    }
    Rotation { moves: ways.iter().map(|way| way.id).collect(), speed }
}
