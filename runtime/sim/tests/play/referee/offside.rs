//! Offside.

use setpiece_playbook::{Face, Part, PoseKey};
use setpiece_sim::MoveEvent;

use super::restarts::cause;
use super::*;

/// Their keeper is on the line, their last outfielder is at `line`, and the rest are behind us.
fn defence(end: &mut EndScenario, line: f32) -> &mut EndScenario {
    for number in 2..11 {
        end.put(Theirs(number), -170.0, f32::from(number) * 8.0);
    }
    end.put(Theirs(0), 185.0, -40.0).put(Theirs(1), line, -40.0)
}

/// Our number 1 passes from `from` to number 2, who stands at `to`. Says whether it was offside.
pub fn passed(end: &mut EndScenario, line: f32, from: [f32; 2], to: [f32; 2]) -> bool {
    defence(end, line).put(Ours(2), to[0], to[1]).kick(
        Ours(1),
        from,
        Kind::Pass,
        v(to[0], 0.0, to[1]),
    );
    end.until(|scenario| {
        scenario.saw(|event| matches!(event, Event::Deflected(_) | Event::Received(_)))
    });
    end.called(Decision::Offside)
}

/// Our number 2 is offside as number 1 passes along the line z = 0, well away from them.
fn flagged(end: &mut EndScenario) -> &mut EndScenario {
    defence(end, 100.0).put(Ours(2), 120.0, 30.0).kick(
        Ours(1),
        [60.0, 0.0],
        Kind::Pass,
        v(90.0, 0.0, 0.0),
    );
    assert!(end.state.referee().is_offside(end.ours(2)));
    end
}

/// Our number 2 comes back and traps the ball.
fn joins_in(end: &mut EndScenario) -> bool {
    let (player, ball) = (end.ours(2), end.run(15).ball().position);
    end.stand(player, ball.x, ball.z + 2.0).press(player, Kind::Trap).run(10);
    end.called(Decision::Offside)
}

#[test]
fn beyond_the_second_last_opponent_is_offside_and_level_is_not() {
    both_ends(|end| assert!(!passed(end, 100.0, [60.0, 0.0], [100.0, 10.0])));
    both_ends(|end| {
        assert!(passed(end, 100.0, [60.0, 0.0], [100.01, 10.0]));
        assert_eq!(
            (end.restart(), end.calls()[0].0.offender),
            ((Restart::FreeKick, end.them()), Some(end.ours(2)))
        );
        assert_eq!(
            (end.turn(end.piece().spot.point()), end.tally().team(end.us).offsides),
            (v(100.0, 0.0, 10.0), 1)
        );
    });
}

#[test]
fn the_keeper_is_just_one_of_the_last_two() {
    both_ends(|end| {
        defence(end, 185.0).put(Theirs(0), 100.0, -40.0).put(Ours(2), 120.0, 30.0);
        end.kick(Ours(1), [60.0, 0.0], Kind::Knock, Vec3::ZERO);
        assert!(end.state.referee().is_offside(end.ours(2)));
    });
}

#[test]
fn nobody_is_offside_in_their_own_half_or_on_the_halfway_line() {
    both_ends(|end| assert!(!passed(end, -30.0, [-40.0, 0.0], [0.0, 10.0])));
    both_ends(|end| assert!(passed(end, -30.0, [-40.0, 0.0], [0.01, 10.0])));
}

#[test]
fn nobody_is_offside_behind_the_ball_or_level_with_it() {
    both_ends(|end| assert!(!passed(end, 100.0, [140.0, 0.0], [142.0, 30.0])));
    both_ends(|end| assert!(passed(end, 100.0, [140.0, 0.0], [142.01, 30.0])));
}

#[test]
fn arms_do_not_count_and_legs_do() {
    for (part, offside) in [(Part::RightArm, false), (Part::RightLeg, true)] {
        let reach_out = |draft: &mut Draft, _: &mut Setup| {
            let form = &mut move_of(draft, Kind::Block).form;
            (form.face, form.pose) = (Face::Run, vec![PoseKey::new(0.0, &[(part, [90.0, 0.0])])]);
        };
        both_ends_with(reach_out, |end| {
            let player = end.ours(2);
            defence(end, 100.0).put(player, 99.0, 30.0).press(player, Kind::Block).run(10);
            end.kick(Ours(1), [60.0, 0.0], Kind::Knock, Vec3::ZERO);
            assert!(end.turn(end.player(player).limb(part).to).x > 101.0);
            assert_eq!(end.state.referee().is_offside(player), offside);
        });
    }
}

