//! The input log: a true one plays again exactly, and a false one names the tick.

use proptest::prelude::*;
use setpiece_playbook::MoveId;
use setpiece_replay::{InputLog, LogError, ReadError};
use setpiece_sim::{Ball, Decision, Game, Heading, Mode, Panel, Ruling, VERSION, Vec3};

use crate::recorded_match::{RecordedMatch, assemble, blocks, call, playbook, seeded};

/// Running, moves, a goal that a vote overturns, and a change of playbook.
fn eventful() -> RecordedMatch {
    let mut recorded = RecordedMatch::new(Mode::Semi);
    recorded.whistle(call(Decision::Goal));
    let vote = Ruling::Vote { seat: 3, official: true, overturn: true };
    recorded.rule(&[Ruling::Review(Panel::Officials), vote]);
    for turn in 0..40_u8 {
        let input = &mut recorded.inputs[usize::from(turn % 4)];
        (input.run, input.held) =
            (Some(Heading(turn.wrapping_mul(37))), Some(MoveId((turn % 18).into())));
        recorded.run(3);
        if turn == 20 {
            let slower = playbook(|draft| draft.rules.body.run_speed = 12.0);
            recorded.log.swap(&slower);
            recorded.game = Game::new(slower, recorded.game.setup().clone()).unwrap();
            recorded.game.adopt(&mut recorded.state);
        }
    }
    recorded
}

#[test]
fn a_match_with_rulings_and_a_swap_plays_again_exactly() {
    let recorded = eventful();
    let (ticks, file) = (recorded.tick(), recorded.log.finish());
    let check = InputLog::check(&file).unwrap();
    assert_eq!((check.ticks, check.difference, check.cut_short), (ticks, None, false));
    assert_eq!((check.swaps, check.rulings, check.score), (1, 4, [0, 0]));

    let cut = InputLog::check(&file[..file.len() - 30]).unwrap();
    assert!(cut.cut_short && cut.difference.is_none() && (ticks - 60..ticks).contains(&cut.ticks));
}

/// In it both players run through a net, as they could in version 1 of the simulation.
#[test]
fn a_log_of_the_first_release_plays_again_exactly() {
    let check = InputLog::check(include_bytes!("../fixtures/version-1.inputs")).unwrap();
    assert_eq!((check.ticks, check.difference, check.cut_short), (900, None, false));
}

#[test]
fn a_log_of_version_2_of_the_simulation_plays_again_exactly() {
    let check = InputLog::check(include_bytes!("../fixtures/simulation-2.inputs")).unwrap();
    assert_eq!((check.ticks, check.difference, check.swaps, check.rulings), (602, None, 1, 4));
}

#[test]
fn the_check_names_the_first_tick_that_the_inputs_do_not_explain() {
    let mut recorded = eventful();
    recorded.state.place_ball(Ball::new(Vec3::splat(9.0), Vec3::ZERO));
    let tampered = recorded.tick() + 1;
    recorded.run(100);
    let check = InputLog::check(&recorded.log.finish()).unwrap();
    assert_eq!((check.ticks, check.difference), (tampered - 1, Some(tampered)));
}

#[test]
fn a_log_from_another_simulation_or_with_damage_is_not_played() {
    let mut file = eventful().log.finish();
    let mut all = blocks(&file);
    all[0].1 = format!(r#"{{"simulation":{},"release":"9.1.0"}}"#, VERSION + 1).into_bytes();
    let error = InputLog::check(&assemble(&file, 1, &all)).unwrap_err();
    assert!(matches!(error, LogError::OtherSimulation { .. }), "{error}");
    assert!(error.to_string().contains("Setpiece 9.1.0"));

    let at = file.len() - 40;
    file[at] ^= 1;
    assert!(matches!(InputLog::check(&file), Err(LogError::Read(ReadError::Altered(_)))));
}

#[test]
fn any_bytes_for_ticks_are_refused_or_differ() {
    let file = RecordedMatch::new(Mode::Manual).log.finish();
    proptest!(seeded(200), |(ticks in prop::collection::vec(any::<u8>(), 1..200))| {
        let mut all = blocks(&file);
        all[3].1 = ticks;
        match InputLog::check(&assemble(&file, 1, &all)) {
            Ok(check) => prop_assert_eq!(check.difference, Some(1)),
            Err(error) => prop_assert!(matches!(error, LogError::Read(ReadError::Invalid(_)))),
        }
    });
}
