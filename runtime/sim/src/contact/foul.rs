//! A slide that meets an opponent before the ball.

use setpiece_playbook::{Kind, Part, Set, Ticks};

use super::Motion;
use super::sweep::slices;
use crate::geometry::first_touch;
use crate::player::{BODY_EXTENT, LEG_RADIUS, TRUNK_RADIUS};
use crate::{Event, Events, Game, MovePhase, Phase, Play, PlayerId, State};

/// Finds when each slide would meet an opponent. It has until then to reach the ball.
/// Says whether any would.
pub(super) fn foresee(game: &Game, state: &State, motions: &mut [Motion]) -> bool {
    if state.phase != Phase::Playing {
        return false;
    }
    let mut any = false;
    for (slider, place) in game.setup().players() {
        let Some(running) = &state[slider].moves.current else { continue };
        let sliding = game.playbook()[running.id].kind() == Kind::Slide
            && running.phase(game) == MovePhase::Active;
        if !sliding || running.landed || !motions[slider.index()].known {
            continue;
        }
        let opponents = game.side(state, place.team.other());
        let met = opponents.filter_map(|other| {
            Some((meeting(state, motions, running.limbs(game), slider, other)?, other))
        });
        motions[slider.index()].foul =
            met.min_by_key(|&(time, other)| (time.to_bits(), game.luck(state.tick, other)));
        any |= motions[slider.index()].foul.is_some();
    }
    any
}

/// When the slider's armed limbs, at their real thickness, meet another player's body.
fn meeting(
    state: &State,
    motions: &[Motion],
    limbs: Set<Part>,
    slider: PlayerId,
    other: PlayerId,
) -> Option<f32> {
    if state[slider].body.position.distance(state[other].body.position) > 5.0 * BODY_EXTENT {
        return None;
    }
    let [before, after] = [motions[other.index()].before, state[other].stance()]
        .map(|stance| stance.skeleton().trunk());
    slices(&motions[slider.index()].before, &state[slider].stance(), 0.0, 1.0).find_map(|slice| {
        let trunk = [slice.start, slice.end].map(|time| before.toward(after, time));
        let met = limbs.iter().filter_map(|part| {
            let limb = [slice.first.limb(part), slice.last.limb(part)];
            let travel =
                [limb, trunk].iter().map(|ends| ends[0].travel(ends[1], glam::Vec3::ZERO)).sum();
            let apart =
                |share| limb[0].toward(limb[1], share).separation(trunk[0].toward(trunk[1], share));
            first_touch(travel, |share| apart(share) - LEG_RADIUS - TRUNK_RADIUS)
        });
        met.reduce(f32::min).map(|share| slice.time(share))
    })
}

/// Brings down whoever was met by a slide that had not reached the ball, and gives the first such.
pub(super) fn apply(
    game: &Game,
    state: &mut State,
    motions: &mut [Motion],
    events: &mut Events,
) -> Option<(PlayerId, PlayerId)> {
    // Every foul is called before anyone falls, so that two slides into each other are both fouls.
    for (at, (player, motion)) in state.players.iter_mut().zip(motions.iter_mut()).enumerate() {
        let Some((_, on)) = motion.foul else { continue };
        match player.moves.current.as_mut().filter(|running| !running.landed) {
            Some(running) => {
                running.landed = true;
                running.spend(game);
                events.push(Event::Foul {
                    by: Play { player: PlayerId(at as u8), id: running.id },
                    on,
                });
            }
            None => motion.foul = None,
        }
    }
    for (_, on) in motions.iter().filter_map(|motion| motion.foul) {
        state.players[on.index()].moves.trip(Ticks::from_seconds(game.rules().body.tripped));
    }
    let fouls = game
        .setup()
        .players()
        .zip(&*motions)
        .filter_map(|((by, _), motion)| Some((by, motion.foul?)));
    fouls
        .min_by_key(|&(by, (time, _))| (time.to_bits(), game.luck(state.tick, by)))
        .map(|(by, (_, on))| (by, on))
}
