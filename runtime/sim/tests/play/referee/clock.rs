//! Halves and the clock.

use setpiece_playbook::Ticks;

use super::*;

#[test]
fn a_match_is_two_halves_of_five_minutes_in_full_mode_by_default() {
    let setup = Setup::default();
    assert_eq!(
        (setup.team_size(), setup.length, setup.halves, setup.mode),
        (5, Ticks(36_000), true, Mode::Full)
    );
}

#[test]
fn each_team_kicks_off_one_half_and_the_toss_goes_both_ways() {
    let firsts = (0..8).map(|seed| {
        let mut setup = Setup::even(2);
        (setup.seed, setup.length) = (seed, Ticks(200));
        let mut scenario = Scenario::of(&draft(), setup);
        let first = scenario.game.start().phase().set_piece().unwrap().team;
        assert!(!scenario.run(99).state.referee().second_half);
        assert_eq!(
            scenario.run(1).log,
            [(99, Event::HalfTime), (99, Event::Restart(Restart::KickOff, first.other()))]
        );
        assert!(
            scenario.state.referee().second_half
                && !scenario.run(99).state.is_over()
                && scenario.run(1).state.is_over()
        );
        first
    });
    assert_eq!(firsts.collect::<std::collections::BTreeSet<_>>().len(), 2);
}

#[test]
fn a_penalty_is_taken_even_when_time_is_up() {
    both_ends_with(
        |_, setup| setup.length = Ticks(60),
        |end| {
            assert_eq!(end.foul_at(160.0, 30.0).decision, Decision::Penalty);
            assert!(
                end.run(500)
                    .until(|scenario| scenario.state.phase() == Phase::Playing)
                    .ball()
                    .velocity
                    .length()
                    > 50.0
            );
            end.until(|scenario| scenario.state.is_over());
            assert!(end.state.clock() > Ticks(90 + 480) && end.tally().team(end.us).penalties == 1);
        },
    );
}

#[test]
fn a_free_kick_is_not() {
    both_ends_with(
        |_, setup| setup.length = Ticks(60),
        |end| {
            end.foul_at(60.0, 30.0);
            assert_eq!(end.until(|scenario| scenario.state.is_over()).state.clock(), Ticks(60));
        },
    );
}

#[test]
fn a_match_in_which_nobody_presses_anything_never_stalls() {
    let mut scenario = Scenario::of(&draft(), Setup::default());
    scenario.state = scenario.game.start();
    assert!(scenario.run(36_000).state.is_over());
    assert!(scenario.ball().position != scenario.game.start().ball().position);
}

#[test]
fn time_does_not_run_out_on_a_call_that_is_about_to_be_decided() {
    let ending = |mode| {
        move |_: &mut Draft, setup: &mut Setup| (setup.mode, setup.length) = (mode, Ticks(60))
    };
    both_ends_with(ending(Mode::Manual), |end| {
        super::desk::attend(end, 1, 1).foul_at(160.0, 30.0);
        end.run(200).rule(setpiece_sim::Ruling::Confirm);
        assert_eq!(end.restart(), (Restart::Penalty, end.us));
    });
    // The desk's eight seconds are far more than this match can stop its clock for.
    both_ends_with(ending(Mode::Semi), |end| {
        assert!(super::desk::attend(end, 1, 1).score().run(700).state.is_over());
        assert_eq!(end.goals(), [1, 0]);
    });
}
