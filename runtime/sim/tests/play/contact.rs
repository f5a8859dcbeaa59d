//! Armed limbs, sweeps, reach, ownership, and who gets a contested ball.

use proptest::prelude::*;
use setpiece_playbook::{Category, Hertz, Kind, Part, PoseKey, Set};
use setpiece_sim::{Ball, Event, Foot, Heading, MoveEvent, PlayerId, Setup, Vec3};

use crate::scenario::*;

/// A trap with the thinnest hitbox, on a leg that is held straight out.
fn thin_leg(draft: &mut setpiece_playbook::Draft) {
    let form = &mut move_of(draft, Kind::Trap).form;
    (form.hitbox, form.face, form.active) = (0.1, setpiece_playbook::Face::Run, 0.9);
    form.pose = vec![PoseKey::new(0.0, &[(Part::RightLeg, [90.0, 0.0])])];
    draft.timing_mut(Category::Light).frequency = Hertz::new(30.0);
    draft.rules.ball.radius = 0.2;
}

#[test]
fn only_the_named_limb_is_armed_and_the_left_foot_mirrors_it() {
    for (foot, z, touches) in [
        (Foot::Right, 0.45, true),
        (Foot::Right, -0.45, false),
        (Foot::Left, -0.45, true),
        (Foot::Left, 0.45, false),
    ] {
        let mut scenario = Scenario::with(thin_leg);
        scenario.stand(ME, 0.0, 0.0).input(ME).foot = Some(foot);
        scenario.press(ME, Kind::Trap).run(4).send(v(2.2, 3.0, z), Vec3::ZERO);
        assert_eq!(scenario.run(4).did(ME, MoveEvent::Touched), touches);
    }
}

