//! What the server can rule of a contact: a denial, and a press that came late.

use setpiece_playbook::Kind;
use setpiece_sim::internal::MAX_LATENESS;
use setpiece_sim::{Heading, MoveEvent, Play, PlayerId, Ruling, Setup};

use crate::scene::*;

fn press_late(scene: &mut Scene, player: PlayerId, kind: Kind, ticks: u8) {
    let play = Play { player, id: scene.id(kind) };
    scene.hold(player, kind).input(player).held = None;
    scene.rule(Ruling::LatePress { play, ticks });
}

/// The tick on which a shot meets the ball, if it is pressed on tick 10 and heard `late` ticks on.
fn contact(player: PlayerId, late: u8, ruled: bool) -> u32 {
    let mut scene = Scene::new();
    scene.stand(player, 0.0, 0.0).lay(2.5, 0.0).run(10 + u32::from(late));
    if ruled {
        press_late(&mut scene, player, Kind::Shot, late);
    }
    if scene.player(player).moves.current.is_none() {
        scene.press(player, Kind::Shot);
    }
    scene.until_touch(player).ticks_of(player, MoveEvent::Touched)[0]
}

#[test]
fn a_late_press_meets_the_ball_when_it_would_have_up_to_the_limit_and_not_for_keepers() {
    let on_time = contact(ME, 0, false);
    for late in 1..=MAX_LATENESS.0 as u8 {
        assert_eq!(contact(ME, late, true), on_time, "{late} ticks late");
        assert_eq!(contact(ME, late, false), on_time + u32::from(late));
        assert!(contact(HOME_KEEPER, late, true) >= on_time + u32::from(late));
    }
    assert_eq!(contact(ME, 9, true), on_time + 3);
}

#[test]
fn a_late_press_gains_no_ground_and_no_cooldown() {
    let [on_time, late] = [0, 5].map(|late| {
        let mut scene = Scene::new();
        scene.running(ME, 0.0, 0.0, Heading::FORWARD).press(ME, Kind::Trap).run(40 + late);
        match late {
            0 => _ = scene.press(ME, Kind::Shot).run(5),
            _ => press_late(&mut scene, ME, Kind::Shot, 5),
        }
        scene.state[ME].clone()
    });
    assert_eq!((late.body, &late.rig), (on_time.body, &on_time.rig));
    for id in [Kind::Trap, Kind::Shot].map(|kind| Scene::new().id(kind)) {
        assert_eq!(late.moves.cooldown(id), on_time.moves.cooldown(id));
    }
}

#[test]
fn a_late_press_loses_every_dead_heat_and_a_closer_ball_too() {
    for (seed, ball) in (0..40).zip([0.0, -0.2].into_iter().cycle()) {
        let mut setup = Setup::even(11);
        setup.seed = seed;
        let mut scene = Scene::of(&draft(), setup);
        scene.stand(ME, -2.5, 0.0).stand(RIVAL, 2.5, 0.0).lay(ball, 0.0);
        scene.press(RIVAL, Kind::Shot).run(2);
        press_late(&mut scene, ME, Kind::Shot, 3);
        scene.until_touch(RIVAL);
        assert!(scene.did(ME, MoveEvent::Beaten) && !scene.did(ME, MoveEvent::Touched), "{seed}");
    }
}

#[test]
fn a_denied_move_does_not_touch_the_ball_on_that_tick_or_later() {
    let mut scene = Scene::new();
    scene.at_feet().run(10).press(ME, Kind::Shot).run(contact(ME, 0, false) - 11);
    assert!(!scene.rule(Ruling::Deny(ME)).run(60).did(ME, MoveEvent::Touched));
    // A ruling on someone who is not there is ignored.
    scene.rule(Ruling::Deny(PlayerId(31))).press(ME, Kind::Shot).until_touch(ME);
}
