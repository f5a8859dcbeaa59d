//! Traps, knocks, flicks, skills and feints.

use setpiece_playbook::{Kind, Ticks};
use setpiece_sim::internal::flat;
use setpiece_sim::{Foot, Heading, MoveEvent, Vec3};

use crate::scenario::*;

#[test]
fn a_trap_takes_the_speed_off_and_wins_ownership() {
    let mut scenario = Scenario::new();
    scenario
        .stand(ME, 0.0, 0.0)
        .send(v(9.0, RADIUS, 0.0), v(-60.0, 0.0, 0.0))
        .press(ME, Kind::Trap)
        .until_touch(ME);
    assert_near(scenario.ball().velocity.x, -60.0 * 0.05, 0.15);
    assert_eq!(scenario.run(120).ball().owner, Some(ME));
}

#[test]
fn a_knock_goes_relative_to_the_run_whatever_the_aim() {
    for (heading, foot, expected) in [
        (Heading::FORWARD, Foot::Right, Vec3::Z),
        (Heading::FORWARD, Foot::Left, -Vec3::Z),
        (Heading(64), Foot::Right, -Vec3::X),
    ] {
        let (mut scenario, ball) =
            (tuned!(Knock, |it| it.direction = 90.0), heading.forward() * 4.0);
        scenario
            .running(ME, 0.0, 0.0, heading)
            .lay(ball.x, ball.z)
            .aim(ME, v(50.0, 0.0, 50.0))
            .input(ME)
            .foot = Some(foot);
        let ball = scenario.press(ME, Kind::Knock).until_touch(ME).ball();
        assert!(ball.velocity.abs_diff_eq(expected * (8.0 + 0.85 * 18.0), 0.01), "{ball:?}");
        assert_eq!(ball.owner, Some(ME));
    }
}

#[test]
fn a_flick_lands_on_the_players_own_path() {
    let mut scenario = Scenario::new();
    scenario
        .running(ME, 0.0, 0.0, Heading::FORWARD)
        .lay(4.0, 0.8)
        .press(ME, Kind::Flick)
        .until_touch(ME);
    let top = scenario.until(|scenario| scenario.ball().velocity.y < 0.0).ball().position.y;
    assert_near(top, RADIUS + 8.0, 0.7);
    let landed = scenario.until(|scenario| scenario.ball().velocity.y >= 0.0).ball().position;
    assert_near(flat(landed - scenario.at(ME)).distance(v(2.5, 0.0, 0.0)), 0.0, 0.5);
}

#[test]
fn a_skill_makes_each_timed_touch_and_takes_over_the_steering() {
    let mut scenario = Scenario::new();
    scenario.at_feet().press(ME, Kind::Skill).input(ME).run = Some(Heading::BACKWARD);
    assert!(scenario.until_touch(ME).ball().velocity.z > 5.0);
    assert!(scenario.until_touch(ME).ball().velocity.z < -9.0);
    assert_eq!(scenario.ticks_of(ME, MoveEvent::Touched), [6, 23], "15% and 55% of 42 ticks");
    assert!(scenario.run(18).at(ME).x > 7.0 && scenario.ball().owner == Some(ME));
}

#[test]
fn a_feint_sways_out_and_back_and_never_touches_the_ball() {
    let mut scenario = Scenario::new();
    let ball = scenario.at_feet().ball();
    assert_near(scenario.press(ME, Kind::Feint).run(5).at(ME).z, 8.0 * 5.0 / 60.0, 0.02);
    assert_eq!((scenario.run(6).at(ME), scenario.ball()), (Vec3::ZERO, ball));
}

#[test]
fn a_feint_cancels_a_charge_and_no_other_kind_does() {
    let mut scenario = Scenario::new();
    scenario.at_feet().hold(ME, Kind::Shot).run(12);
    let can_start = |kind| scenario.game.can_start(&scenario.state, ME, scenario.id(kind));
    assert!(can_start(Kind::Feint) && !can_start(Kind::Trap));
    scenario.press(ME, Kind::Feint);
    assert_eq!(scenario.player(ME).moves.cooldown(scenario.id(Kind::Shot)), Ticks(0));
    assert!(
        scenario.run(60).did(ME, MoveEvent::Cancelled) && !scenario.did(ME, MoveEvent::Touched)
    );
}
