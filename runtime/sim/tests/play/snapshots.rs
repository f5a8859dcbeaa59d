//! State, inputs and events on the wire, and prediction from what arrives.

use proptest::prelude::*;
use setpiece_playbook::{Draft, Kind, MoveId, Named, Part};
use setpiece_sim::wire::{BitReader, BitWriter, Wire, WireError};
use setpiece_sim::{Event, Events, Game, Heading, Input, MoveEvent, PlayerId, State};

use crate::determinism::{game, random_inputs, step};
use crate::scenario::*;

fn write(game: &Game, state: &State, player: PlayerId) -> (Vec<u8>, Vec<u8>) {
    write_delta(game, state, None, player)
}

fn write_delta(
    game: &Game,
    state: &State,
    base: Option<&State>,
    player: PlayerId,
) -> (Vec<u8>, Vec<u8>) {
    let (mut shared, mut private) = (Vec::new(), Vec::new());
    game.write_shared(state, base, &mut shared);
    game.write_own(state, base, player, &mut private);
    (shared, private)
}

pub fn round_trip(game: &Game, state: &State, player: PlayerId, previous: Option<&State>) -> State {
    let (shared, private) = write(game, state, player);
    assert!(shared.len() + private.len() < 1100, "a snapshot must fit one datagram");
    game.read_state(&shared, Some((player, &private)), None, previous).unwrap()
}

fn copy<T: Wire + Default>(mut value: T) -> T {
    let (mut bytes, mut read) = (Vec::new(), T::default());
    value.code(&mut BitWriter::new(&mut bytes)).unwrap();
    read.code(&mut BitReader::new(&bytes)).unwrap();
    read
}

#[test]
fn a_snapshot_holds_exactly_what_its_player_predicts() {
    let game = game(&Draft::one_of_each_kind(), 11, 5);
    let (mut state, mut events) = (game.start(), Events::default());
    for tick in 0..1500 {
        let me = PlayerId((tick % 22) as u8);
        assert_eq!(
            copy(random_inputs(&game, &state)[me.index()]),
            random_inputs(&game, &state)[me.index()]
        );
        step(&game, &mut state, &mut events);
        events.iter().for_each(|&event| assert_eq!(copy::<Event>(event), event));
        let read = round_trip(&game, &state, me, None);
        assert_eq!(
            (&read[me], read.balls(), read.phase(), read.score()),
            (&state[me], state.balls(), state.phase(), state.score())
        );
        for (seen, real) in read.players().iter().zip(state.players()) {
            assert_eq!(
                (seen.body.facing, seen.moves.current),
                (real.body.facing, real.moves.current)
            );
            assert!(seen.body.position.abs_diff_eq(real.body.position, 1.0 / 64.0));
            assert!(seen.body.velocity.abs_diff_eq(real.body.velocity, 0.25));
        }
    }
}

#[test]
fn a_chain_of_deltas_gives_what_the_server_knows_its_player_to_see() {
    let game = game(&Draft::one_of_each_kind(), 11, 5);
    let (mut state, mut events) = (game.start(), Events::default());
    let (mut sent, mut held) = (state.clone(), round_trip(&game, &state, ME, None));
    for gap in (0..400).map(|at| [0, 1, 2, 2, 9, 60, 2, 4][at % 8]) {
        (0..gap).for_each(|_| step(&game, &mut state, &mut events));
        let (shared, own) = write_delta(&game, &state, Some(&sent), ME);
        held = game.read_state(&shared, Some((ME, &own)), Some(&held), Some(&held)).unwrap();
        sent = state.clone();
        let mut both = [held.clone(), sent.clone()];
        both.iter_mut().for_each(|each| game.narrow(each, ME));
        assert_eq!(both[0], both[1]);
        assert!(gap > 0 || shared.len() <= 8, "{} bytes for no change", shared.len());
    }
}

#[test]
fn an_undisturbed_prediction_is_exact_for_every_kind() {
    for &kind in Kind::ALL {
        let mut scenario = Scenario::with(|draft| *draft = Draft::one_of_each_kind());
        scenario
            .running(HOME_KEEPER, -160.0, 0.0, Heading::FORWARD)
            .send(v(-150.0, 3.0, 0.0), v(-12.0, 0.0, 0.0))
            .hold(HOME_KEEPER, kind)
            .run(1);
        let mut predicted = round_trip(&scenario.game, &scenario.state, HOME_KEEPER, None);
        for _ in 0..120 {
            scenario.game.predict(
                &mut predicted,
                HOME_KEEPER,
                scenario.inputs[0],
                &mut Events::default(),
            );
            scenario.run(1);
            assert_eq!(
                (&predicted[HOME_KEEPER], predicted.ball()),
                (scenario.player(HOME_KEEPER), scenario.state.ball()),
                "{kind}"
            );
        }
    }
}

#[test]
fn a_dry_run_says_whether_a_press_would_play_the_ball() {
    let mut outcomes = [0; 2];
    for (kind, case) in [Kind::Shot, Kind::Header, Kind::Knock, Kind::Tackle]
        .into_iter()
        .flat_map(|kind| (0..60).map(move |n| (kind, n)))
    {
        let (mut scenario, rng) = (
            Scenario::new(),
            setpiece_sim::internal::PlayerRng::new(2, setpiece_playbook::Ticks(case), ME),
        );
        let from = v(
            3.0 + rng.share(0) * 8.0,
            RADIUS + rng.share(1) * rng.share(2) * 9.0,
            rng.signed(3) * 3.0,
        );
        scenario.stand(ME, 0.0, 0.0).send(from, v(-rng.share(4) * 20.0, 0.0, 0.0)).hold(ME, kind);
        let press = |tick| if tick == 0 { scenario.inputs[ME.index()] } else { Input::default() };
        let expected =
            scenario.game.dry_run_move(&scenario.state, ME, 40, |tick, _, _| press(tick));
        let first = scenario.press(ME, kind).run(39).log.iter().find_map(|each| match each.1 {
            Event::Move(_, MoveEvent::Touched) => Some(true),
            Event::Deflected(_) => Some(false),
            _ => None,
        });
        assert_eq!(first.unwrap_or(false), expected, "{kind}, case {case}");
        outcomes[usize::from(expected)] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 40), "{outcomes:?}");
}

