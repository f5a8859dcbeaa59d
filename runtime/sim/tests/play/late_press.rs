//! What the server can rule of a contact: a denial, and a press that came late.

use setpiece_playbook::Kind;
use setpiece_sim::internal::MAX_LATENESS;
use setpiece_sim::{Heading, MoveEvent, Play, PlayerId, Ruling, Setup};

use crate::scenario::*;

fn press_late(scenario: &mut Scenario, player: PlayerId, kind: Kind, ticks: u8) {
    let play = Play { player, id: scenario.id(kind) };
    scenario.hold(player, kind).input(player).held = None;
    scenario.rule(Ruling::LatePress { play, ticks });
}

/// The tick on which a shot meets the ball, if it is pressed on tick 10 and heard `late` ticks on.
fn contact(player: PlayerId, late: u8, ruled: bool) -> u32 {
    let mut scenario = Scenario::new();
    scenario.stand(player, 0.0, 0.0).lay(2.5, 0.0).run(10 + u32::from(late));
    if ruled {
        press_late(&mut scenario, player, Kind::Shot, late);
    }
    if scenario.player(player).moves.current.is_none() {
        scenario.press(player, Kind::Shot);
    }
    scenario.until_touch(player).ticks_of(player, MoveEvent::Touched)[0]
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
        let mut scenario = Scenario::new();
        scenario.running(ME, 0.0, 0.0, Heading::FORWARD).press(ME, Kind::Trap).run(40 + late);
        match late {
            0 => _ = scenario.press(ME, Kind::Shot).run(5),
            _ => press_late(&mut scenario, ME, Kind::Shot, 5),
        }
        scenario.state[ME].clone()
    });
    assert_eq!((late.body, &late.rig), (on_time.body, &on_time.rig));
    for id in [Kind::Trap, Kind::Shot].map(|kind| Scenario::new().id(kind)) {
        assert_eq!(late.moves.cooldown(id), on_time.moves.cooldown(id));
    }
}

#[test]
fn a_late_press_loses_every_dead_heat_and_a_closer_ball_too() {
    for (seed, ball) in (0..40).zip([0.0, -0.2].into_iter().cycle()) {
        let mut setup = Setup::even(11);
        setup.seed = seed;
        let mut scenario = Scenario::of(&draft(), setup);
        scenario.stand(ME, -2.5, 0.0).stand(RIVAL, 2.5, 0.0).lay(ball, 0.0);
        scenario.press(RIVAL, Kind::Shot).run(2);
        press_late(&mut scenario, ME, Kind::Shot, 3);
        scenario.until_touch(RIVAL);
        assert!(
            scenario.did(ME, MoveEvent::Beaten) && !scenario.did(ME, MoveEvent::Touched),
            "{seed}"
        );
    }
}

#[test]
fn a_denied_move_does_not_touch_the_ball_on_that_tick_or_later() {
    let mut scenario = Scenario::new();
    scenario.at_feet().run(10).press(ME, Kind::Shot).run(contact(ME, 0, false) - 11);
    assert!(!scenario.rule(Ruling::Deny(ME)).run(60).did(ME, MoveEvent::Touched));
    // A ruling on someone who is not there is ignored.
    scenario.rule(Ruling::Deny(PlayerId(31))).press(ME, Kind::Shot).until_touch(ME);
}
