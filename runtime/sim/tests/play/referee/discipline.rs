//! Fouls and cards.

use setpiece_sim::Card::{Red, SecondYellow, Yellow};
use setpiece_sim::{Card, Duty, MoveEvent};

use super::*;

/// The cards for ordinary fouls by one player that are made these numbers of ticks apart.
fn cards(end: &mut EndScenario, gaps: &[u32]) -> Vec<Option<Card>> {
    let first = end.foul_at(0.0, 0.0).card;
    let took = end.now();
    let later = gaps.iter().map(|gap| {
        end.place(v(0.0, RADIUS, -100.0), Vec3::ZERO).run(gap - took);
        end.foul_at(0.0, 0.0).card
    });
    [first].into_iter().chain(later).collect()
}

fn long_match(_: &mut Draft, setup: &mut Setup) {
    setup.length.0 = 1_000_000;
}

#[test]
fn the_third_foul_since_the_last_card_is_a_yellow_and_a_second_yellow_is_a_red() {
    both_ends_with(long_match, |end| {
        assert_eq!(
            cards(end, &[7300; 5]),
            [None, None, Some(Yellow), None, None, Some(SecondYellow)]
        );
        let (team, offender) = (*end.tally().team(end.them()), end.player(end.theirs(1)));
        assert_eq!(
            (team.fouls, team.yellow_cards, team.red_cards, offender.duty),
            (6, 2, 1, Duty::SentOff)
        );
    });
}

#[test]
fn two_earlier_fouls_within_240_seconds_bring_a_card_sooner_carded_or_not() {
    // The fourth foul is the first since a card. The second is 240 s before it, or a tick more.
    for (last, card) in [(7200, Some(SecondYellow)), (7201, None)] {
        both_ends_with(long_match, |end| {
            assert_eq!(cards(end, &[7300, 7200, last]), [None, None, Some(Yellow), card])
        });
    }
}

#[test]
fn a_foul_at_speed_from_behind_or_off_the_ball_is_serious() {
    let from_behind = |end: &mut EndScenario, run_up: f32| {
        end.put(Ours(1), 0.0, 0.0)
            .place(v(6.0, RADIUS, 0.0), Vec3::ZERO)
            .slide(v(-run_up, 0.0, 0.0), Vec3::X)
            .card
    };
    both_ends(|end| assert_eq!(from_behind(end, 5.0), Some(Yellow)));
    both_ends(|end| assert_eq!(from_behind(end, 10.0), None));
    for (ball, card) in [(16.0, None), (16.1, Some(Yellow))] {
        both_ends(|end| {
            end.put(Ours(1), 0.0, 0.0).place(v(ball, RADIUS, 0.0), Vec3::ZERO);
            assert_eq!(end.slide(v(0.0, 0.0, -7.0), Vec3::Z).card, card);
        });
    }
}

/// Our number 1 has the ball in front of them, and is brought down from the side.
pub fn brought_down(end: &mut EndScenario, x: f32, facing: Vec3) -> Call {
    let (striker, at, facing) = (end.ours(1), end.turn(v(x, 0.0, 0.0)), end.turn(facing));
    end.state.place_player(striker, at, Vec3::ZERO, Heading::of(facing));
    end.send(at + facing * 3.0 + Vec3::Y * RADIUS, Vec3::ZERO).press(striker, Kind::Trap).run(20);
    end.slide(v(x, 0.0, -7.0), Vec3::Z)
}

#[test]
fn denying_a_clear_chance_is_a_straight_red() {
    both_ends(|end| {
        end.put(Theirs(0), 184.0, 0.0).put(Theirs(2), 99.0, 0.0);
        let (call, offender) = (brought_down(end, 110.0, Vec3::X), end.theirs(1));
        assert_eq!(
            (call.card, call.offender, end.restart()),
            (Some(Red), Some(offender), (Restart::FreeKick, end.us))
        );

        let bench = end.at(offender);
        end.input(offender).run = Some(Heading::FORWARD);
        end.run(200).press(offender, Kind::Trap);
        assert!(bench.z.abs() > end.game.pitch().half_width && end.at(offender) == bench);
        assert_eq!(end.ticks_of(offender, MoveEvent::Started).len(), 1);
    });
}

