//! Dives, parries and catches.

use proptest::prelude::*;
use setpiece_playbook::kinds::{DiveHeight, DiveSide};
use setpiece_playbook::rules::KeeperRules;
use setpiece_playbook::{Chord, Kind, Ticks};
use setpiece_sim::internal::parry;
use setpiece_sim::{Heading, MoveEvent, Vec3};

use crate::scenario::*;

const POST: f32 = -GOAL_LINE + 3.0;

fn catch(scenario: &mut Scenario, x: f32, speed: f32) -> &mut Scenario {
    scenario
        .stand(HOME_KEEPER, x, 0.0)
        .send(v(x + 3.0 + speed * 0.15, 3.5, 0.0), v(-speed, 0.0, 0.0));
    scenario.press(HOME_KEEPER, Kind::Catch).until_touch(HOME_KEEPER)
}

/// Leaves the home keeper standing with the ball in their hands.
pub fn gather(scenario: &mut Scenario) -> &mut Scenario {
    catch(scenario, POST, 30.0).run(60)
}

#[test]
fn a_catch_holds_a_slow_ball_inside_the_area_and_nobody_can_take_it() {
    let mut scenario = Scenario::new();
    gather(&mut scenario).stand(RIVAL, POST + 3.0, 0.0).press(RIVAL, Kind::Volley).run(40);
    assert_eq!((scenario.ball().held, scenario.ball().owner), (true, Some(HOME_KEEPER)));
    assert!(!scenario.did(RIVAL, MoveEvent::Touched));
}

#[test]
fn a_catch_spills_a_fast_ball_and_any_ball_outside_the_area() {
    for (x, speed) in [(POST, 80.0), (-GOAL_LINE + 60.0, 30.0)] {
        let ball = catch(&mut Scenario::new(), x, speed).ball();
        assert_eq!((ball.held, ball.owner), (false, None));
        assert!(ball.velocity.x > 0.0, "a spill goes away from goal");
        assert_near(ball.velocity.length(), speed * 0.2, 0.7);
    }
}

#[test]
fn a_held_ball_drops_at_the_time_limit_or_when_carried_out_of_the_area() {
    let mut scenario = Scenario::new();
    let caught = catch(&mut scenario, POST, 30.0).now();
    assert_eq!(scenario.until(|scenario| !scenario.ball().held).now() - caught, 360);

    let mut scenario = Scenario::new();
    gather(&mut scenario).input(HOME_KEEPER).run = Some(Heading::FORWARD);
    assert_near(
        scenario.until(|scenario| !scenario.ball().held).at(HOME_KEEPER).x,
        -GOAL_LINE + 59.0 + 4.0,
        0.4,
    );
}

#[test]
fn a_keeper_cannot_pick_a_dropped_ball_up_again() {
    let mut scenario = Scenario::new();
    gather(&mut scenario).until(|scenario| !scenario.ball().held);
    assert!(!scenario.press(HOME_KEEPER, Kind::Catch).until_touch(HOME_KEEPER).ball().held);
}

#[test]
fn a_keeper_who_walks_off_the_pitch_leaves_the_ball_on_it() {
    let mut scenario = Scenario::new();
    gather(&mut scenario).input(HOME_KEEPER).run = Some(Heading::BACKWARD);
    assert!(!scenario.run(40).ball().held);
}

#[test]
fn only_a_keeper_dives_or_catches() {
    let scenario = Scenario::new();
    for kind in [Kind::Dive, Kind::Catch] {
        let can = |player| scenario.game.can_start(&scenario.state, player, scenario.id(kind));
        assert!(can(HOME_KEEPER) && !can(ME));
    }
}

/// The farthest sideways and the highest that a dive gets.
fn flight(mut scenario: Scenario, keeper: setpiece_sim::PlayerId, aim: Vec3) -> (f32, f32) {
    scenario.stand(keeper, 0.0, 0.0).aim(keeper, aim).press(keeper, Kind::Dive);
    let top = (0..90).map(|_| scenario.run(1).at(keeper).y).fold(0.0, f32::max);
    (scenario.at(keeper).z, top)
}

