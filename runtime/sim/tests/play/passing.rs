//! Passes, lobs and throws.

use setpiece_playbook::Kind;
use setpiece_sim::{Event, Heading, MoveEvent, Vec3};

use crate::keeping::gather;
use crate::scene::*;

#[test]
fn a_pass_leads_the_team_mate_in_its_cone_along_the_ground() {
    let mut scene = Scene::new();
    scene
        .at_feet()
        .running(MATE, 50.0, -15.0, Heading(64))
        .stand(OTHER_MATE, 10.0, -20.0)
        .stand(RIVAL, 30.0, -8.0);
    scene.aim(ME, v(50.0, 0.0, -14.0)).press(ME, Kind::Pass);
    scene.until(|scene| {
        assert_eq!(scene.ball().position.y, RADIUS);
        scene.saw(|event| event == Event::Deflected(MATE))
    });
    assert!(scene.at(MATE).z > 5.0, "they had run on by the time it arrived");
}

#[test]
fn a_pass_with_nobody_in_its_cone_reaches_the_aim_at_its_arrival_speed() {
    let mut scene = Scene::new();
    scene.at_feet().stand(MATE, 30.0, 16.0).aim(ME, v(60.0, 0.0, 0.0)).press(ME, Kind::Pass);
    let ball = scene.until(|scene| scene.ball().position.x >= 60.0).ball();
    assert_near(ball.position.z, 0.0, 0.01);
    assert_near(ball.velocity.length(), 32.0, 0.4);
}

#[test]
fn a_through_ball_goes_beyond_the_receiver() {
    let mut scene = tuned!(Pass, |it| it.ahead = 14.0);
    scene.at_feet().stand(MATE, 30.0, 30.0).aim(ME, v(30.0, 0.0, 30.0)).press(ME, Kind::Pass);
    assert_near(miss(&scene.trace(120), v(44.0, RADIUS, 30.0)), 0.0, 0.1);
}

fn landing(scene: &mut Scene, player: setpiece_sim::PlayerId) -> Vec3 {
    scene.until_touch(player).until(|scene| scene.ball().velocity.y < 0.0);
    scene.until(|scene| scene.ball().velocity.y >= 0.0).ball().position
}

#[test]
fn a_lob_lands_on_its_aim_or_as_far_as_its_speed_allows() {
    for distance in [12.0, 60.0, 150.0] {
        let (mut scene, aim) = (Scene::new(), v(distance, 0.0, distance / 3.0));
        let landed = landing(scene.at_feet().aim(ME, aim).press(ME, Kind::Lob), ME);
        assert_near(landed.distance(aim.with_y(RADIUS)), 0.0, 1.0);
    }
    let mut scene = tuned!(Lob, |it| it.speed = 40.0);
    let launch = scene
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
    let mut scene = Scene::new();
    assert!(!scene.at_feet().press(ME, Kind::Throw).run(20).did(ME, MoveEvent::Started));

    let aim = v(-120.0, 0.0, 20.0);
    let landed = landing(
        gather(&mut scene).aim(HOME_KEEPER, aim).press(HOME_KEEPER, Kind::Throw),
        HOME_KEEPER,
    );
    assert_near(landed.distance(aim.with_y(RADIUS)), 0.0, 1.0);
    assert_eq!((scene.ball().held, scene.ball().owner), (false, None));
}

#[test]
fn a_throw_with_no_lift_is_rolled() {
    let (mut scene, aim) = (tuned!(Throw, |it| it.lift = 0.0), v(-140.0, RADIUS, 10.0));
    let trace = gather(&mut scene)
        .aim(HOME_KEEPER, aim)
        .press(HOME_KEEPER, Kind::Throw)
        .until_touch(HOME_KEEPER)
        .trace(120);
    assert!(trace.iter().all(|at| at.y == RADIUS));
    assert_near(miss(&trace, aim), 0.0, 0.1);
}
