//! The timing assist.

use std::io::Write;

use setpiece_sim::{Ball, Vec3};

use crate::scenario::{ME, Scenario};

/// How many of a newcomer's kicks play the ball, and how many there were. They run roughly at it,
/// and click for a tenth of a second anywhere from just in time to far too soon.
fn newcomer(assist: bool) -> (usize, usize) {
    let (mut hits, mut tries) = (0, 0);
    for moveset in ["1", "2", "3", "4"] {
        for velocity in [Vec3::ZERO, Vec3::X * 10.0, Vec3::new(-14.0, 0.0, 3.0)] {
            for (ahead, aside) in [4.0, 6.0, 8.0, 10.0]
                .into_iter()
                .flat_map(|x| [-3.0, -1.5, 0.0, 1.5, 3.0].map(|z| (x, z)))
            {
                let mut scenario = Scenario::behind_ball(80.0);
                scenario.context.assist = assist;
                scenario.keys(moveset).keys("W").play(20);
                let from = scenario.state[ME].body.position;
                scenario.state.place_ball(Ball::new(from + Vec3::new(ahead, 0.5, aside), velocity));
                scenario.keys("MouseLeft").play(6);
                scenario.keys("-MouseLeft").play(70);
                (hits, tries) = (hits + usize::from(!scenario.touched.is_empty()), tries + 1);
            }
        }
    }
    (hits, tries)
}

#[test]
fn a_newcomer_hits_the_ball_when_they_mean_to() {
    let [(helped, tries), (alone, _)] = [true, false].map(newcomer);
    writeln!(std::io::stdout(), "{helped} of {tries} kicks connect with help, {alone} without")
        .unwrap();
    assert!(helped * 100 >= tries * 95, "{helped} of {tries} with help");
    assert!(alone * 100 < tries * 60, "{alone} of {tries} without");
}

#[test]
fn a_kick_at_nothing_is_not_kept_waiting() {
    let mut scenario = Scenario::behind_ball(60.0);
    let input = scenario.keys("2 MouseLeft").play(1);
    assert_eq!((scenario.started.len(), input.run), (1, None));
}

#[test]
fn a_player_who_runs_away_is_not_dragged_back() {
    let mut scenario = Scenario::behind_ball(7.0);
    scenario.keys("2 S MouseLeft -MouseLeft").play(60);
    assert!(scenario.state[ME].body.position.x < -10.0);
    assert!(scenario.touched.is_empty());
}

#[test]
fn keeping_the_button_down_dribbles_and_turns() {
    let mut scenario = Scenario::behind_ball(3.0);
    scenario.keys("4 W MouseLeft").play(150);
    assert!(scenario.state.ball().position.x > 30.0, "{:?}", scenario.state.ball());

    scenario.keys("D").play(150);
    let (ball, me) = (scenario.state.ball().position, scenario.state[ME].body.position);
    assert!(ball.z > 8.0 && ball.distance(me) < 7.0, "{ball} {me}");
    assert!(
        scenario.started.len() - scenario.touched.len() <= 1,
        "only the latest may be unfinished"
    );
}

#[test]
fn a_dribble_turns_any_way_within_half_a_second_and_keeps_the_ball() {
    let turns = [("D", 1, 1), ("-W D", 0, 1), ("-W A", 0, -1), ("-W S D", -1, 1), ("-W S", -1, 0)];
    for (keys, x, z) in turns {
        let wanted = Vec3::new(x as f32, 0.0, z as f32).normalize();
        // At each point between one touch and the next.
        for ticks in (60..150).step_by(7) {
            let mut scenario = Scenario::behind_ball(3.0);
            scenario.keys("4 W MouseLeft").play(ticks);
            scenario.keys(keys).play(30);
            let going = scenario.state.ball().velocity.normalize();
            assert!(going.dot(wanted) > 0.9, "{keys} after {ticks}: {going}");
            scenario.play(100);
            let gap = scenario.state.ball().position.distance(scenario.state[ME].body.position);
            assert!(gap < 8.0, "{keys} after {ticks}: {gap}");
        }
    }
}
