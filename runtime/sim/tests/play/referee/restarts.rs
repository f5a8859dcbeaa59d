//! Kick-offs, throw-ins, corners, goal kicks, free kicks and penalties.

use setpiece_sim::internal::flat;
use setpiece_sim::{MoveEvent, Play};

use super::*;

type Cause = fn(&mut EndScenario);

/// Each restart, with a way to bring it about for us.
const CAUSES: [(Restart, Cause); 6] = [
    (Restart::KickOff, |end| _ = end.place(v(-GOAL_LINE - 1.0, RADIUS, 0.0), Vec3::ZERO).run(121)),
    (Restart::ThrowIn, |end| {
        _ = end.kick(Theirs(1), [140.0, 110.0], Kind::Pass, v(138.0, 0.0, 140.0)).until_call()
    }),
    (Restart::Corner, |end| {
        _ = end.kick(Theirs(1), [175.0, 60.0], Kind::Lob, v(220.0, 0.0, 75.0)).until_call()
    }),
    (Restart::GoalKick, |end| {
        _ = end.kick(Theirs(1), [-175.0, 60.0], Kind::Pass, v(-200.0, 0.0, 60.0)).until_call()
    }),
    (Restart::FreeKick, |end| _ = end.foul_at(60.0, 30.0)),
    (Restart::Penalty, |end| _ = end.foul_at(160.0, 30.0)),
];

pub fn cause(end: &mut EndScenario, kind: Restart) {
    CAUSES.iter().find(|each| each.0 == kind).unwrap().1(end);
    assert_eq!(end.restart(), (kind, end.us));
}

#[test]
fn each_restart_is_given_to_the_right_team_at_its_spot() {
    let spots =
        [[0.0, 0.0], [138.0, 120.5], [186.5, 120.5], [-167.75, 0.0], [60.0, 30.0], [148.25, 0.0]];
    for ((kind, _), [x, z]) in CAUSES.into_iter().zip(spots) {
        both_ends(|end| {
            cause(end, kind);
            let spot = end.turn(end.piece().spot.point());
            assert!(spot.distance(v(x, 0.0, z)) < 0.3, "{kind:?} at {spot}");
            let (piece, ball) = (end.piece(), end.run(46).ball());
            assert!(flat(ball.position - end.at(piece.taker)).length() < 3.6, "{kind:?}");
            assert_eq!(
                (ball.held, piece.taker == end.ours(0)),
                (kind == Restart::ThrowIn, kind == Restart::GoalKick)
            );
        });
    }
}

#[test]
fn the_whole_ball_must_be_over_the_touchline() {
    both_ends(|end| {
        assert!(end.place(v(30.0, RADIUS, 121.99), Vec3::ZERO).run(3).log.is_empty());
        assert!(!end.place(v(30.0, RADIUS, 122.01), Vec3::ZERO).run(1).log.is_empty());
    });
}

#[test]
fn a_foul_on_the_edge_of_the_area_is_a_penalty_and_one_outside_is_not() {
    for (x, z, decision) in [
        (128.5, 0.0, Decision::Penalty),
        (128.4, 0.0, Decision::Foul),
        (150.0, 72.0, Decision::Penalty),
        (150.0, 72.1, Decision::Foul),
        (-160.0, 0.0, Decision::Foul),
    ] {
        both_ends(|end| assert_eq!(end.foul_at(x, z).decision, decision, "{x}, {z}"));
    }
}

#[test]
fn a_restart_that_nobody_takes_is_taken_automatically_after_eight_seconds() {
    for (kind, _) in CAUSES {
        both_ends(|end| {
            cause(end, kind);
            let (piece, pause) = (end.piece(), if kind == Restart::KickOff { 0 } else { 90 });
            end.run(pause + 479);
            assert!(!end.is_playing() && end.run(1).state.phase() == Phase::Playing, "{kind:?}");
            assert!(end.ball().velocity.length() > 10.0 && end.ball().toucher == Some(piece.taker));
            assert!(end.run(20).state.phase() == Phase::Playing, "{kind:?} went straight out");
        });
    }
}

#[test]
fn nobody_plays_a_restart_before_the_whistle_and_opponents_never_do() {
    both_ends(|end| {
        cause(end, Restart::FreeKick);
        let (taker, rival) = (end.piece().taker, end.theirs(2));
        assert!(!end.press(taker, Kind::Pass).run(89).did(taker, MoveEvent::Touched));
        assert!(
            !end.put(rival, 62.0, 30.0)
                .press(rival, Kind::Trap)
                .run(20)
                .did(rival, MoveEvent::Touched)
        );
        assert!(end.play(taker, Kind::Pass, v(100.0, 0.0, 0.0)).is_playing());
    });
}

