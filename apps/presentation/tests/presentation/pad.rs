//! A gamepad, played from recorded events.

use std::collections::BTreeSet;

use setpiece_playbook::{MovesetId, Named, PadInput};
use setpiece_presentation::{MenuKey, Pad, PadRecording};
use setpiece_sim::{Ball, Event, Input, Vec3};

use crate::scenario::{ME, PLAYBOOK, Scenario};

/// Plays a recording for this many ticks, and returns the last one's input.
fn play(scenario: &mut Scenario, recording: &str, ticks: u32) -> Input {
    let mut recording: PadRecording = recording.replace(';', "\n").parse().unwrap();
    let mut pad = Pad::default();
    scenario.context.aim = None;
    let tick = |tick: u32| {
        pad.update(recording.take_until(tick as f32 / 60.0), 1.0 / 60.0);
        pad.strokes().iter().for_each(|&(it, down)| scenario.controls.key_event(it.into(), down));
        scenario.context.stick = pad.sticks()[0];
        scenario.play(1)
    };
    (0..ticks).map(tick).last().unwrap()
}

#[test]
fn the_stick_runs_any_way_past_its_dead_zone_and_the_trigger_sprints() {
    let scenario = &mut Scenario::behind_ball(50.0);
    assert_eq!(play(scenario, "0 LeftX 0.15; 0 LeftY -0.15; 0 RightZ 0.3", 5), Input::default());
    let input = play(scenario, "0 LeftX 0.3; 0 LeftY 0.9; 0 RightZ 0.5; 0.02 RightZ 0.3", 5);
    assert!(
        input.sprint && input.run.unwrap().forward().distance(Vec3::new(0.95, 0.0, 0.32)) < 0.03
    );
}

#[test]
fn a_pad_that_is_unplugged_lets_go_of_everything() {
    let scenario = &mut Scenario::behind_ball(50.0);
    let input = play(scenario, "0 LeftY 1; 0 RT down; 0 A down; 0.3 lost", 120);
    assert_eq!((input.run, input.sprint, input.held), (None, false, None));
}

#[test]
fn a_held_button_charges_a_shot_at_the_corner_that_the_stick_leans_to() {
    for side in [-1.0_f32, 1.0] {
        let mut scenario = Scenario::new(false, Ball::new(Vec3::new(76.0, 0.5, 0.0), Vec3::ZERO));
        scenario.state.place_player(ME, Vec3::X * 72.0, Vec3::ZERO, Default::default());
        let recording = format!("0 A down; 0.5 LeftY 0.8; 0.5 LeftX {}; 0.5 A up", 0.6 * side);
        play(&mut scenario, &recording, 100);
        assert!(
            scenario.events.iter().any(|it| matches!(it, Event::Goal { .. })),
            "{:?}",
            scenario.events
        );
        assert!(scenario.state.ball().position.z * side > 4.0 && scenario.touched == ["Shoot"]);
    }
}

#[test]
fn bumpers_choose_a_layer_and_the_cross_a_moveset() {
    let mut scenario = Scenario::new(true, Ball::new(Vec3::X * 60.0, Vec3::ZERO));
    play(&mut scenario, "0 LB down; 0.1 B down; 0.2 B up; 0.2 LB up; 3 X down; 3.1 X up", 300);
    assert_eq!(scenario.started, ["DiveLowRight", "DiveLeft"]);
    play(&mut scenario, "0 Right down; 0.1 Right up; 0.2 Right down", 20);
    assert_eq!(scenario.equipped(), "Pass");
}

#[test]
fn every_shipped_move_has_a_button_which_only_moves_on_one_chord_share() {
    let binds = Scenario::behind_ball(1.0).binds;
    for moveset in (0..PLAYBOOK.movesets().len() as u16).map(MovesetId) {
        let moves = binds.pad_moves(&PLAYBOOK, moveset);
        assert_eq!(moves.len(), binds.moves(&PLAYBOOK, moveset).len());
        let pairs =
            BTreeSet::from_iter(moves.iter().map(|it| (it.1.index(), PLAYBOOK[it.0].form.input)));
        assert_eq!(pairs.len(), BTreeSet::from_iter(moves.iter().map(|it| it.1.index())).len());
        assert_eq!(moves[0].1, PadInput::A);
        assert_eq!(PLAYBOOK[moves[0].0].form.input.unwrap().to_string(), "MouseLeft");
    }
}

#[test]
fn a_held_direction_steps_through_a_menu_once_and_then_repeats() {
    let mut recording: PadRecording =
        "0 LeftY -1\n0.7 LeftY 0\n1 A down\n1.1 B down".parse().unwrap();
    let (mut pad, mut keys) = (Pad::default(), Vec::new());
    for frame in 0..120 {
        pad.update(recording.take_until(frame as f32 / 100.0), 0.01);
        keys.extend_from_slice(pad.menu_keys());
    }
    use MenuKey::{Down, Enter, Escape};
    assert_eq!(keys, [Down, Down, Down, Down, Enter, Escape]);
    assert_eq!(
        "# note\n1 Z down".parse::<PadRecording>().unwrap_err(),
        "line 2 is not an event such as `1.5 A down`"
    );
}
