//! Traps, knocks, flicks, skills and feints.

use setpiece_playbook::{Kind, Ticks};
use setpiece_sim::internal::flat;
use setpiece_sim::{Foot, Heading, MoveEvent, Vec3};

use crate::scene::*;

#[test]
fn a_trap_takes_the_speed_off_and_wins_ownership() {
    let mut scene = Scene::new();
    scene
        .stand(ME, 0.0, 0.0)
        .send(v(9.0, RADIUS, 0.0), v(-60.0, 0.0, 0.0))
        .press(ME, Kind::Trap)
        .until_touch(ME);
    assert_near(scene.ball().velocity.x, -60.0 * 0.05, 0.15);
    assert_eq!(scene.run(120).ball().owner, Some(ME));
}

#[test]
fn a_knock_goes_relative_to_the_run_whatever_the_aim() {
    for (heading, foot, expected) in [
        (Heading::FORWARD, Foot::Right, Vec3::Z),
        (Heading::FORWARD, Foot::Left, -Vec3::Z),
        (Heading(64), Foot::Right, -Vec3::X),
    ] {
        let (mut scene, ball) = (tuned!(Knock, |it| it.direction = 90.0), heading.forward() * 4.0);
        scene
            .running(ME, 0.0, 0.0, heading)
            .lay(ball.x, ball.z)
            .aim(ME, v(50.0, 0.0, 50.0))
            .input(ME)
            .foot = Some(foot);
        let ball = scene.press(ME, Kind::Knock).until_touch(ME).ball();
        assert!(ball.velocity.abs_diff_eq(expected * (8.0 + 0.85 * 18.0), 0.01), "{ball:?}");
        assert_eq!(ball.owner, Some(ME));
    }
}

#[test]
fn a_flick_lands_on_the_players_own_path() {
    let mut scene = Scene::new();
    scene
        .running(ME, 0.0, 0.0, Heading::FORWARD)
        .lay(4.0, 0.8)
        .press(ME, Kind::Flick)
        .until_touch(ME);
    let top = scene.until(|scene| scene.ball().velocity.y < 0.0).ball().position.y;
    assert_near(top, RADIUS + 8.0, 0.7);
    let landed = scene.until(|scene| scene.ball().velocity.y >= 0.0).ball().position;
    assert_near(flat(landed - scene.at(ME)).distance(v(2.5, 0.0, 0.0)), 0.0, 0.5);
}

#[test]
fn a_skill_makes_each_timed_touch_and_takes_over_the_steering() {
    let mut scene = Scene::new();
    scene.at_feet().press(ME, Kind::Skill).input(ME).run = Some(Heading::BACKWARD);
    assert!(scene.until_touch(ME).ball().velocity.z > 5.0);
    assert!(scene.until_touch(ME).ball().velocity.z < -9.0);
    assert_eq!(scene.ticks_of(ME, MoveEvent::Touched), [6, 23], "15% and 55% of 42 ticks");
    assert!(scene.run(18).at(ME).x > 7.0 && scene.ball().owner == Some(ME));
}

#[test]
fn a_feint_sways_out_and_back_and_never_touches_the_ball() {
    let mut scene = Scene::new();
    let ball = scene.at_feet().ball();
    assert_near(scene.press(ME, Kind::Feint).run(5).at(ME).z, 8.0 * 5.0 / 60.0, 0.02);
    assert_eq!((scene.run(6).at(ME), scene.ball()), (Vec3::ZERO, ball));
}

#[test]
fn a_feint_cancels_a_charge_and_no_other_kind_does() {
    let mut scene = Scene::new();
    scene.at_feet().hold(ME, Kind::Shot).run(12);
    let can_start = |kind| scene.game.can_start(&scene.state, ME, scene.id(kind));
    assert!(can_start(Kind::Feint) && !can_start(Kind::Trap));
    scene.press(ME, Kind::Feint);
    assert_eq!(scene.player(ME).moves.cooldown(scene.id(Kind::Shot)), Ticks(0));
    assert!(scene.run(60).did(ME, MoveEvent::Cancelled) && !scene.did(ME, MoveEvent::Touched));
}
