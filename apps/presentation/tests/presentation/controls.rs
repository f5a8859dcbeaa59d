//! Key presses to inputs, and key binds.

use std::collections::BTreeMap;

use setpiece_playbook::{Condition, Draft};
use setpiece_presentation::{BindAction, Binds, GameControl};
use setpiece_sim::{Ball, Foot, Heading, PlayerId, Vec3};

use crate::scenario::{ME, PLAYBOOK, Scenario};

const FAR: f32 = 60.0;

#[test]
fn running_is_relative_to_the_camera() {
    let mut scenario = Scenario::behind_ball(FAR);
    assert_eq!(scenario.keys("W").play(1).run, Some(Heading::FORWARD));
    assert_eq!(scenario.keys("D").play(1).run, Some(Heading(32)));
    scenario.context.ahead = Vec3::NEG_Z;
    let input = scenario.keys("-W Shift").play(1);
    assert_eq!((input.run, input.sprint), (Some(Heading::FORWARD), true));
    assert_eq!(scenario.keys("A").play(1).run, None);
}

#[test]
fn no_tap_between_two_ticks_is_lost() {
    let mut scenario = Scenario::behind_ball(FAR);
    assert!(scenario.keys("Space -Space").play(1).jump);
    assert!(!scenario.play(90).jump);
    scenario.keys("2 -2 MouseLeft -MouseLeft").play(40);
    scenario.keys("MouseLeft").play(40);
    scenario.keys("-MouseLeft MouseLeft").play(40);
    assert_eq!(scenario.started, ["Pass"; 3]);
}

#[test]
fn movesets_are_numbered_from_shooting_to_keeping() {
    let mut scenario = Scenario::behind_ball(FAR);
    let names: Vec<_> = scenario.binds.movesets().iter().map(|it| &PLAYBOOK[it.0]).collect();
    assert_eq!(names, ["Shoot", "Pass", "Long", "Dribble", "Tackle", "Keeper"]);
    scenario.play(1);
    assert_eq!(scenario.equipped(), "Shoot");
    scenario.controls.cycle(&scenario.binds, -2);
    scenario.keys("L").play(1);
    assert_eq!((scenario.equipped(), scenario.state[ME].moves.foot), ("Tackle", Foot::Left));
}

#[test]
fn every_outfield_move_with_no_condition_starts_from_its_own_keys() {
    let plain = |it: &&setpiece_playbook::Move| {
        it.conditions().iter().all(|it| matches!(it, Condition::Grounded | Condition::EmptyHanded))
    };
    let order =
        Scenario::behind_ball(FAR).binds.movesets().iter().map(|it| it.0).collect::<Vec<_>>();
    let mut tried = 0;
    for each in PLAYBOOK.moves().iter().filter(plain) {
        let number = order.iter().position(|&id| id == each.moveset).unwrap() + 1;
        let mut scenario = Scenario::behind_ball(FAR);
        scenario.keys(&format!("{number} {}", each.form.input.unwrap()).replace('+', " ")).play(2);
        assert_eq!(scenario.started, [each.name.as_str()]);
        tried += 1;
    }
    assert!(tried > 30, "{tried}");
}

#[test]
fn one_button_plays_the_move_that_fits_the_ball() {
    for (height, expected) in [(0.5, "SoleStop"), (20.0, "ChestTrap")] {
        let mut scenario = Scenario::new(false, Ball::new(Vec3::new(FAR, height, 0.0), Vec3::ZERO));
        scenario.keys("2 MouseRight").play(2);
        assert_eq!(scenario.started, [expected]);
    }
}

#[test]
fn the_longer_chord_wins_and_a_keeper_starts_with_the_keeping_moveset() {
    for (keys, expected) in [("Q", "DiveLeft"), ("Space Q", "DiveHighLeft")] {
        let mut scenario = Scenario::new(true, Ball::new(Vec3::X * FAR, Vec3::ZERO));
        assert!(!scenario.keys(keys).play(1).jump);
        assert_eq!(scenario.started, [expected]);
    }
}

#[test]
fn a_shot_charges_while_its_button_is_down_and_can_be_cancelled() {
    let speed_after = |ticks| {
        let mut scenario = Scenario::behind_ball(2.0);
        scenario.keys("MouseLeft").play(ticks);
        scenario.keys("-MouseLeft").play(14);
        scenario.state.ball().velocity.length()
    };
    assert!(speed_after(1) > 20.0 && speed_after(60) > speed_after(1) * 1.2);

    let mut scenario = Scenario::behind_ball(2.0);
    scenario.keys("MouseLeft").play(20);
    scenario.keys("Ctrl -Ctrl -MouseLeft").play(40);
    assert_eq!((scenario.started.len(), scenario.touched.len()), (1, 0));
}

