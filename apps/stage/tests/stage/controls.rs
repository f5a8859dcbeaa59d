use std::collections::BTreeMap;

use setpiece_playbook::Condition;
use setpiece_sim::{Ball, Foot, Heading, PlayerId, Vec3};
use setpiece_stage::{Action, Binds, Control};

use crate::hands::{Hands, ME, PLAYBOOK};

const FAR: f32 = 60.0;

#[test]
fn running_is_relative_to_the_camera() {
    let mut hands = Hands::behind_ball(FAR);
    assert_eq!(hands.keys("W").play(1).run, Some(Heading::FORWARD));
    assert_eq!(hands.keys("D").play(1).run, Some(Heading(32)));
    hands.look.ahead = Vec3::NEG_Z;
    let input = hands.keys("-W Shift").play(1);
    assert_eq!((input.run, input.sprint), (Some(Heading::FORWARD), true));
    assert_eq!(hands.keys("A").play(1).run, None);
}

#[test]
fn taps_between_two_ticks_are_all_heard() {
    let mut hands = Hands::behind_ball(FAR);
    assert!(hands.keys("Space -Space").play(1).jump);
    assert!(!hands.play(90).jump);
    hands.keys("2 -2 MouseLeft -MouseLeft").play(40);
    hands.keys("MouseLeft").play(40);
    hands.keys("-MouseLeft MouseLeft").play(40);
    assert_eq!(hands.started, ["Pass"; 3]);
}

#[test]
fn movesets_are_numbered_from_shooting_to_keeping() {
    let mut hands = Hands::behind_ball(FAR);
    let names: Vec<_> = hands.binds.movesets().iter().map(|it| &PLAYBOOK[it.0]).collect();
    assert_eq!(names, ["Shoot", "Pass", "Long", "Dribble", "Tackle", "Keeper"]);
    hands.play(1);
    assert_eq!(hands.equipped(), "Shoot");
    hands.controls.cycle(&hands.binds, -2);
    hands.keys("L").play(1);
    assert_eq!((hands.equipped(), hands.state[ME].moves.foot), ("Tackle", Foot::Left));
}

#[test]
fn every_outfield_move_with_no_condition_starts_from_its_own_keys() {
    let plain = |it: &&setpiece_playbook::Move| {
        it.conditions().iter().all(|it| matches!(it, Condition::Grounded | Condition::EmptyHanded))
    };
    let order = Hands::behind_ball(FAR).binds.movesets().iter().map(|it| it.0).collect::<Vec<_>>();
    let mut tried = 0;
    for each in PLAYBOOK.moves().iter().filter(plain) {
        let number = order.iter().position(|&id| id == each.moveset).unwrap() + 1;
        let mut hands = Hands::behind_ball(FAR);
        hands.keys(&format!("{number} {}", each.form.input.unwrap()).replace('+', " ")).play(2);
        assert_eq!(hands.started, [each.name.as_str()]);
        tried += 1;
    }
    assert!(tried > 30, "{tried}");
}

#[test]
fn one_button_plays_the_move_that_fits_the_ball() {
    for (height, expected) in [(0.5, "SoleStop"), (20.0, "ChestTrap")] {
        let mut hands = Hands::new(false, Ball::new(Vec3::new(FAR, height, 0.0), Vec3::ZERO));
        hands.keys("2 MouseRight").play(2);
        assert_eq!(hands.started, [expected]);
    }
}

#[test]
fn the_longer_chord_wins_and_a_keeper_starts_in_gloves() {
    for (keys, expected) in [("Q", "DiveLeft"), ("Space Q", "DiveHighLeft")] {
        let mut hands = Hands::new(true, Ball::new(Vec3::X * FAR, Vec3::ZERO));
        assert!(!hands.keys(keys).play(1).jump);
        assert_eq!(hands.started, [expected]);
    }
}

#[test]
fn a_shot_charges_while_its_button_is_down_and_can_be_cancelled() {
    let speed_after = |ticks| {
        let mut hands = Hands::behind_ball(2.0);
        hands.keys("MouseLeft").play(ticks);
        hands.keys("-MouseLeft").play(14);
        hands.state.ball().velocity.length()
    };
    assert!(speed_after(1) > 20.0 && speed_after(60) > speed_after(1) * 1.5);

    let mut hands = Hands::behind_ball(2.0);
    hands.keys("MouseLeft").play(20);
    hands.keys("Ctrl -Ctrl -MouseLeft").play(40);
    assert_eq!((hands.started.len(), hands.touched.len()), (1, 0));
}

#[test]
fn a_rebound_move_leaves_its_old_keys_and_a_bad_bind_changes_nothing() {
    let chosen = [
        ("move.Shoot", "shift+k"),
        ("control.Forward", "Up"),
        ("control.Back", "Pedal"),
        ("move.Gone", "S"),
    ];
    let mut hands = Hands::behind_ball(FAR);
    hands.binds =
        Binds::new(&PLAYBOOK, &chosen.map(|(name, keys)| (name.into(), keys.into())).into());
    assert_eq!(hands.keys("W MouseLeft -MouseLeft K -K").play(30).run, None);
    assert!(hands.started.is_empty());
    assert_eq!(hands.keys("Up Shift K").play(1).run, Some(Heading::FORWARD));
    assert_eq!(hands.started, ["Shoot"]);
    assert_eq!(hands.keys("-Up S").play(1).run, Some(Heading::BACKWARD));
    let clash = hands.binds.clash(&PLAYBOOK, Action::Control(Control::Forward));
    assert_eq!(clash, Some(Action::Control(Control::TiltUp)));
}

#[test]
fn no_default_keys_clash() {
    let binds = Binds::new(&PLAYBOOK, &BTreeMap::new());
    let controls = Control::ALL.iter().copied().map(Action::Control);
    for action in controls.chain(PLAYBOOK.iter().map(|it| Action::Move(it.0))) {
        assert!(binds.of(action).is_some(), "{action:?}");
        assert_eq!(binds.clash(&PLAYBOOK, action), None, "{}", action.label(&PLAYBOOK));
    }
}

#[test]
fn letting_go_stops_the_player() {
    let mut hands = Hands::behind_ball(FAR);
    hands.keys("W Shift MouseLeft").play(5);
    hands.controls.let_go();
    let input = hands.play(1);
    assert_eq!((input.run, input.sprint, input.held), (None, false, None));
}

#[test]
fn after_a_throw_in_the_player_has_their_own_moveset_back() {
    let mut hands = Hands::behind_ball(FAR);
    hands.keys("4").play(1);
    // An opponent puts it out.
    let line = Vec3::new(0.0, 0.5, hands.game.pitch().half_width - 1.0);
    let mut ball = Ball::new(line, Vec3::Z * 30.0);
    ball.toucher = Some(PlayerId(1));
    hands.state.place_ball(ball);
    hands.play(240);
    assert!(hands.state.ball().held && hands.equipped() == "Pass");
    hands.keys("MouseLeft -MouseLeft").play(60);
    assert_eq!((&hands.touched[..], hands.equipped()), (&["ThrowIn".to_owned()][..], "Dribble"));
}