#[test]
fn a_limb_is_armed_only_in_its_window() {
    // A pass is armed on its ticks 6 to 15. The ball appears on the foot for just one tick.
    for (tick, touches) in [(5, false), (6, true), (15, true), (16, false)] {
        let mut scenario = Scenario::new();
        let foot = scenario
            .stand(ME, 0.0, 0.0)
            .press(ME, Kind::Pass)
            .run(tick - 1)
            .player(ME)
            .limb(Part::RightLeg)
            .to;
        assert_eq!(
            scenario.send(foot, Vec3::ZERO).run(1).did(ME, MoveEvent::Touched),
            touches,
            "tick {tick}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn no_legal_speed_tunnels_through_a_limb(
        speed in 20f32..=300.0, along in 0f32..1.0, round in 0f32..std::f32::consts::TAU, when in 0.2f32..1.8, aside in -0.2f32..0.2,
    ) {
        let mut scenario = Scenario::with(thin_leg);
        let leg = scenario.stand(ME, 0.0, 0.0).press(ME, Kind::Trap).run(6).player(ME).limb(Part::RightLeg);
        let way = v(0.0, libm::sinf(round), libm::cosf(round));
        let through = leg.from.lerp(leg.to, along) + way.cross(Vec3::X) * aside;
        let from = through - way * (speed * when / 60.0);
        prop_assume!(from.y > 0.2);
        prop_assert!(scenario.send(from, way * speed).run(3).did(ME, MoveEvent::Touched));
    }

    #[test]
    fn no_legal_spring_swings_a_limb_through_the_ball(degrees in 20f32..160.0, hertz in 8f64..=30.0) {
        let mut scenario = Scenario::with(|draft| {
            thin_leg(draft);
            draft.timing_mut(Category::Light).frequency = Hertz::new(hertz);
            draft.rules.ball.gravity = 5.0;
            let form = &mut move_of(draft, Kind::Trap).form;
            (form.windup, form.pose) = (0.0, vec![PoseKey::new(0.0, &[(Part::RightLeg, [180.0, 0.0])])]);
        });
        // At the very tip of the foot, where a straight line between two ticks would pass inside.
        let (sin, cos) = libm::sincosf(degrees.to_radians());
        scenario.stand(ME, 0.0, 0.0).send(v(2.95 * sin, 3.0 - 2.95 * cos, 0.45), Vec3::ZERO);
        prop_assert!(scenario.press(ME, Kind::Trap).run(8).did(ME, MoveEvent::Touched));
    }

    #[test]
    fn no_legal_speed_tunnels_through_a_body(speed in 20f32..=300.0, height in 1f32..5.5, heading: u8, when in 1f32..2.0) {
        let (mut scenario, way) = (Scenario::new(), Heading(heading).forward());
        scenario.stand(ME, 0.0, 0.0).send(v(0.0, height, 0.0) - way * (1.3 + speed * when / 60.0), way * speed);
        prop_assert!(scenario.run(4).saw(|event| event == Event::Deflected(ME)));
        prop_assert!(scenario.ball().velocity.dot(way) < 0.0);
    }
}

#[test]
fn no_hitbox_touches_a_ball_beyond_reach() {
    for (x, touches) in [(3.95, true), (4.05, false)] {
        let mut scenario = Scenario::with(|draft| move_of(draft, Kind::Trap).form.hitbox = 8.0);
        assert_eq!(
            scenario
                .stand(ME, 0.0, 0.0)
                .lay(x, 0.0)
                .press(ME, Kind::Trap)
                .run(20)
                .did(ME, MoveEvent::Touched),
            touches
        );
    }
}

#[test]
fn an_owner_loses_the_ball_after_half_a_second_out_of_reach_or_by_kicking_it() {
    let mut scenario = Scenario::new();
    scenario.owning(ME, 0.0, 2.0).stand(ME, -2.1, 0.0);
    assert_eq!(scenario.run(29).ball().owner, Some(ME));
    assert_eq!(
        scenario.stand(ME, -1.9, 0.0).run(1).stand(ME, -2.1, 0.0).run(29).ball().owner,
        Some(ME)
    );
    assert_eq!(scenario.run(1).ball().owner, None);

    assert_eq!(
        Scenario::new().owning(ME, 0.0, 2.0).press(ME, Kind::Pass).until_touch(ME).ball().owner,
        None
    );
}

/// Two players face each other over the ball and go for it on the same tick. Gives the winner.
fn duel(
    seed: u64,
    centre: f32,
    distances: [f32; 2],
    change: fn(&mut setpiece_playbook::Draft),
) -> PlayerId {
    let (mut setup, mut draft) = (Setup::even(11), draft());
    setup.seed = seed;
    change(&mut draft);
    let mut scenario = Scenario::of(&draft, setup);
    scenario
        .stand(ME, centre - distances[0], 0.0)
        .stand(RIVAL, centre + distances[1], 0.0)
        .lay(centre, 0.0);
    let winner = scenario
        .hold(RIVAL, Kind::Trap)
        .press(ME, Kind::Trap)
        .until(|scenario| scenario.ball().owner.is_some())
        .ball()
        .owner
        .unwrap();
    let loser = if winner == ME { RIVAL } else { ME };
    assert_eq!(
        scenario.ticks_of(loser, MoveEvent::Beaten),
        scenario.ticks_of(winner, MoveEvent::Touched)
    );
    assert!(!scenario.run(20).did(loser, MoveEvent::Touched));
    winner
}

#[test]
fn the_earlier_contact_in_a_tick_wins_and_then_the_closer() {
    let huge = |draft: &mut _| move_of(draft, Kind::Trap).form.hitbox = 6.0;
    for seed in 0..20 {
        assert_eq!(duel(seed, 0.0, [2.8, 2.85], |_| {}), ME);
        assert_eq!(duel(seed, 0.0, [2.85, 2.8], |_| {}), RIVAL);
        assert_eq!(duel(seed, 0.0, [3.0, 3.1], huge), ME);
        assert_eq!(duel(seed, 0.0, [3.1, 3.0], huge), RIVAL);
    }
}

#[test]
fn a_dead_heat_goes_by_the_seed_and_not_by_slot_or_side() {
    for centre in [0.0, 150.25, -150.25] {
        let wins = (0..400).filter(|&seed| duel(seed, centre, [2.75, 2.75], |_| {}) == ME).count();
        assert!((165..=235).contains(&wins), "{wins} of 400 at {centre}");
    }
}

#[test]
fn a_block_still_stops_a_kick_made_on_the_same_tick() {
    let mut scenario = Scenario::with(|draft| {
        move_of(draft, Kind::Block).form.limbs = Set::of(&[Part::LeftLeg, Part::RightLeg])
    });
    scenario
        .at_feet()
        .stand(RIVAL, 4.0, 0.0)
        .aim(ME, v(50.0, 0.0, 0.0))
        .hold(RIVAL, Kind::Block)
        .press(ME, Kind::Pass)
        .until_touch(ME);
    assert_eq!(
        scenario.ticks_of(RIVAL, MoveEvent::Touched),
        scenario.ticks_of(ME, MoveEvent::Touched)
    );
}

#[test]
fn extra_balls_can_be_played_and_the_oldest_goes_first() {
    let mut scenario = Scenario::new();
    (0..13).for_each(|n| {
        scenario.state.add_ball(Ball::new(v(2.5, RADIUS, n as f32 * 8.0), Vec3::ZERO))
    });
    assert_eq!((scenario.state.balls().len(), scenario.state.balls()[1].position.z), (13, 8.0));
    scenario.stand(ME, 0.0, 8.0).press(ME, Kind::Pass).until_touch(ME);
    let moving: Vec<_> =
        (0..13).filter(|&at| scenario.state.balls()[at].velocity != Vec3::ZERO).collect();
    assert_eq!(moving, [1]);
}
