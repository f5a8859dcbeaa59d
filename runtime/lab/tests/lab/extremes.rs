//! Any playbook that loads is played to the end, by bots and by random inputs, and can be watched.
//!
//! `SETPIECE_SOAK=40` plays forty times as much. A NaN is caught where it is made, by the debug
//! assertions of the simulation and the bots, since rounding the state would hide it.

use std::collections::BTreeSet;
use std::mem::discriminant;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use setpiece_bots::Squad;
use setpiece_playbook::limits::{MAX_BALL_SPEED, MAX_MOVES, MAX_VERTICAL_SPEED};
use setpiece_playbook::{Draft, Kind, MoveId, Named, Playbook, TICK_RATE, Ticks};
use setpiece_replay::{MatchRecorder, Replay, ReplayHeader};
use setpiece_sim::internal::PlayerRng;
use setpiece_sim::{
    Aim, Event, Events, Foot, Game, Heading, Input, Phase, PlayerId, Setup, State, Vec3, frame_data,
};

use crate::settings::{Setting, SettingTable};

/// The most that a match runs over for a penalty or a celebration.
const OVERRUN: u32 = 5 * 60 * TICK_RATE;

fn soak() -> u32 {
    std::env::var("SETPIECE_SOAK").map_or(1, |times| times.parse().expect("a whole number"))
}

fn step_rng(seed: u64, step: usize) -> PlayerRng {
    PlayerRng::new(seed, Ticks(step as u32), PlayerId(0))
}

/// Runs mostly at the ball, and presses anything at all. Half of the presses are `favourite`.
fn random_input(game: &Game, state: &State, id: PlayerId, favourite: Option<MoveId>) -> Input {
    let rng = PlayerRng::new(game.setup().seed, Ticks(state.tick().0 / 9), id);
    let (mut input, to_ball) = (Input::default(), state.ball().position - state[id].body.position);
    let stray = if rng.share(0) < 0.1 { 180.0 } else { 15.0 };
    input.run = Some(Heading::of(to_ball).turned(rng.signed(1) * stray));
    [input.sprint, input.jump, input.cancel, input.brake] =
        [(2, 0.7), (3, 0.03), (4, 0.03), (5, 0.1)].map(|(draw, odds)| rng.share(draw) < odds);
    input.foot = Some(if rng.share(6) < 0.5 { Foot::Left } else { Foot::Right });
    // On the ball itself, anywhere that can be aimed at, or near the goal.
    let anywhere = Vec3::new(rng.signed(7), rng.share(8) / 8.0, rng.signed(9));
    input.aim = Some(Aim::at(match rng.share(10) {
        ..0.15 => state.ball().position,
        ..0.4 => anywhere * 512.0,
        _ => game.pitch().goal_of(game.place(id).team.other()) + anywhere * 20.0,
    }));
    let any = MoveId((rng.share(11) * game.playbook().moves().len() as f32) as u16);
    let held = favourite.filter(|_| rng.share(12) < 0.5).unwrap_or(any);
    input.held = Some(held).filter(|_| to_ball.length() < 15.0 || rng.share(13) < 0.05);
    input.equip = game.playbook().get(held).map(|each| each.moveset);
    input
}

/// Follows a match, and says what is wrong with it.
#[derive(Default)]
struct MatchChecker {
    phase: Option<Phase>,
    /// Ticks in this stoppage, and for which the ball has hung still in the air or been held.
    stopped: u32,
    hanging: u32,
    ball: Vec3,
}

