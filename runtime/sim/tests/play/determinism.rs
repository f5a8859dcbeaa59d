//! The same inputs give the same bits: in any build, and after a rollback.

use std::collections::BTreeSet;

use setpiece_playbook::{Draft, Kind, MoveId, Named, Ticks};
use setpiece_sim::internal::PlayerRng;
use setpiece_sim::{
    Aim, Event, Events, Foot, Game, Heading, Input, MAX_PLAYERS, MoveEvent, Setup, State,
};

pub fn game(draft: &Draft, team_size: u8, seed: u64) -> Game {
    let mut setup = Setup::even(team_size);
    setup.seed = seed;
    Game::new(draft.build().unwrap().into(), setup).unwrap()
}

/// Everyone runs at the ball and presses at random, which reaches more edge cases than good play does.
pub fn random_inputs(game: &Game, state: &State) -> [Input; MAX_PLAYERS] {
    let mut inputs = [Input::default(); MAX_PLAYERS];
    for (id, place) in game.setup().players() {
        let rng = PlayerRng::new(game.setup().seed, Ticks(state.tick().0 / 12), id);
        let (input, ball) = (&mut inputs[id.index()], state.ball().position);
        let home = game.pitch().goal_of(place.team);
        let target = if place.keeper && !game.pitch().in_area(place.team, ball) {
            home * 0.97
        } else {
            ball
        };
        input.run =
            Some(Heading::of(target - state[id].body.position).turned(rng.signed(0) * 20.0));
        [input.sprint, input.jump, input.cancel] =
            [(1, 0.7), (2, 0.03), (3, 0.03)].map(|(draw, odds)| rng.share(draw) < odds);
        input.foot = Some(if rng.share(4) < 0.3 { Foot::Left } else { Foot::Right });
        input.aim = Some(Aim::at(
            -home + crate::scenario::v(0.0, rng.share(5) * 9.0, rng.signed(6) * 20.0),
        ));
        // Some of these are past the end of the playbook.
        input.held = Some(MoveId((rng.share(7) * 24.0) as u16));
        // Chance alone would seldom bring these kinds to the ball.
        let rare = [
            (Kind::Throw, state.ball().held),
            (Kind::Dive, place.keeper && rng.share(9) < 0.5),
            (Kind::Catch, place.keeper),
            (Kind::Acrobatic, ball.y > 5.0 && rng.share(9) < 0.5),
            (Kind::Header, ball.y > 4.0),
            (Kind::Volley, ball.y > 1.5),
        ];
        if let Some((kind, _)) = rare.into_iter().find(|each| each.1 && rng.share(8) < 0.5) {
            input.held =
                game.playbook().iter().find(|each| each.1.kind() == kind).map(|each| each.0);
        }
        // Sliding as often as anything else would soon have everyone sent off.
        input.held.take_if(|&mut id| {
            game.playbook().get(id).is_some_and(|each| each.kind() == Kind::Slide)
                && rng.share(10) < 0.9
        });
        input.equip = input.held.and_then(|id| game.playbook().get(id)).map(|each| each.moveset);
    }
    inputs
}

pub fn step(game: &Game, state: &mut State, events: &mut Events) {
    let inputs = random_inputs(game, state);
    game.step(state, &inputs, events);
}

fn play(game: &Game, ticks: u32, mut each: impl FnMut(&State, &[Event])) -> State {
    let (mut state, mut events) = (game.start(), Events::default());
    for _ in 0..ticks {
        step(game, &mut state, &mut events);
        each(&state, &events);
    }
    state
}

/// A change to the physics or to a default changes this hash. A change of build or machine must not.
#[test]
fn one_seed_gives_one_pinned_hash() {
    assert_eq!(pinned_hashes(true), ["a0891e372df50fc4", "17ef077fd0af4a38", "b0adddec8e4faaf5"]);
}

/// Input logs of version 1 can be checked only while this holds.
#[test]
fn with_no_solid_nets_or_boards_the_hashes_are_those_of_version_1() {
    assert_eq!(pinned_hashes(false), ["62afbfa526e94b86", "9b616b75fee4aba1", "e8a2e69d4df85916"]);
}

fn pinned_hashes(is_enclosed: bool) -> [String; 3] {
    let mut touched = BTreeSet::new();
    let hashes = [1, 2, 3].map(|seed| {
        let (mut setup, mut hash) = (Setup::even(4), 0u64);
        (setup.seed, setup.is_enclosed) = (seed, is_enclosed);
        let game = Game::new(Draft::one_of_each_kind().build().unwrap().into(), setup).unwrap();
        play(&game, 36_000, |state, events| {
            if state.tick().0 % 120 == 0 {
                hash = hash.rotate_left(1) ^ state.hash();
            }
            touched.extend(events.iter().filter_map(|event| match event {
                Event::Move(play, MoveEvent::Touched) => Some(game.playbook()[play.id].kind()),
                _ => None,
            }));
        });
        format!("{hash:016x}")
    });
    let untouched: Vec<_> = Kind::ALL.iter().filter(|kind| !touched.contains(kind)).collect();
    assert_eq!(untouched, [&Kind::Feint], "the matches should exercise every runner");
    hashes
}

/// Goes back eight ticks after every tick, plays them again, and gives the first tick that differs.
fn first_desync(mut step: impl FnMut(&Game, &mut State, &mut Events)) -> Option<u32> {
    let game = game(&Draft::one_of_each_kind(), 3, 3);
    let (mut history, mut events) = (vec![game.start()], Events::default());
    (1..=1500).find(|&tick| {
        let (mut live, from) = (history[tick as usize - 1].clone(), tick.max(8) - 8);
        step(&game, &mut live, &mut events);
        let mut again = history[from as usize].clone();
        (from..tick).for_each(|_| step(&game, &mut again, &mut events));
        history.push(live);
        again.hash() != history[tick as usize].hash()
    })
}

#[test]
fn rolling_back_and_playing_again_gives_the_same_hash() {
    assert_eq!(first_desync(step), None);
}

#[test]
fn the_rollback_check_catches_a_step_with_memory_outside_the_state() {
    let mut calls = 0;
    let leaky = |game: &Game, state: &mut State, events: &mut Events| {
        let mut inputs = random_inputs(game, state);
        calls += 1;
        inputs[1].sprint ^= calls % 500 == 0;
        game.step(state, &inputs, events);
    };
    assert!(first_desync(leaky).is_some());
}

#[test]
fn a_tick_allocates_nothing() {
    let game = game(&Draft::one_of_each_kind(), 11, 4);
    assert_eq!(allocation_counter::measure(|| _ = play(&game, 3000, |_, _| {})).count_total, 0);
    assert!(
        allocation_counter::measure(|| _ = std::hint::black_box(game.setup().clone())).count_total
            > 0
    );
}