#[test]
fn a_chance_is_not_clear_with_cover_from_far_out_or_going_away() {
    both_ends(|end| {
        assert_eq!(brought_down(end.put(Theirs(2), 130.0, 20.0), 110.0, Vec3::X).card, None)
    });
    both_ends(|end| assert_eq!(brought_down(end, 93.2, Vec3::X).card, Some(Red)));
    both_ends(|end| assert_eq!(brought_down(end, 93.0, Vec3::X).card, None));
    both_ends(|end| assert_eq!(brought_down(end, 110.0, -Vec3::X).card, None));
    both_ends(|end| assert_eq!(end.foul_at(110.0, 0.0).card, None, "the ball was not theirs"));
}

#[test]
fn a_team_mate_goes_in_goal_for_a_keeper_who_is_sent_off() {
    let keeper_is_number_one = |_: &mut Draft, setup: &mut Setup| {
        [0, 11].into_iter().for_each(|at| setup.lineup.swap(at, at + 1))
    };
    both_ends_with(keeper_is_number_one, |end| {
        assert_eq!(brought_down(end, 110.0, Vec3::X).card, Some(Red));
        assert!(end.game.can_start(&end.state, end.theirs(0), end.id(Kind::Dive)));
    });
}

#[test]
fn a_teams_last_player_is_only_booked() {
    let mut scenario = Scenario::of(&draft(), Setup::even(1));
    scenario.owning(PlayerId(0), 40.0, 3.0).state.place_player(
        PlayerId(1),
        v(40.0, 0.0, -7.0),
        Vec3::ZERO,
        Heading(64),
    );
    let offender = scenario.press(PlayerId(1), Kind::Slide).run(30).player(PlayerId(1));
    assert!(offender.is_playing() && offender.record.booked && !scenario.state.is_over());
}

#[test]
fn a_player_who_is_sent_off_is_in_nobodys_way() {
    both_ends(|end| {
        brought_down(end, 110.0, Vec3::X);
        let (bench, player) = (end.at(end.theirs(1)), end.ours(5));
        assert_eq!(
            end.stand(player, bench.x + 0.5, bench.z).run(5).at(player),
            bench + Vec3::X * 0.5
        );
    });
}

#[test]
fn a_foul_waits_for_a_shot_on_target_and_a_goal_stands() {
    for (keeper, goals, next) in
        [(false, [1, 0], Restart::KickOff), (true, [0, 0], Restart::FreeKick)]
    {
        both_ends(|end| {
            end.put(Theirs(0), 185.0, if keeper { 0.0 } else { 50.0 }).put(Ours(2), 60.0, 0.0);
            end.kick(Ours(1), [140.0, 0.0], Kind::Shot, v(GOAL_LINE, 3.0, 0.0))
                .slide(v(60.0, 0.0, -7.0), Vec3::Z);
            assert!(end.now() > 45 && end.run(121).state.phase() != Phase::Playing);
            assert_eq!((end.goals(), end.restart().0), (goals, next));
            assert!(
                end.player(end.theirs(1)).record.booked && end.tally().team(end.them()).fouls == 1
            );
        });
    }
}

#[test]
fn two_fouls_on_one_tick_are_both_booked_and_the_graver_has_the_restart() {
    for seed in 0..6 {
        both_ends_with(
            |_, setup| setup.seed = seed,
            |end| {
                let (second, from, way) =
                    (end.theirs(2), end.turn(v(150.0, 0.0, -7.0)), end.turn(Vec3::Z));
                end.put(Ours(2), 150.0, 0.0).state.place_player(
                    second,
                    from,
                    Vec3::ZERO,
                    Heading::of(way),
                );
                end.hold(second, Kind::Slide);
                assert_eq!(
                    (end.foul_at(0.0, 0.0).decision, end.tally().team(end.them()).fouls),
                    (Decision::Penalty, 2)
                );
            },
        );
    }
}
