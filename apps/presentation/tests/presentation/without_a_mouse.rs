//! Playing with the keyboard alone, and being told why a move did not start.

use setpiece_presentation::match_text;
use setpiece_sim::{Ball, Event, Game, Heading, PlayerId, Setup, Vec3};

use crate::scenario::{ME, PLAYBOOK, Scenario};

#[test]
fn a_key_holds_the_mouse_button_down_and_charges_as_long() {
    let speeds = ["I", "MouseLeft"].map(|key| {
        let mut scenario = Scenario::behind_ball(3.0);
        scenario.keys(key).play(40);
        assert!(scenario.touched.is_empty());
        scenario.keys(&format!("-{key}")).play(15);
        assert_eq!(scenario.touched, ["Shoot"]);
        scenario.state.ball().velocity
    });
    assert_eq!(speeds[0], speeds[1]);
}

#[test]
fn a_pass_finds_the_team_mate_who_is_roughly_the_way_that_is_steered() {
    for (keys, mate) in [("W", 1), ("W D", 2)] {
        let mut scenario = Scenario::behind_ball(3.0);
        scenario.game = Game::new(PLAYBOOK.clone(), Setup::even(5)).unwrap();
        scenario.state = scenario.game.start();
        for (player, x, z) in
            [(0, -70.0, 0.0), (1, -42.0, -10.0), (2, -55.0, 26.0), (3, -90.0, 0.0), (4, -90.0, 9.0)]
        {
            scenario.state.place_player(
                PlayerId(player),
                Vec3::new(x, 0.0, z),
                Vec3::ZERO,
                Heading::FORWARD,
            );
        }
        scenario.state.place_ball(Ball::new(Vec3::new(-66.0, 0.5, 0.5), Vec3::ZERO));
        scenario.context.aim = None;
        scenario.play(1);
        scenario.keys(&format!("2 {keys} I -I")).play(120);
        assert!(
            scenario.events.contains(&Event::Received(PlayerId(mate))),
            "{:?}",
            scenario.events
        );
    }
}

fn refusal(scenario: &mut Scenario) -> Option<String> {
    scenario.controls.take_refusal().map(|(id, why)| match_text::refusal(&PLAYBOOK, id, why))
}

#[test]
fn a_press_that_starts_nothing_says_why_and_one_that_starts_a_moment_late_does_not() {
    let scenario = &mut Scenario::behind_ball(60.0);
    scenario.keys("6 Q -Q").play(20);
    assert_eq!(refusal(scenario).unwrap(), "DiveLeft is only for the keeper");

    scenario.keys("1 R -R").play(2);
    let id = scenario.state[ME].moves.current.unwrap().id;
    while scenario.state[ME].moves.current.is_some() {
        scenario.play(1);
    }
    assert_eq!(refusal(scenario), None);
    scenario.keys("R -R").play(15);
    assert!(refusal(scenario).unwrap().ends_with("s from ready"));

    let wait = scenario.game.cooldown(&scenario.state, ME, id).0;
    scenario.play(wait - 4);
    scenario.keys("R -R").play(20);
    assert_eq!((refusal(scenario), scenario.started.len()), (None, 2));
}
