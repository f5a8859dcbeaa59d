//! Nets stop players, and boards stop the ball.

use proptest::prelude::*;
use setpiece_sim::training::Routine;
use setpiece_sim::{
    Ball, Event, Events, Game, Heading, Mode, Pitch, Place, PlayerId, Setup, Team, Vec3,
};

use crate::scenario::*;

const RUNNER: PlayerId = PlayerId(1);

fn is_in_net(pitch: &Pitch, at: Vec3) -> bool {
    let depth = at.x.abs() - pitch.half_length;
    (0.0..pitch.goal_depth).contains(&depth)
        && at.z.abs() < pitch.goal_half_width + Pitch::POST_RADIUS
}

#[test]
fn a_player_gets_into_a_goal_or_out_of_it_only_by_its_mouth() {
    let mut scenario = Scenario::new();
    let pitch = *scenario.game.pitch();
    let turns = prop::collection::vec(any::<u8>(), 6);
    let scenario = std::cell::RefCell::new(&mut scenario);
    proptest!(seeded(200), |(end in prop::bool::ANY, x in -4.0..12_f32, z in -18.0..18_f32, turns in turns)| {
        let mut scenario = scenario.borrow_mut();
        scenario.state = scenario.game.start();
        scenario.lay(0.0, 0.0).stand(RUNNER, (pitch.half_length + x) * if end { 1.0 } else { -1.0 }, z).run(2);
        for turn in turns {
            (scenario.input(RUNNER).run, scenario.input(RUNNER).sprint) = (Some(Heading(turn)), true);
            for _ in 0..25 {
                let (from, to) = (scenario.at(RUNNER), scenario.run(1).at(RUNNER));
                let is_by_mouth = from.x.abs().min(to.x.abs()) < pitch.half_length;
                prop_assert!(is_by_mouth || is_in_net(&pitch, from) == is_in_net(&pitch, to), "{from} to {to}");
            }
        }
    });
}

#[test]
fn a_player_who_sprints_into_the_goal_stops_at_the_back_of_the_net() {
    for is_enclosed in [true, false] {
        let mut setup = Setup::even(11);
        setup.is_enclosed = is_enclosed;
        let mut scenario = Scenario::of(&draft(), setup);
        let pitch = *scenario.game.pitch();
        scenario.running(RUNNER, pitch.half_length - 5.0, 0.0, Heading::FORWARD).run(120);
        let depth = if is_enclosed { pitch.goal_depth - 1.0 } else { Pitch::RUN_OFF };
        assert_near(scenario.at(RUNNER).x - pitch.half_length, depth, 0.01);
    }
}

#[test]
fn a_ball_that_is_kicked_out_stays_inside_the_boards_however_long_the_call_takes() {
    for way in [v(0.0, 0.1, 1.0), v(0.9, 0.5, -0.6), v(-1.0, 0.3, 0.15)] {
        let mut setup = Setup::even(1);
        setup.mode = Mode::Manual;
        let mut scenario = Scenario::of(&draft(), setup);
        let pitch = *scenario.game.pitch();
        let trace = scenario.send(v(0.0, 1.0, 20.0), way * 130.0).trace(400);
        let beyond =
            |at: &Vec3| (at.x.abs() - pitch.half_length).max(at.z.abs() - pitch.half_width);
        assert_near(trace.iter().map(beyond).fold(0.0, f32::max), Pitch::BOARDS - 1.0, 0.01);
    }
}

#[test]
fn a_ball_that_is_fetched_on_the_goal_line_is_clear_of_the_player_and_scores_nothing() {
    let setup = Setup::new(vec![Place { team: Team::Home, keeper: false }]);
    let game = Game::training(draft().build().unwrap().into(), setup, Routine::default()).unwrap();
    let (line, me) = (game.pitch().half_length, PlayerId(0));
    for (step, heading) in
        (-24..12).flat_map(|step| (0..8).map(move |turn| (step, Heading(turn * 32))))
    {
        let (mut state, mut events) = (game.start(), Events::default());
        let at = v(-line - step as f32 / 4.0, 0.0, 0.0);
        state.place_player(me, at, Vec3::ZERO, heading);
        game.fetch_ball(&mut state, me);
        let Ball { position, .. } = *state.ball();
        assert!(position.with_y(0.0).distance(at) >= 1.5, "{at} {position}");
        for _ in 0..30 {
            game.step(&mut state, &[], &mut events);
            assert!(
                !events.iter().any(|it| matches!(it, Event::Goal { .. } | Event::Deflected(_)))
            );
        }
    }
}