#[test]
fn a_dive_takes_its_flight_from_the_table_by_direction() {
    for (height, jump) in [(1.0, 5.0f32), (4.0, 12.0), (7.0, 18.0)] {
        for (keeper, side) in
            [(HOME_KEEPER, 1.0), (HOME_KEEPER, -1.0), (AWAY_KEEPER, 1.0), (AWAY_KEEPER, -1.0)]
        {
            let (across, top) = flight(Scenario::new(), keeper, v(0.0, height, 8.0 * side));
            assert!(across * side > 7.0);
            assert_near(top, jump * jump / 70.0, 0.2);
        }
    }
    let left = || tuned!(Dive, |it| (it.side, it.height) = (DiveSide::Left, DiveHeight::Low));
    assert!(
        flight(left(), HOME_KEEPER, v(0.0, 7.0, 8.0)).0 < 0.0
            && flight(left(), AWAY_KEEPER, v(0.0, 7.0, 8.0)).0 > 0.0
    );
}

fn braked(mut scenario: Scenario, run: Option<Heading>, brake: bool) -> Scenario {
    scenario
        .stand(HOME_KEEPER, 0.0, 0.0)
        .aim(HOME_KEEPER, v(0.0, 4.0, 8.0))
        .press(HOME_KEEPER, Kind::Dive)
        .run(12);
    (scenario.input(HOME_KEEPER).run, scenario.input(HOME_KEEPER).brake) = (run, brake);
    scenario.run(1);
    scenario
}

#[test]
fn the_opposite_direction_brakes_a_dive_in_mid_flight_and_returns_control() {
    let mut scenario = braked(Scenario::new(), Some(Heading(192)), false);
    let (keeper, stopped) = (scenario.player(HOME_KEEPER).clone(), scenario.at(HOME_KEEPER));
    assert!(
        scenario.did(HOME_KEEPER, MoveEvent::Braked)
            && keeper.moves.current.is_none()
            && stopped.y > 1.0
    );
    assert!(
        keeper.body.velocity.z <= 0.0 && keeper.moves.cooldown(scenario.id(Kind::Dive)) > Ticks(0)
    );
    assert!(
        scenario.run(60).at(HOME_KEEPER).z < stopped.z - 8.0
            && scenario.player(HOME_KEEPER).rig.is_at_rest()
    );
}

#[test]
fn a_dive_brakes_only_on_its_own_brake_input() {
    let keyed = || tuned!(Dive, |it| it.brake_input = Chord::new(&[3]));
    let back = Some(Heading(192));
    let cases = [
        (Scenario::new(), Some(Heading::FORWARD), true, false),
        (tuned!(Dive, |it| it.brake = false), back, true, false),
        (keyed(), back, false, false),
        (keyed(), None, true, true),
    ];
    for (at, (scenario, run, brake, expected)) in cases.into_iter().enumerate() {
        assert_eq!(
            braked(scenario, run, brake).did(HOME_KEEPER, MoveEvent::Braked),
            expected,
            "case {at}"
        );
    }
}

#[test]
fn a_parry_matches_the_worked_example() {
    let normal = v(-1.0, 0.0, 1.0).normalize();
    let found = parry(&KeeperRules::default(), Vec3::Z, v(0.0, 0.0, -60.0), normal, 10.0, 0.0);
    assert!(found.abs_diff_eq(v(-31.03, 0.0, 25.56), 0.01), "{found}");
}

#[test]
fn a_parry_that_already_points_out_is_a_plain_reflection_with_the_bonus() {
    let found = parry(&KeeperRules::default(), Vec3::X, v(-40.0, 0.0, 30.0), Vec3::X, 0.0, 4.0);
    assert!(found.abs_diff_eq(v(0.8, 0.0, 0.6) * 35.0, 1e-4), "{found}");
}

