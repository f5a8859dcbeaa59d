//! Breaks, extra time and the shoot-out.

use setpiece_playbook::Ticks;
use setpiece_sim::{Period, Ruling, ShootOut};

use super::*;

fn cup_tie(size: u8, change: impl FnOnce(&mut Setup)) -> Scenario {
    let mut setup = Setup::even(size);
    (setup.length, setup.extra_time, setup.interval, setup.shoot_out) =
        (Ticks(200), Ticks(100), Ticks(30), true);
    change(&mut setup);
    Scenario::of(&draft(), setup)
}

fn at_shoot_out(size: u8, change: impl FnOnce(&mut Setup)) -> Scenario {
    let mut scenario = cup_tie(size, change);
    scenario.until(|it| it.state.referee().shoot_out.is_some());
    scenario
}

fn shoot_out(scenario: &Scenario) -> ShootOut {
    scenario.state.referee().shoot_out.unwrap()
}

/// Plays one kick, into a corner or wide, and returns who took it.
fn kick(scenario: &mut Scenario, scores: bool) -> PlayerId {
    scenario.until(|it| it.state.phase().set_piece().is_some_and(|piece| piece.wait == 0));
    let (ShootOut { taker, team, .. }, pitch) = (shoot_out(scenario), *scenario.game.pitch());
    let across = pitch.goal_half_width * if scores { 0.6 } else { 2.5 };
    scenario.aim(taker, pitch.goal_of(team.other()) + v(0.0, 2.0, across)).press(taker, Kind::Shot);
    scenario.until(|it| matches!(it.state.phase(), Phase::Break { .. }));
    assert_eq!(scenario.log.last().unwrap().1, Event::ShootOutKick { by: taker, scored: scores });
    scenario.until(|it| !matches!(it.state.phase(), Phase::Break { .. }));
    taker
}

#[test]
fn a_level_match_has_four_halves_with_a_break_and_a_change_of_ends_after_each() {
    let mut scenario = cup_tie(2, |_| {});
    let toss = scenario.game.start().phase().set_piece().unwrap().team;
    let ends = [
        (100, Event::HalfTime, Period::SecondHalf, true, toss.other()),
        (200, Event::ExtraTime, Period::ExtraFirstHalf, false, toss),
        (250, Event::HalfTime, Period::ExtraSecondHalf, true, toss.other()),
        (300, Event::ShootOut, Period::ShootOut(toss), toss == Team::Away, toss),
    ];
    for (clock, event, next, has_changed_ends, kicks) in ends {
        let before = scenario.state.period();
        scenario.until(|it| matches!(it.state.phase(), Phase::Break { .. }));
        assert_eq!(
            (scenario.log.last().unwrap().1, scenario.run(29).state.period()),
            (event, before)
        );
        assert!(!scenario.state.phase().lets_play(PlayerId(1), Team::Home));
        assert_eq!((scenario.run(1).state.period(), scenario.state.clock()), (next, Ticks(clock)));
        assert_eq!(next.has_changed_ends(), has_changed_ends);
        assert_eq!(scenario.state.phase().set_piece().unwrap().team, kicks);
    }
}

#[test]
fn a_lead_at_the_end_of_either_length_ends_the_match_but_a_goal_in_extra_time_does_not() {
    for (goal_at, end) in [(0, 600), (620, 900)] {
        both_ends_with(
            |_, setup| {
                (setup.length, setup.extra_time, setup.shoot_out) = (Ticks(600), Ticks(300), true)
            },
            |it| {
                it.run(goal_at);
                it.put(Theirs(0), 100.0, 60.0);
                it.score().until(|it| it.state.is_over());
                assert_eq!(
                    (it.state.clock(), it.goals(), it.state.referee().shoot_out),
                    (Ticks(end), [1, 0], None)
                );
            },
        );
    }
}

#[test]
fn either_can_be_had_without_the_other() {
    let mut scenario = cup_tie(2, |setup| setup.shoot_out = false);
    assert_eq!(scenario.until(|it| it.state.is_over()).state.clock(), Ticks(300));
    assert_eq!(at_shoot_out(2, |setup| setup.extra_time = Ticks(0)).state.clock(), Ticks(200));
}

#[test]
fn a_shoot_out_ends_as_soon_as_one_team_cannot_catch_up() {
    // Each pair is a round, and a capital is a goal.
    for (kicks, score) in
        [("Ab Ab Ab", [3, 0]), ("aB AB aB a", [1, 3]), ("AB AB AB AB AB ab AB aB", [6, 7])]
    {
        let mut scenario = at_shoot_out(3, |_| {});
        let (first, mut takers) = (shoot_out(&scenario).team, Vec::new());
        for letter in kicks.chars().filter(char::is_ascii_alphabetic) {
            assert!(!scenario.state.is_over(), "{kicks}");
            takers.push(kick(&mut scenario, letter.is_ascii_uppercase()).0 % 3);
        }
        let goals = shoot_out(&scenario).score();
        assert_eq!([goals[first.index()], goals[first.other().index()]], score);
        assert!(scenario.state.is_over() && scenario.state.score() == [0, 0], "{kicks}");
        assert_eq!(scenario.state.clock(), Ticks(300));
        // The forward, the defender, the keeper, and round again.
        assert!(
            takers.iter().zip([2, 2, 1, 1, 0, 0].iter().cycle()).all(|(a, b)| a == b),
            "{takers:?}"
        );
    }
}

#[test]
fn one_against_one_take_turns_in_goal_and_are_level_in_the_end_if_neither_misses() {
    let mut scenario = at_shoot_out(1, |_| {});
    for _ in 0..2 * ShootOut::MAX_ROUNDS {
        let taker = shoot_out(&scenario).taker;
        assert!(
            !scenario.player(taker).is_keeper()
                && scenario.player(PlayerId(1 - taker.0)).is_keeper()
        );
        kick(&mut scenario, true);
    }
    assert!(scenario.state.is_over() && shoot_out(&scenario).score() == [ShootOut::MAX_ROUNDS; 2]);
}

#[test]
fn those_who_wait_cannot_move_an_official_cannot_interrupt_and_a_dribble_is_a_miss() {
    let mut scenario = at_shoot_out(3, |setup| setup.mode = Mode::Semi);
    let ShootOut { taker, team, .. } = shoot_out(&scenario);
    let watcher = PlayerId(taker.0 - 1);
    let (stood, upfield) = (scenario.at(watcher), Heading::of(Vec3::X * team.attack()));
    scenario.input(watcher).run = Some(upfield);
    scenario.run(120).press(taker, Kind::Knock).until(|it| it.state.phase() == Phase::Playing);
    scenario.rule(Ruling::Whistle(Call::new(Decision::Goal, team, Default::default())));
    scenario.input(taker).run = Some(upfield);
    scenario.until(|it| matches!(it.state.phase(), Phase::Break { .. }));
    assert_eq!(scenario.log.last().unwrap().1, Event::ShootOutKick { by: taker, scored: false });
    assert_eq!((scenario.at(watcher), scenario.state.score()), (stood, [0, 0]));
}

#[test]
fn a_shoot_out_in_which_nobody_presses_anything_ends_within_a_quarter_of_an_hour() {
    assert!(at_shoot_out(2, |_| {}).run(15 * 3600).state.is_over());
}
