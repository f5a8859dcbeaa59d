//! A slide that meets an opponent before the ball.

use setpiece_playbook::Ticks;

use super::sweep::find_in_slices;
use super::{Fouls, Motions};
use crate::geometry::first_touch;
use crate::player::{BODY_EXTENT, LEG_RADIUS, TRUNK_RADIUS};
use crate::{Event, Events, Game, Phase, Play, PlayerId, State};

/// Finds when each slide would meet an opponent. It has until then to reach the ball.
#[cold]
pub(super) fn find_meetings(game: &Game, state: &State, motions: &mut Motions) {
    for at in (0..motions.slides.len()).filter(|_| state.phase == Phase::Playing) {
        let slider = motions.slides[at].player;
        let opponents = game.side(state, game.place(slider).team.other());
        let met = opponents
            .filter_map(|other| Some((meeting(game, state, motions, slider, other)?, other)));
        motions.slides[at].foul =
            met.min_by_key(|&(time, other)| (time.to_bits(), game.rng(state.tick, other)));
    }
}

/// When the slider's armed limbs, at their real thickness, meet another player's body.
fn meeting(
    game: &Game,
    state: &State,
    motions: &Motions,
    slider: PlayerId,
    other: PlayerId,
) -> Option<f32> {
    if state[slider].body.position.distance(state[other].body.position) > 5.0 * BODY_EXTENT {
        return None;
    }
    let limbs = state[slider].moves.current?.limbs(game);
    let [before, after] = [motions.before(other, &state[other]), state[other].stance()]
        .map(|stance| stance.skeleton().trunk());
    let stances = [&motions.before(slider, &state[slider]), &state[slider].stance()];
    find_in_slices(stances, [0.0, 1.0], |slice| {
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

/// Brings down whoever was met by a slide that had not reached the ball, and lists the fouls.
#[cold]
pub(super) fn apply(
    game: &Game,
    state: &mut State,
    motions: &mut Motions,
    events: &mut Events,
) -> Fouls {
    // Every foul is called before anyone falls, so that two slides into each other are both fouls.
    for slide in &mut motions.slides {
        let running = state.players[slide.player.index()].moves.current.as_mut();
        match slide.foul.zip(running.filter(|running| !running.landed)) {
            Some(((_, on), running)) => {
                running.landed = true;
                running.spend(game);
                events.push(Event::Foul { by: Play { player: slide.player, id: running.id }, on });
            }
            None => slide.foul = None,
        }
    }
    motions.slides.sort_unstable_by_key(|slide| {
        (slide.foul.map(|foul| foul.0.to_bits()), game.rng(state.tick, slide.player))
    });
    let fouls: Fouls =
        motions.slides.iter().filter_map(|slide| Some((slide.player, slide.foul?.1))).collect();
    for &(_, on) in &fouls {
        state.players[on.index()].moves.trip(Ticks::from_seconds(game.rules().body.tripped));
    }
    fouls
}
