//! The ball's flight, and the goals.

use proptest::prelude::*;
use setpiece_playbook::Ticks;
use setpiece_sim::{Ball, Event, Game, Pitch, Setup, Vec3};

use crate::scenario::*;

#[test]
fn a_dropped_ball_falls_bounces_lower_and_comes_to_rest() {
    let mut scenario = Scenario::with(|draft| draft.rules.ball.drag = 0.0);
    let trace = scenario.send(v(0.0, RADIUS + 17.5, 0.0), Vec3::ZERO).trace(400);
    let bounce = trace.windows(2).position(|pair| pair[1].y > pair[0].y).unwrap();
    assert_near(bounce as f32, 59.0, 1.0);
    assert_near(
        trace[bounce..].iter().map(|at| at.y).fold(0.0, f32::max),
        RADIUS + 17.5 * 0.55 * 0.55,
        0.25,
    );
    assert_eq!((scenario.ball().position.y, scenario.ball().velocity), (RADIUS, Vec3::ZERO));
}

#[test]
fn drag_and_rolling_friction_match_their_closed_forms() {
    let mut scenario = Scenario::new();
    let stopped = scenario.send(v(0.0, RADIUS, 0.0), v(40.0, 0.0, 0.0)).run(400).ball();
    assert_near(stopped.position.x, libm::logf(1.0 + 0.003 * 1600.0 / 8.0) / 0.006, 0.6);
    assert_eq!(stopped.velocity, Vec3::ZERO);

    let flying = scenario.send(v(0.0, 50.0, 0.0), v(200.0, 0.0, 0.0)).run(20).ball();
    assert_near(flying.velocity.x, 200.0 * libm::expf(-0.003 * flying.position.x), 0.5);
}

#[test]
fn spin_bends_the_flight_and_adds_no_speed() {
    let after = |spin: Vec3| {
        let mut scenario = Scenario::new();
        scenario.state.place_ball(Ball::spinning(v(0.0, 30.0, 0.0), v(90.0, 0.0, 0.0), spin));
        scenario.run(40).ball()
    };
    let plain = after(Vec3::ZERO);
    assert!(after(Vec3::Y * 80.0).position.z < -5.0 && after(Vec3::Y * -80.0).position.z > 5.0);
    assert!(after(Vec3::Z * 80.0).position.y > plain.position.y + 5.0);
    assert_near(after(Vec3::Y * 250.0).velocity.length(), plain.velocity.length(), 0.1);
}

#[test]
fn a_goal_needs_the_whole_ball_over_the_line() {
    for (end, score) in [(1.0, [1, 0]), (-1.0, [0, 1])] {
        assert_eq!(Scenario::new().lay((GOAL_LINE + 0.49) * end, 0.0).run(5).state.score(), [0, 0]);
        assert_eq!(Scenario::new().lay((GOAL_LINE + 0.51) * end, 0.0).run(5).state.score(), score);
    }
}

/// Sends a ball so that it would pass through a point within the next two ticks.
fn through(point: Vec3, way: Vec3, speed: f32, when: f32) -> Scenario {
    let (mut scenario, way) = (Scenario::new(), way.normalize());
    scenario.send(point - way * (1.0 + speed * when / 60.0), way * speed);
    scenario
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn no_legal_speed_tunnels_through_the_goal_line_or_out_of_the_net(
        speed in 40f32..=300.0, y in 1.5f32..7.0, z in -11f32..11.0, slant in -0.8f32..0.8, when in 0f32..1.0, home: bool,
    ) {
        let end = if home { 1.0 } else { -1.0 };
        let mut scenario = through(v(GOAL_LINE * end, y, z), v(end, 0.0, slant), speed, when);
        let trace = scenario.trace(60);
        prop_assert_eq!(scenario.state.score(), if home { [1, 0] } else { [0, 1] });
        for at in trace.into_iter().filter(|at| at.x.abs() > GOAL_LINE) {
            prop_assert!(at.x.abs() < GOAL_LINE + 7.0 && at.z.abs() < 13.22 && at.y < 8.92, "{at}");
        }
    }

    #[test]
    fn no_legal_speed_tunnels_through_a_post_or_the_bar(
        speed in 40f32..=300.0, part in 0..3, along in 0.2f32..0.9, off in -0.6f32..0.6, when in 0f32..1.0, home: bool,
    ) {
        let (end, wide, high) = (if home { 1.0 } else { -1.0 }, 13.0 + Pitch::POST_RADIUS, 8.7 + Pitch::POST_RADIUS);
        let [y, z] = [[high * along, wide + off], [high * along, -wide + off], [high + off, wide * along]][part as usize];
        let mut scenario = through(v(GOAL_LINE * end, y, z), Vec3::X * end, speed, when);
        prop_assert!(scenario.run(5).saw(|event| event == Event::Woodwork));
    }

    #[test]
    fn a_ball_from_beside_or_above_the_goal_never_scores(
        speed in 40f32..=300.0, x in 1f32..6.0, from in -1.5f32..1.5, when in 0f32..1.0,
    ) {
        let (sin, cos) = libm::sincosf(from);
        let mut scenario = Scenario::new();
        let point = v(GOAL_LINE + x, 1.0 + (cos * 20.0).min(8.0), (sin * 30.0).clamp(-13.3, 13.3));
        scenario.state.add_ball(Ball::new(point + v(0.0, cos, sin) * (1.0 + speed * when / 60.0), v(0.0, -cos, -sin) * speed));
        for _ in 0..10 {
            let at = scenario.run(1).state.balls()[1].position;
            prop_assert!(at.z.abs() > 13.22 || at.y > 8.92, "{at}");
        }
    }
}

#[test]
fn a_ball_that_stops_on_the_roof_of_the_net_is_out() {
    let mut scenario = Scenario::new();
    scenario
        .send(v(GOAL_LINE, 10.0, 0.0), Vec3::ZERO)
        .until(|scenario| scenario.saw(|event| matches!(event, Event::Restart(..))));
    assert_eq!(scenario.state.score(), [0, 0]);
}

#[test]
fn nothing_moves_after_full_time() {
    let mut setup = Setup::even(11);
    (setup.length, setup.halves) = (Ticks(10), false);
    let mut scenario = Scenario::of(&draft(), setup);
    assert!(!scenario.send(v(0.0, 9.0, 0.0), Vec3::X).run(9).state.is_over());
    let ball = scenario.run(1).ball();
    assert_eq!((scenario.run(5).ball(), &scenario.log[..]), (ball, &[(9, Event::FullTime)][..]));
}

#[test]
fn the_pitch_is_full_size_for_eleven_and_smaller_for_fewer() {
    let pitch =
        |size| *Game::new(draft().build().unwrap().into(), Setup::even(size)).unwrap().pitch();
    let full = pitch(11);
    assert_eq!(
        [full.half_length, full.half_width, full.goal_half_width].map(|half| half * 2.0),
        [375.0, 243.0, 26.0]
    );
    assert!((1..11).all(|size| pitch(size).half_length < pitch(size + 1).half_length));
}
