//! Passes, lobs and throws.

use setpiece_playbook::Kind;
use setpiece_sim::{Event, Heading, MoveEvent, Vec3};

use crate::keeping::gather;
use crate::scenario::*;

#[test]
fn a_pass_leads_the_team_mate_in_its_cone_along_the_ground() {
    let mut scenario = Scenario::new();
    scenario
        .at_feet()
        .running(MATE, 50.0, -15.0, Heading(64))
        .stand(OTHER_MATE, 10.0, -20.0)
        .stand(RIVAL, 30.0, -8.0);
    scenario.aim(ME, v(50.0, 0.0, -14.0)).press(ME, Kind::Pass);
    scenario.until(|scenario| {
        assert_eq!(scenario.ball().position.y, RADIUS);
        scenario.saw(|event| event == Event::Deflected(MATE))
    });
    assert!(scenario.at(MATE).z > 5.0, "they had run on by the time it arrived");
}

#[test]
fn a_pass_with_nobody_in_its_cone_reaches_the_aim_at_its_arrival_speed() {
    let mut scenario = Scenario::new();
    scenario.at_feet().stand(MATE, 30.0, 16.0).aim(ME, v(60.0, 0.0, 0.0)).press(ME, Kind::Pass);
    let ball = scenario.until(|scenario| scenario.ball().position.x >= 60.0).ball();
    assert_near(ball.position.z, 0.0, 0.01);
    assert_near(ball.velocity.length(), 32.0, 0.4);
}

#[test]
fn a_through_ball_goes_beyond_the_receiver() {
    let mut scenario = tuned!(Pass, |it| it.ahead = 14.0);
    scenario.at_feet().stand(MATE, 30.0, 30.0).aim(ME, v(30.0, 0.0, 30.0)).press(ME, Kind::Pass);
    assert_near(miss(&scenario.trace(120), v(44.0, RADIUS, 30.0)), 0.0, 0.1);
}

fn landing(scenario: &mut Scenario, player: setpiece_sim::PlayerId) -> Vec3 {
    scenario.until_touch(player).until(|scenario| scenario.ball().velocity.y < 0.0);
    scenario.until(|scenario| scenario.ball().velocity.y >= 0.0).ball().position
}

#[test]
fn a_lob_lands_on_its_aim_or_as_far_as_its_speed_allows() {
    for distance in [12.0, 60.0, 150.0] {
        let (mut scenario, aim) = (Scenario::new(), v(distance, 0.0, distance / 3.0));
        let landed = landing(scenario.at_feet().aim(ME, aim).press(ME, Kind::Lob), ME);
        assert_near(landed.distance(aim.with_y(RADIUS)), 0.0, 1.0);
    }
    let mut scenario = tuned!(Lob, |it| it.speed = 40.0);
    let launch = scenario
        .at_feet()
        .aim(ME, v(150.0, 0.0, 0.0))
        .press(ME, Kind::Lob)
        .until_touch(ME)
        .ball()
        .velocity;
    assert_near(launch.length(), 40.0, 0.01);
    assert_near(libm::asinf(launch.y / 40.0).to_degrees(), 32.0, 0.1);
}

#[test]
fn a_throw_needs_a_held_ball_and_releases_it() {
    let mut scenario = Scenario::new();
    assert!(!scenario.at_feet().press(ME, Kind::Throw).run(20).did(ME, MoveEvent::Started));

    let aim = v(-120.0, 0.0, 20.0);
    let landed = landing(
        gather(&mut scenario).aim(HOME_KEEPER, aim).press(HOME_KEEPER, Kind::Throw),
        HOME_KEEPER,
    );
    assert_near(landed.distance(aim.with_y(RADIUS)), 0.0, 1.0);
    assert_eq!((scenario.ball().held, scenario.ball().owner), (false, None));
}

#[test]
fn a_throw_with_no_lift_is_rolled() {
    let (mut scenario, aim) = (tuned!(Throw, |it| it.lift = 0.0), v(-140.0, RADIUS, 10.0));
    let trace = gather(&mut scenario)
        .aim(HOME_KEEPER, aim)
        .press(HOME_KEEPER, Kind::Throw)
        .until_touch(HOME_KEEPER)
        .trace(120);
    assert!(trace.iter().all(|at| at.y == RADIUS));
    assert_near(miss(&trace, aim), 0.0, 0.1);
}
