//! Shots, passes and saves.

use setpiece_sim::Ball;

use super::*;

/// The shots, shots on target and passes that one kick counts as.
fn counted(end: &mut EndScenario, from: [f32; 2], kind: Kind, at: Vec3) -> [u32; 3] {
    let team = *end.kick(Ours(1), from, kind, at).tally().team(end.us);
    [team.shots, team.shots_on_target, team.passes]
}

#[test]
fn a_kick_is_a_shot_by_where_it_would_cross_the_goal_plane() {
    let cases = [
        (Kind::Curl, [3.0, 12.75], [1, 1, 0]),
        (Kind::Curl, [3.0, 13.25], [1, 0, 0]),
        (Kind::Curl, [8.5, 0.0], [1, 1, 0]),
        (Kind::Curl, [9.0, 0.0], [1, 0, 0]),
        (Kind::Curl, [3.0, 25.75], [1, 0, 0]),
        (Kind::Curl, [3.0, 26.25], [0, 0, 1]),
        (Kind::Pass, [0.0, 5.0], [1, 1, 0]),
    ];
    for (kind, [y, z], expected) in cases {
        both_ends(|end| {
            assert_eq!(
                counted(end, [150.0, 0.0], kind, v(GOAL_LINE, y, z)),
                expected,
                "{kind} at {y}, {z}"
            )
        });
    }
    both_ends(|end| {
        assert_eq!(counted(end, [-160.0, 0.0], Kind::Shot, v(-GOAL_LINE, 3.0, 0.0)), [0, 0, 1])
    });
    both_ends(|end| {
        assert_eq!(counted(end, [-50.0, 0.0], Kind::Pass, v(0.0, 0.0, 0.0)), [0, 0, 1])
    });
}

#[test]
fn a_pass_that_is_aimed_short_of_the_goal_is_no_shot_though_it_would_run_on_into_it() {
    for (kind, expected) in
        [(Kind::Pass, [0, 0, 1]), (Kind::Lob, [0, 0, 1]), (Kind::Curl, [1, 1, 0])]
    {
        both_ends(|end| {
            assert_eq!(counted(end, [150.0, 0.0], kind, v(GOAL_LINE - 8.0, 0.0, 0.0)), expected);
            end.run(150);
            assert_eq!(end.goals(), [1, 0], "{kind}");
        });
    }
}

#[test]
fn the_projection_allows_for_gravity() {
    both_ends(|end| {
        // In a straight line this would pass 10 studs over the bar.
        let ball = Ball::new(end.turn(v(127.5, RADIUS, 0.0)), end.turn(v(70.0, 21.0, 0.0)));
        let crossing = end.game.project_to_goal_line(&ball, end.us).unwrap();
        assert!(
            crossing.is_on_target(end.game.pitch())
                && end.game.project_to_goal_line(&ball, end.them()).is_none()
        );
        end.state.place_ball(ball);
        assert_near(end.run(crossing.after.0).ball().position.distance(crossing.at), 0.0, 1.1);
        assert_eq!(end.run(2).state.score().iter().sum::<u16>(), 1);
    });
}

#[test]
fn a_pass_is_completed_only_if_a_team_mate_touches_it_next() {
    for (intercepted, completed) in [(false, 1), (true, 0)] {
        both_ends(|end| {
            end.put(Ours(2), -20.0, 0.0).put(Theirs(1), -40.0, if intercepted { 0.0 } else { 9.0 });
            end.kick(Ours(1), [-60.0, 0.0], Kind::Pass, v(-20.0, 0.0, 0.0)).run(120);
            assert_eq!(end.tally().team(end.us).passes_completed, completed);
        });
    }
}

#[test]
fn a_keeper_who_stops_a_shot_on_target_makes_a_save() {
    for (number, saves) in [(0, 1), (1, 0)] {
        both_ends(|end| {
            end.put(Theirs(number), 184.0, 0.0)
                .kick(Ours(1), [160.0, 0.0], Kind::Shot, v(GOAL_LINE, 3.0, 0.0))
                .run(40);
            assert_eq!((end.tally().team(end.them()).saves, end.goals()), (saves, [0, 0]));
        });
    }
}