impl MatchChecker {
    fn watch(&mut self, game: &Game, state: &State, events: &[Event]) -> Result<(), String> {
        let (rules, ball, phase) = (game.playbook().rules(), state.ball(), state.phase());
        let is_new = self.phase.replace(phase).map(|it| discriminant(&it))
            != Some(discriminant(&phase))
            || events.iter().any(|event| matches!(event, Event::Restart(..)));
        self.stopped = if is_new || phase == Phase::Playing { 0 } else { self.stopped + 1 };
        let hangs = ball.position.y > rules.ball.radius + 0.01
            && ball.position.distance(std::mem::replace(&mut self.ball, ball.position)) < 1e-3;
        self.hanging =
            if phase == Phase::Playing && (hangs || ball.held) { self.hanging + 1 } else { 0 };

        let referee = &rules.referee;
        let pause = referee.celebration.max(referee.restart_pause + referee.restart_limit);
        let ticks = |seconds: f32| (seconds * TICK_RATE as f32) as u32 + 2;
        let outside = (ball.position - game.pitch().inside(ball.position, 0.0)).length();
        let too_fast = |speed: f32, most: f32| speed.is_nan() || speed > most + 1.0;
        let problem = if self.stopped > ticks(pause) {
            "a stoppage outlasts its rule"
        } else if self.hanging > ticks(rules.keeper.hold_limit + 2.0) {
            "the ball is stuck where nobody can play it"
        } else if state.tick().0 > game.setup().length.0 + OVERRUN {
            "the match does not end"
        } else if phase == Phase::Playing && outside > 2.0 * rules.ball.radius + 0.01 {
            "the ball is in play off the pitch"
        } else if too_fast(ball.velocity.length(), MAX_BALL_SPEED) {
            "the ball is too fast"
        } else if (state.players().iter())
            .any(|it| too_fast(it.body.velocity.abs().max_element(), MAX_VERTICAL_SPEED))
        {
            "a body is too fast"
        } else {
            return Ok(());
        };
        Err(format!("{problem}, on tick {}: {phase:?}, {ball:?}", state.tick().0))
    }
}

/// What a player's client would hold must be that player and the ball exactly.
fn assert_wire_round_trip(game: &Game, state: &State) {
    let (me, mut shared, mut own) = (PlayerId(0), Vec::new(), Vec::new());
    game.write_shared(state, None, &mut shared);
    game.write_own(state, None, me, &mut own);
    let read = game.read_state(&shared, Some((me, &own)), None, None).unwrap();
    assert_eq!((read.ball(), &read[me]), (state.ball(), &state[me]));
    state.hash();
}

/// One match between bots, and one between random inputs, which is also recorded.
fn play(playbook: &Arc<Playbook>, seed: u64, seconds: u32, favourite: Option<MoveId>) {
    for has_bots in [true, false] {
        let mut setup = Setup::even([2, 1, 3, 2, 5, 2, 3, 11][seed as usize % 8]);
        (setup.seed, setup.length) = (seed, Ticks(seconds * TICK_RATE));
        let game = Game::new(Arc::clone(playbook), setup).unwrap();
        let (mut state, mut events, mut squad) =
            (game.start(), Events::default(), Squad::new(&game));
        let (mut checker, mut inputs) = (MatchChecker::default(), Vec::new());
        let mut recorder = (!has_bots).then(|| MatchRecorder::new(&ReplayHeader::new(&game)));
        while !state.is_over() {
            if has_bots {
                squad.think(&game, &state).clone_into(&mut inputs);
            } else if state.tick().0.is_multiple_of(3) {
                let players = game.setup().players();
                inputs =
                    players.map(|(id, _)| random_input(&game, &state, id, favourite)).collect();
            }
            game.step(&mut state, &inputs, &mut events);
            checker.watch(&game, &state, &events).unwrap();
            recorder.iter_mut().for_each(|it| it.record(&game, &state, &events));
            if state.tick().0.is_multiple_of(40) {
                assert_wire_round_trip(&game, &state);
            }
        }
        if let Some(recorder) = recorder {
            let replay = Replay::from_bytes(&recorder.finish()).unwrap();
            assert_eq!(replay.last_frame().score, state.score());
        }
    }
}

/// Plays a draft and measures some of its moves. Gives `what` back if that goes wrong.
fn failure_of(
    what: String,
    draft: &Draft,
    moves: &[usize],
    seed: u64,
    seconds: u32,
) -> Option<String> {
    let run = || {
        let playbook = Arc::new(draft.build().unwrap());
        let ids: Vec<_> =
            moves.iter().map(|&at| playbook.find(&draft.moves[at].name).unwrap()).collect();
        for &id in &ids {
            let data = format!("{:?}", frame_data(&playbook, id));
            assert!(!data.contains("NaN") && !data.contains("inf"), "{data}");
        }
        play(&playbook, seed, seconds, ids.first().copied());
    };
    catch_unwind(AssertUnwindSafe(run)).is_err().then(|| format!("{what}, seed {seed}"))
}

/// The draft with one setting at an end, and as few others changed as it takes to be accepted.
fn at_an_end(draft: &Draft, settings: &[Setting], setting: &Setting, end: f32) -> Option<Draft> {
    let moves = setting.moves(draft);
    let helps = |other: &&Setting| match other.location {
        SettingTable::Rules(_) => other.location == setting.location,
        _ => other.moves(draft).iter().any(|at| moves.contains(at)),
    };
    let is_phase = |other: &&Setting| ["windup", "active"].contains(&other.name().as_str());
    let others: Vec<_> =
        settings.iter().filter(helps).filter(|it| moves.is_empty() || is_phase(it)).collect();
    (0..60).find_map(|attempt| {
        let (mut changed, rng) = (draft.clone(), step_rng(0, attempt));
        for (at, other) in others.iter().enumerate() {
            if rng.share(at as u64) < attempt as f32 / 20.0 {
                other.set(&mut changed, rng.share(1000 + at as u64).round());
            }
        }
        setting.set(&mut changed, end);
        setting.is_accepted(&changed).then_some(changed)
    })
}