#[test]
fn a_receiver_within_six_studs_of_the_passer_is_not_offside() {
    for (distance, offside) in [(6.0, false), (6.01, true)] {
        both_ends(|end| {
            defence(end, 100.0).put(Ours(2), 140.0 + distance, 0.0).kick(
                Ours(1),
                [140.0, 0.0],
                Kind::Trap,
                Vec3::ZERO,
            );
            assert_eq!(end.state.referee().is_offside(end.ours(2)), offside);
        });
    }
}

#[test]
fn an_offside_position_is_an_offence_only_on_joining_in() {
    both_ends(|end| {
        assert!(flagged(end).run(100).log.iter().all(|each| !matches!(each.1, Event::Referee(..))))
    });
    both_ends(|end| assert!(joins_in(flagged(end)), "coming back onside does not help"));
}

#[test]
fn challenging_for_the_ball_is_an_offence_even_without_a_touch() {
    both_ends(|end| {
        let (player, ball) = (end.ours(2), flagged(end).run(260).ball().position);
        end.stand(player, ball.x, ball.z + 3.0).press(player, Kind::Header).run(30);
        assert!(end.called(Decision::Offside) && !end.did(player, MoveEvent::Touched));
    });
}

#[test]
fn position_is_judged_at_the_touch_and_at_every_touch() {
    both_ends(|end| {
        defence(end, 100.0)
            .put(Ours(2), 95.0, 30.0)
            .kick(Ours(1), [80.0, 0.0], Kind::Pass, v(120.0, 0.0, -10.0))
            .run(60);
        assert!(!joins_in(end) && end.ball().owner == Some(end.ours(2)));
    });
    both_ends(|end| {
        flagged(end).put(Ours(2), 95.0, 30.0).put(Ours(3), 80.0, 0.0).run(40);
        assert!(end.ball().toucher == Some(end.ours(3)) && !joins_in(end));
    });
}

#[test]
fn an_opponents_deliberate_play_clears_it_and_a_save_or_deflection_does_not() {
    let cases = [
        (2, Some(Kind::Pass), false),
        (2, Some(Kind::Trap), false),
        (2, None, true),
        (2, Some(Kind::Block), true),
        (0, Some(Kind::Dive), true),
    ];
    for (number, kind, offside) in cases {
        both_ends(|end| {
            let rival = end.theirs(number);
            flagged(end).put(
                rival,
                if kind == Some(Kind::Trap) { 68.0 } else { 71.0 },
                if number == 0 { -4.5 } else { 0.0 },
            );
            kind.into_iter().for_each(|kind| _ = end.press(rival, kind));
            end.until(|scenario| scenario.ball().toucher == Some(rival));
            assert_eq!(
                (end.did(rival, MoveEvent::Touched), joins_in(end)),
                (kind.is_some(), offside),
                "{kind:?}"
            );
        });
    }
}

#[test]
fn there_is_none_from_a_throw_in_corner_or_goal_kick_but_there_is_from_a_free_kick() {
    let cases = [
        (Restart::ThrowIn, Kind::Throw),
        (Restart::Corner, Kind::Lob),
        (Restart::GoalKick, Kind::Lob),
        (Restart::FreeKick, Kind::Lob),
    ];
    for (restart, kind) in cases {
        both_ends(|end| {
            cause(end, restart);
            let (taker, striker) = (end.piece().taker, end.ours(10));
            defence(end, 100.0).put(striker, 187.0, 20.0).run(90);
            end.play(taker, kind, v(150.0, 0.0, 0.0));
            assert_eq!(
                end.state.referee().is_offside(striker),
                restart == Restart::FreeKick,
                "{restart:?}"
            );
        });
    }
}

#[test]
fn the_rules_can_turn_it_off() {
    both_ends_with(
        |draft, _| draft.rules.referee.offside = false,
        |end| assert!(!passed(end, 100.0, [60.0, 0.0], [120.0, 10.0])),
    );
}
