//! Running, jumping, pushing, and the line-up.

use setpiece_playbook::MoveId;
use setpiece_sim::{Game, Heading, Place, Setup, SetupError, Team, Vec3};

use crate::scenario::*;

#[test]
fn a_player_runs_at_18_and_sprints_at_26() {
    for (sprint, speed) in [(false, 18.0), (true, 26.0)] {
        let mut scenario = Scenario::new();
        scenario.stand(ME, 0.0, 0.0).input(ME).run = Some(Heading(100));
        scenario.input(ME).sprint = sprint;
        let start = scenario.run(30).at(ME);
        assert_near(scenario.run(60).at(ME).distance(start), speed, 0.2);
        assert_eq!(scenario.player(ME).body.facing, Heading(100));
    }
}

#[test]
fn a_jump_rises_and_lands() {
    let mut scenario = Scenario::new();
    scenario.input(ME).jump = true;
    scenario.run(21).input(ME).jump = false;
    assert_near(scenario.at(ME).y, 13.0 * 13.0 / 70.0, 0.15);
    assert!(scenario.run(24).player(ME).body.is_grounded());
}

#[test]
fn vertical_speed_is_capped_at_200() {
    let mut scenario = Scenario::with(|draft| draft.rules.body.gravity = 400.0);
    scenario.state.place_player(ME, v(0.0, 500.0, 0.0), Vec3::ZERO, Heading::FORWARD);
    scenario.state.place_player(MATE, v(9.0, 0.0, 0.0), Vec3::Y * 250.0, Heading::FORWARD);
    assert_eq!(scenario.run(1).player(MATE).body.velocity.y, 200.0);
    assert_eq!(scenario.run(60).player(ME).body.velocity.y, -200.0);
}

#[test]
fn bodies_push_each_other_apart_evenly_even_from_the_same_spot() {
    for gap in [0.0, 0.5] {
        let mut scenario = Scenario::new();
        scenario.stand(ME, -gap, 0.0).stand(RIVAL, gap, 0.0).run(2);
        assert_near(scenario.at(ME).distance(scenario.at(RIVAL)), 2.0, 0.01);
        assert_eq!(scenario.at(ME), -scenario.at(RIVAL));
    }
}

#[test]
fn any_line_up_starts_on_the_pitch_with_room_to_stand() {
    let playbook = std::sync::Arc::new(draft().build().unwrap());
    for (home, away, keepers) in
        (1..=11).flat_map(|size| [(size, size, 1), (size, 0, 0), (1, size, 2)])
    {
        let side = |team, count| (0..count).map(move |n| Place { team, keeper: n < keepers });
        let game = Game::new(
            playbook.clone(),
            Setup::new(side(Team::Home, home).chain(side(Team::Away, away)).collect()),
        )
        .unwrap();
        let spots: Vec<_> =
            game.start().players().iter().map(|player| player.body.position).collect();
        for (at, &spot) in spots.iter().enumerate() {
            assert_eq!(spot, game.pitch().inside(spot, 0.0));
            assert!(spots[..at].iter().all(|other| other.distance(spot) > 2.0), "{home} v {away}");
        }
    }
}

#[test]
fn a_set_up_past_the_limits_is_refused_by_name() {
    let refusal = |setup| Game::new(draft().build().unwrap().into(), setup).unwrap_err();
    assert_eq!(refusal(Setup::even(0)), SetupError::NoPlayers);
    assert_eq!(refusal(Setup::even(12)).to_string(), "a team has 12 players, and the limit is 11");
    let mut setup = Setup::even(1);
    let past_the_end = MoveId(draft().moves.len() as u16);
    setup.denied[1].push(past_the_end);
    assert_eq!(refusal(setup), SetupError::UnknownMove(past_the_end));
}