#[test]
fn a_rebound_move_leaves_its_old_keys_and_a_bad_bind_changes_nothing() {
    let chosen = [
        ("move.Shoot", "shift+k"),
        ("control.Forward", "Up"),
        ("control.Back", "Pedal"),
        ("move.Gone", "S"),
    ];
    let mut scenario = Scenario::behind_ball(FAR);
    scenario.binds =
        Binds::new(&PLAYBOOK, &chosen.map(|(name, keys)| (name.into(), keys.into())).into());
    assert_eq!(scenario.keys("W MouseLeft -MouseLeft K -K").play(30).run, None);
    assert!(scenario.started.is_empty());
    assert_eq!(scenario.keys("Up Shift K").play(1).run, Some(Heading::FORWARD));
    assert_eq!(scenario.started, ["Shoot"]);
    assert_eq!(scenario.keys("-Up S").play(1).run, Some(Heading::BACKWARD));
    let clash = scenario.binds.clash(&PLAYBOOK, BindAction::Control(GameControl::Forward));
    assert_eq!(clash, Some(BindAction::Control(GameControl::TiltUp)));
}

#[test]
fn no_default_keys_clash() {
    let binds = Binds::new(&PLAYBOOK, &BTreeMap::new());
    let controls = GameControl::ALL.iter().copied().map(BindAction::Control);
    for action in controls.chain(PLAYBOOK.iter().map(|it| BindAction::Move(it.0))) {
        assert!(binds.of(action).is_some(), "{action:?}");
        assert_eq!(binds.clash(&PLAYBOOK, action), None, "{}", action.label(&PLAYBOOK));
    }
}

#[test]
fn releasing_every_key_stops_the_player() {
    let mut scenario = Scenario::behind_ball(FAR);
    scenario.keys("W Shift MouseLeft").play(5);
    scenario.controls.release_all();
    let input = scenario.play(1);
    assert_eq!((input.run, input.sprint, input.held), (None, false, None));
}

/// A player with Dribble equipped, who is about to be given a throw-in.
fn ball_going_out() -> Scenario {
    let mut scenario = Scenario::behind_ball(FAR);
    scenario.keys("4").play(1);
    // An opponent puts it out.
    let line = Vec3::new(0.0, 0.5, scenario.game.pitch().half_width - 1.0);
    let mut ball = Ball::new(line, Vec3::Z * 30.0);
    ball.toucher = Some(PlayerId(1));
    scenario.state.place_ball(ball);
    scenario
}

#[test]
fn a_throw_that_is_pressed_too_early_does_not_cost_the_player_their_moveset() {
    for wait in (0..120).step_by(2) {
        let mut scenario = ball_going_out();
        scenario.play(wait);
        scenario.keys("MouseLeft -MouseLeft").play(900);
        assert_eq!(scenario.equipped(), "Dribble", "pressed after {wait} ticks");
    }
}

#[test]
fn after_a_throw_in_the_player_has_their_own_moveset_back() {
    let mut scenario = ball_going_out();
    scenario.play(240);
    assert!(scenario.state.ball().held && scenario.equipped() == "Pass");
    scenario.keys("MouseLeft -MouseLeft").play(60);
    assert_eq!(
        (&scenario.touched[..], scenario.equipped()),
        (&["ThrowIn".to_owned()][..], "Dribble")
    );
}

#[test]
fn a_bind_follows_its_move_through_a_rename() {
    let mut draft = Draft::of(&PLAYBOOK);
    let shoot = draft.moves.iter_mut().find(|it| it.name == "Shoot").unwrap();
    shoot.former_names.push(std::mem::replace(&mut shoot.name, "Blast".to_owned()));
    let playbook = draft.build().unwrap();
    let bound = |chosen: &[(&str, &str)]| {
        let chosen = chosen.iter().map(|&(name, keys)| (name.into(), keys.into())).collect();
        Binds::new(&playbook, &chosen)
            .of(BindAction::Move(playbook.find("Blast").unwrap()))
            .unwrap()
            .to_string()
    };
    assert_eq!(
        [bound(&[("move.Shoot", "K")]), bound(&[("move.Shoot", "K"), ("move.Blast", "L")])],
        ["K", "L"]
    );
}
