//! Shots, curls, volleys, acrobatics and headers.

use setpiece_playbook::{Kind, Named, Part};
use setpiece_sim::{Foot, Heading, MoveEvent, MovePhase, Vec3};

use crate::scenario::*;

fn exit_speed(hold: u32) -> f32 {
    let mut scenario = Scenario::new();
    scenario.at_feet().aim(ME, v(60.0, 3.0, 0.0)).hold(ME, Kind::Shot).run(hold);
    scenario.input(ME).held = None;
    scenario.until_touch(ME).ball().velocity.length()
}

#[test]
fn a_shot_charges_while_held_and_its_power_follows() {
    // The wind-up is 6 ticks and a full charge 32 more.
    assert_near(exit_speed(1), 110.0 * 0.6, 0.1);
    assert_near(exit_speed(6 + 16), 110.0 * 0.8, 0.1);
    assert_near(exit_speed(6 + 32), 110.0, 0.1);
    assert_near(exit_speed(6 + 60), 110.0, 0.1);
}

#[test]
fn a_shot_that_is_never_released_goes_by_itself() {
    let mut scenario = Scenario::new();
    scenario.at_feet().hold(ME, Kind::Shot).run(6 + 32 + 60);
    assert_eq!(
        scenario.player(ME).moves.current.unwrap().phase(&scenario.game),
        MovePhase::Charging
    );
    assert!(scenario.run(10).did(ME, MoveEvent::Touched));
}

#[test]
fn a_shot_passes_through_its_aim_with_or_without_topspin() {
    for topspin in [0.0, 8.0] {
        let (mut scenario, aim) =
            (tuned!(Shot, |it| (it.topspin, it.tap_power) = (topspin, 1.0)), v(70.0, 7.0, 20.0));
        let trace = scenario.at_feet().aim(ME, aim).press(ME, Kind::Shot).trace(90);
        assert_near(miss(&trace, aim), 0.0, 0.2);
    }
}

#[test]
fn spread_strays_within_its_limit_and_differs_by_tick() {
    let angles: Vec<f32> = (0..40)
        .map(|wait| {
            let mut scenario = tuned!(Shot, |it| it.spread = 5.0);
            scenario
                .at_feet()
                .aim(ME, v(100.0, 0.0, 0.0))
                .run(wait)
                .press(ME, Kind::Shot)
                .until_touch(ME);
            libm::atan2f(scenario.ball().velocity.z, scenario.ball().velocity.x).to_degrees()
        })
        .collect();
    assert!(angles.iter().all(|angle| angle.abs() <= 5.0), "{angles:?}");
    assert!(angles.iter().any(|&angle| angle > 3.0) && angles.iter().any(|&angle| angle < -3.0));
}

#[test]
fn a_curl_sets_out_wide_and_bends_onto_the_aim_with_either_foot() {
    for (foot, side) in [(Foot::Right, 1.0), (Foot::Left, -1.0)] {
        let (mut scenario, aim) = (Scenario::new(), v(72.5, 5.0, 0.0));
        scenario.at_feet().aim(ME, aim).input(ME).foot = Some(foot);
        let launch = scenario.press(ME, Kind::Curl).until_touch(ME).ball().velocity;
        assert_near(libm::atan2f(launch.z, launch.x).to_degrees(), 10.0 * side, 1.5);
        let trace = scenario.trace(90);
        assert!(trace.iter().any(|at| at.z * side > 2.5));
        assert_near(miss(&trace, aim), 0.0, 0.2);
    }
}

#[test]
fn a_volley_needs_an_airborne_ball() {
    let mut scenario = Scenario::new();
    assert!(!scenario.at_feet().press(ME, Kind::Volley).run(40).did(ME, MoveEvent::Touched));
}

#[test]
fn a_volley_adds_part_of_the_arriving_speed() {
    for arriving in [0.0, 40.0] {
        let mut scenario = Scenario::new();
        scenario
            .stand(ME, 0.0, 0.0)
            .send(v(2.5 + arriving * 0.27, 4.0, 0.0), v(-arriving, 0.0, 0.0))
            .press(ME, Kind::Volley);
        let mut before = scenario.ball();
        while !scenario.run(1).did(ME, MoveEvent::Touched) && scenario.now() < 40 {
            before = scenario.ball();
        }
        assert_near(scenario.ball().velocity.length(), 80.0 + 0.45 * before.velocity.length(), 0.5);
    }
}

#[test]
fn an_acrobatic_leaves_the_ground_turns_over_and_lands_prone() {
    let mut scenario = Scenario::new();
    scenario.state.place_player(ME, Vec3::ZERO, Vec3::ZERO, Heading::BACKWARD);
    scenario
        .send(v(-1.0, 8.0, 0.0), Vec3::ZERO)
        .aim(ME, v(50.0, 3.0, 0.0))
        .press(ME, Kind::Acrobatic)
        .until_touch(ME);
    assert!(scenario.at(ME).y > 1.0 && scenario.ball().velocity.x > 90.0);
    assert!(
        scenario.player(ME).limb(Part::RightLeg).to.y > scenario.player(ME).limb(Part::Head).to.y
    );

    let landed = scenario.until(|scenario| scenario.player(ME).body.is_grounded()).at(ME);
    scenario.input(ME).run = Some(Heading::FORWARD);
    scenario.run(30).press(ME, Kind::Trap);
    assert!(scenario.at(ME) == landed && scenario.player(ME).limb(Part::Head).to.y < 1.5);
    assert_eq!(scenario.ticks_of(ME, MoveEvent::Started).len(), 1);
    assert!(scenario.run(30).at(ME).x > landed.x + 2.0);
}

#[test]
fn a_header_jumps_only_as_high_as_the_ball_needs() {
    let height_at_touch = |ball: f32| {
        let mut scenario = Scenario::new();
        scenario
            .stand(ME, 0.0, 0.0)
            .send(v(12.0, ball, 0.0), v(-32.0, 6.0, 0.0))
            .press(ME, Kind::Header);
        let head = scenario.until_touch(ME).player(ME).limb(Part::Head).to;
        assert_near(head.y, scenario.ball().position.y, 1.0);
        scenario.at(ME).y
    };
    assert_eq!(height_at_touch(5.5), 0.0);
    assert!(height_at_touch(6.8) > 0.8 && height_at_touch(8.0) > height_at_touch(6.8) + 0.5);
}

#[test]
fn a_header_arms_only_the_head() {
    let mut scenario = Scenario::new();
    assert!(
        !scenario
            .stand(ME, 0.0, 0.0)
            .lay(1.3, 0.0)
            .press(ME, Kind::Header)
            .run(40)
            .did(ME, MoveEvent::Touched)
    );
    assert_eq!(
        scenario.game.playbook()[scenario.id(Kind::Header)]
            .form
            .limbs
            .iter()
            .map(Named::name)
            .collect::<Vec<_>>(),
        ["head"]
    );
}