/// Vectors that are often zero or along an axis, where a parry is most likely to go wrong.
fn awkward(size: f32) -> impl Strategy<Value = Vec3> {
    let axis = move || prop_oneof![Just(0.0), -size..size, -1e-20f32..1e-20];
    [axis(), axis(), axis()].prop_map(Vec3::from_array)
}

proptest! {
    #![proptest_config(seeded(5000))]

    #[test]
    fn every_parry_points_out(
        velocity in awkward(170.0), normal in awkward(1.0), home: bool, keeper in 0f32..100.0, bonus in -100f32..100.0,
    ) {
        let outward = if home { Vec3::X } else { -Vec3::X };
        let found = parry(&KeeperRules::default(), outward, velocity, normal, keeper, bonus);
        prop_assert!((19.999..50.001).contains(&found.length()));
        prop_assert!(found.normalize().dot(outward) >= 0.5 - 1e-6);
    }
}

#[test]
fn dives_at_both_ends_and_to_both_sides_parry_out_of_the_goal() {
    let mut parries = 0;
    for case in 0..400 {
        let rng = setpiece_sim::internal::PlayerRng::new(7, Ticks(case), ME);
        let (keeper, end) = if case % 2 == 0 { (HOME_KEEPER, -1.0) } else { (AWAY_KEEPER, 1.0) };
        let (aim, speed) = (
            v(-POST * end, 1.0 + rng.share(0) * 6.0, rng.signed(1) * 10.0),
            60.0 + rng.share(2) * 240.0,
        );
        let velocity = v(end, 0.0, rng.signed(3) * 0.4).normalize() * speed;
        let mut scenario = Scenario::new();
        scenario
            .stand(keeper, aim.x, 0.0)
            .aim(keeper, aim)
            .press(keeper, Kind::Dive)
            .run(aim.z.abs() as u32 * 2);
        scenario.send(aim - velocity * 0.1, velocity);
        if (0..12).any(|_| scenario.run(1).did(keeper, MoveEvent::Touched))
            && scenario.ball().position.y > 1.5
        {
            parries += 1;
            assert!(
                scenario.ball().velocity.normalize().x * -end >= 0.499,
                "case {case}: {:?}",
                scenario.ball()
            );
        }
    }
    assert!(parries > 200, "only {parries} shots were saved");
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn no_crowd_pushes_a_keeper_into_their_goal(
        home: bool, depth in 0f32..4.0, crowd in prop::collection::vec((0f32..3.0, -2f32..2.0, -30f32..30.0), 1..9),
    ) {
        let (keeper, end, inward) = if home { (HOME_KEEPER, -1.0, Heading::BACKWARD) } else { (AWAY_KEEPER, 1.0, Heading::FORWARD) };
        let mut scenario = Scenario::new();
        let x = (GOAL_LINE - depth) * end;
        scenario.stand(keeper, x, 0.0);
        for (at, (behind, aside, turn)) in crowd.into_iter().enumerate() {
            let player = setpiece_sim::PlayerId(at as u8 + if at % 2 == 0 { 1 } else { 12 });
            scenario.running(player, x - behind * end, aside, inward.turned(turn)).input(player).sprint = true;
        }
        for _ in 0..60 {
            prop_assert!(scenario.run(1).at(keeper).x * end <= GOAL_LINE);
        }
    }
}

#[test]
fn the_same_push_does_put_an_outfielder_in_the_goal() {
    let mut scenario = Scenario::new();
    scenario.stand(ME, -GOAL_LINE + 1.0, 0.0).running(
        RIVAL,
        -GOAL_LINE + 4.0,
        0.0,
        Heading::BACKWARD,
    );
    assert!(scenario.run(60).at(ME).x < -GOAL_LINE);
}