#[test]
fn each_number_plays_at_both_of_its_bounds() {
    let draft = Draft::one_of_each_kind();
    let settings = Setting::all(&draft);
    let (mut failures, mut tried, mut reached) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
    for (at, setting) in settings.iter().enumerate().filter(|it| it.1.is_number) {
        // Poses have far more numbers than all the rest, and are alike, so a quick run takes a few.
        if setting.name().starts_with("pose.") && soak() == 1 && at % 11 != 0 {
            continue;
        }
        for (end, word) in [(0.0, "least"), (1.0, "greatest")] {
            let name = format!("{word} {}", setting.name());
            tried.insert(name.clone());
            let Some(changed) = at_an_end(&draft, &settings, setting, end) else { continue };
            let (what, moves) =
                (format!("{name} of {:?}", setting.location), setting.moves(&draft));
            let seconds = if moves.is_empty() { 12 } else { 3 } * soak();
            failures.extend(failure_of(what, &changed, &moves, at as u64, seconds));
            reached.insert(name);
        }
    }
    assert_eq!(failures, [""; 0]);
    let refused: Vec<_> = tried.difference(&reached).collect();
    // Each of these leaves a move no tick on which to touch the ball.
    assert_eq!(refused, ["greatest touches.at", "greatest windup", "least active"]);
}

#[test]
fn random_mixes_of_bounds_play() {
    let usual = Draft::one_of_each_kind();
    let (settings, every_move) = (Setting::all(&usual), Vec::from_iter(0..usual.moves.len()));
    let failures = (0..16 * u64::from(soak())).filter_map(|seed| {
        let (mut draft, odds) = (usual.clone(), [0.03, 0.1, 0.3, 1.0][(seed / 2) as usize % 4]);
        let mut order: Vec<_> =
            settings.iter().enumerate().map(|it| (step_rng(seed, it.0), it.1)).collect();
        order.sort_by_key(|it| it.0);
        for (rng, setting) in order.into_iter().filter(|it| it.0.share(0) < odds) {
            let mut changed = draft.clone();
            // A third each at the least, at the greatest, and anywhere between.
            setting.set(&mut changed, (rng.share(1) * 3.0 - 1.0).clamp(0.0, 1.0));
            if setting.is_accepted(&changed) {
                draft = changed;
            }
        }
        failure_of("a mix".to_owned(), &draft, &every_move, seed, 30 * soak().min(6))
    });
    assert_eq!(failures.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn playbooks_of_one_move_of_all_but_one_kind_and_of_the_most_moves_play() {
    let usual = Draft::one_of_each_kind();
    let mut drafts = Vec::new();
    for (&kind, keeps) in Kind::ALL.iter().flat_map(|kind| [(kind, true), (kind, false)]) {
        let mut draft = usual.clone();
        draft.moves.retain(|each| (each.action.kind() == kind) == keeps);
        drafts.push((format!("{} {kind}", if keeps { "only" } else { "no" }), draft));
    }
    let mut most = usual.clone();
    most.moves = usual.moves.iter().cycle().take(MAX_MOVES).cloned().collect();
    most.moves.iter_mut().enumerate().for_each(|(at, each)| each.name += &at.to_string());
    drafts.push(("the most moves".to_owned(), most));
    let failures = (0..)
        .zip(drafts)
        .filter_map(|(seed, (what, draft))| failure_of(what, &draft, &[], seed, 25 * soak()));
    assert_eq!(failures.collect::<Vec<_>>(), [""; 0]);
}

/// The control: the same state shown again and again is a match that has hung.
#[test]
fn the_checker_reports_a_restart_that_is_never_taken() {
    let game =
        Game::new(Draft::one_of_each_kind().build().unwrap().into(), Setup::even(2)).unwrap();
    let (state, mut checker) = (game.start(), MatchChecker::default());
    let report = (0..600).find_map(|_| checker.watch(&game, &state, &[]).err());
    assert!(report.unwrap().starts_with("a stoppage outlasts its rule"));
}