#[test]
fn opponents_are_kept_at_their_distance() {
    for (kind, distance) in [
        (Restart::KickOff, 32.7),
        (Restart::FreeKick, 32.7),
        (Restart::Corner, 32.7),
        (Restart::ThrowIn, 10.9),
        (Restart::GoalKick, 39.0),
        (Restart::Penalty, 19.0),
    ] {
        both_ends(|end| {
            cause(end, kind);
            let (rival, spot) = (end.theirs(2), end.piece().spot.point());
            let start = spot
                + if spot.x == 0.0 { end.turn(Vec3::X) } else { -Vec3::X * spot.x.signum() } * 5.0;
            end.running(rival, start.x, start.z, Heading::of(spot - start)).run(200);
            assert_near(end.at(rival).distance(spot), distance, 1.5);
        });
    }
}

#[test]
fn a_throw_in_is_thrown_from_its_spot() {
    both_ends(|end| {
        cause(end, Restart::ThrowIn);
        let piece = end.piece();
        end.input(piece.taker).run = Some(Heading::FORWARD);
        assert_near(end.run(400).at(piece.taker).distance(piece.spot.point()), 0.0, 0.05);
        assert!(
            end.play(piece.taker, Kind::Throw, v(130.0, 0.0, 80.0)).is_playing()
                && !end.ball().held
        );
    });
}

#[test]
fn a_penalty_leaves_only_the_taker_and_the_keeper_in_the_area() {
    both_ends(|end| {
        end.put(Ours(2), 175.0, -5.0).put(Theirs(2), 150.0, 5.0).put(Theirs(0), 160.0, -20.0);
        cause(end, Restart::Penalty);
        end.run(45);
        let inside = end
            .game
            .setup()
            .players()
            .map(|each| each.0)
            .filter(|&id| end.game.pitch().in_area(end.them(), end.at(id)));
        assert_eq!(
            inside.collect::<std::collections::BTreeSet<_>>(),
            [end.piece().taker, end.theirs(0)].into()
        );
        assert_eq!(end.turn(end.at(end.theirs(0))), v(186.5, 0.0, 0.0));
    });
}

#[test]
fn a_goal_is_credited_and_the_other_team_kicks_off() {
    both_ends(|end| {
        let (team, shot) = (end.us, end.id(Kind::Shot));
        let by = Some(Play { player: end.ours(1), id: shot });
        assert!(end.score().saw(|event| event == Event::Goal { team, by }));
        assert_eq!(
            (end.tally()[shot].uses, end.tally()[shot].goals, end.tally().touches()),
            (1, 1, 1)
        );
        assert!(matches!(end.run(119).state.phase(), Phase::Goal { .. }));
        end.run(1);
        assert_eq!((end.restart(), end.goals()), ((Restart::KickOff, end.them()), [1, 0]));
        for (id, place) in end.game.setup().players() {
            assert!(end.at(id).x * place.team.attack() < 0.0);
            assert!(place.team != team || end.at(id).length() > end.game.pitch().circle);
        }
    });
}

#[test]
fn a_taker_may_not_play_the_ball_twice_in_a_row() {
    for (kind, between) in
        [(Restart::Penalty, false), (Restart::FreeKick, false), (Restart::FreeKick, true)]
    {
        both_ends(|end| {
            cause(end, kind);
            let (taker, mate) = (end.piece().taker, end.ours(5));
            let ball = end.run(90).press(taker, Kind::Trap).run(20).ball().position;
            if between {
                end.stand(mate, ball.x, ball.z + 2.0).press(mate, Kind::Trap).until_touch(mate);
            }
            assert_eq!(
                end.play(taker, Kind::Shot, v(GOAL_LINE, 3.0, 0.0)).called(Decision::SecondTouch),
                !between
            );
            assert!(between || end.restart() == (Restart::FreeKick, end.them()));
        });
    }
}

#[test]
fn a_keeper_may_stay_in_goal_for_a_free_kick_but_not_stand_over_it() {
    both_ends(|end| {
        let keeper = end.theirs(0);
        end.put(keeper, 131.0, 0.0).foul_at(127.0, 3.0);
        let spot = end.piece().spot.point();
        assert_near(end.run(150).at(keeper).distance(spot), 32.7, 0.1);
    });
    both_ends_with(
        |draft, _| draft.rules.pitch.circle = 80.0,
        |end| {
            let keeper = end.theirs(0);
            let in_goal = end.put(keeper, 184.0, 0.0).at(keeper);
            end.foul_at(127.0, 3.0);
            assert_eq!(end.run(150).at(keeper), in_goal);
        },
    );
}