#[test]
fn a_player_who_only_runs_takes_the_same_step_as_one_who_also_aims() {
    let after = |aims: bool| {
        let mut scenario = Scenario::new();
        scenario.at_feet().press(ME, Kind::Pass).input(ME).equip = None;
        for tick in 0..200u32 {
            let aim = scenario.player(ME).moves.aim;
            let input = scenario.input(ME);
            (input.run, input.aim) =
                ((tick % 50 < 30).then_some(Heading(tick as u8)), aims.then_some(aim));
            (input.sprint, input.jump) = (tick > 100, tick == 70);
            scenario.run(1);
        }
        scenario.state
    };
    assert_eq!(after(false), after(true));
}

#[test]
fn a_watcher_springs_the_same_kick_from_snapshots_alone() {
    let mut scenario = Scenario::new();
    let mut seen = round_trip(&scenario.game, &scenario.state, RIVAL, None);
    scenario.at_feet().run(1).hold(ME, Kind::Shot);
    for snapshot in 0..40 {
        if snapshot == 9 {
            scenario.run(1).input(ME).held = None;
        }
        scenario.run(2);
        seen = round_trip(&scenario.game, &scenario.state, RIVAL, Some(&seen));
        assert_eq!(
            seen[ME].limb(Part::RightLeg),
            scenario.player(ME).limb(Part::RightLeg),
            "snapshot {snapshot}"
        );
    }
    assert!(scenario.did(ME, MoveEvent::Touched));
}

#[test]
fn a_state_from_another_game_is_refused_until_it_is_adopted() {
    let mut scenario = Scenario::new();
    scenario.at_feet().press(ME, Kind::Volley);
    let mut smaller = draft();
    smaller.moves.truncate(2);
    let other = game(&smaller, 11, 0);
    let shared = write(&scenario.game, &scenario.state, ME).0;
    assert_eq!(other.read_state(&shared, None, None, None), Err(WireError::Invalid("move")));
    let fewer = game(&draft(), 5, 0);
    assert_eq!(fewer.read_state(&shared, None, None, None), Err(WireError::Invalid("length")));

    other.adopt(&mut scenario.state);
    assert_eq!(round_trip(&other, &scenario.state, ME, None)[ME], scenario.state[ME]);
}

#[test]
fn a_swap_to_a_shorter_pitch_scores_no_goal() {
    let (mut scenario, mut shorter) = (Scenario::new(), draft());
    shorter.rules.pitch.length = 300.0;
    scenario.lay(153.0, 0.0).game = game(&shorter, 11, 0);
    scenario.game.adopt(&mut scenario.state);
    assert_eq!(scenario.run(5).state.score(), [0, 0]);
}

#[test]
fn a_move_id_too_large_for_the_wire_is_not_sent_as_another() {
    let mut input = Input::default();
    input.held = Some(MoveId(4097));
    assert_eq!(copy(input).held, None);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_damaged_snapshot_is_refused_or_safe_to_play(ticks in 0..200, flips in prop::collection::vec(any::<prop::sample::Index>(), 1..4)) {
        let game = game(&Draft::one_of_each_kind(), 2, 6);
        let (mut state, mut events) = (game.start(), Events::default());
        (0..ticks).for_each(|_| step(&game, &mut state, &mut events));
        let base = (ticks % 2 == 0).then(|| state.clone());
        (0..4).for_each(|_| step(&game, &mut state, &mut events));
        let (shared, private) = write_delta(&game, &state, base.as_ref(), ME);
        prop_assert_eq!(game.read_state(&shared[..flips[0].index(shared.len())], None, base.as_ref(), None), Err(WireError::Truncated));

        let mut bytes = [&shared[..], &private[..]].concat();
        for bit in flips.iter().map(|flip| flip.index(8 * (shared.len() + private.len()))) {
            bytes[bit / 8] ^= 1 << (bit % 8);
        }
        if let Ok(mut read) = game.read_state(&bytes[..shared.len()], Some((ME, &bytes[shared.len()..])), base.as_ref(), Some(&state)) {
            game.narrow(&mut read, ME);
            (0..30).for_each(|_| step(&game, &mut read, &mut events));
            prop_assert!(read.ball().position.is_finite());
        }
    }
}

/// A change to these bytes is a change to the protocol. A change to the match changes them too.
#[test]
fn snapshots_of_one_seed_have_pinned_bytes() {
    let game = game(&setpiece_playbook::Draft::one_of_each_kind(), 4, 1);
    let (mut state, mut events, mut bytes) = (game.start(), Events::default(), Vec::new());
    for round in 0..3000_u32 {
        let before = state.clone();
        (0..=round % 5).for_each(|_| step(&game, &mut state, &mut events));
        let base = (round % 10 > 0).then_some(&before);
        game.write_shared(&state, base, &mut bytes);
        game.write_own(&state, base, PlayerId((round % 8) as u8), &mut bytes);
    }
    let hash =
        bytes.iter().fold(0_u64, |hash, &byte| hash.wrapping_mul(1_000_003) ^ u64::from(byte));
    assert_eq!((bytes.len(), format!("{hash:016x}").as_str()), (267700, "4439b1a198b5c2be"));
}
