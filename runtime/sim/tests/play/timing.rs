//! The match obeys the cooldown, duration and frequency that a category injects.

use setpiece_playbook::{
    Action, Category, Hertz, Kind, Micros, MoveDraft, Named, Part, Ticks, Timing,
};
use setpiece_sim::{Heading, Input, MoveEvent, Setup};

use crate::scenario::*;

fn retimed(category: Category, change: impl FnOnce(&mut Timing)) -> Scenario {
    Scenario::with(|draft| change(draft.timing_mut(category)))
}

/// The ticks on which a move starts when its input is hammered.
fn starts(mut scenario: Scenario, kind: Kind) -> Vec<u32> {
    (0..50).for_each(|_| _ = scenario.press(ME, kind).run(1));
    scenario.ticks_of(ME, MoveEvent::Started)
}

#[test]
fn a_cooldown_counts_from_the_start_and_belongs_to_one_move() {
    assert_eq!(starts(Scenario::new(), Kind::Knock), [0, 24, 48, 72, 96]);
    assert_eq!(
        starts(retimed(Category::Dribble, |it| it.cooldown = Micros(750_000)), Kind::Knock),
        [0, 45, 90]
    );

    let mut scenario = Scenario::new();
    scenario.press(ME, Kind::Knock).run(14).press(ME, Kind::Flick);
    assert_eq!(scenario.ticks_of(ME, MoveEvent::Started), [0, 15]);
}

#[test]
fn with_no_cooldown_a_move_follows_itself_after_its_duration() {
    let scenario = |duration| {
        retimed(Category::Dribble, |it| (it.cooldown, it.duration) = (Micros(0), Micros(duration)))
    };
    assert_eq!(starts(scenario(500_000), Kind::Knock), [0, 30, 60, 90]);
    assert_eq!(starts(scenario(750_000), Kind::Knock), [0, 45, 90]);
}

#[test]
fn the_active_window_stretches_with_the_duration() {
    for (duration, expected) in [(500_000, 3..24), (1_000_000, 6..48)] {
        let mut scenario = retimed(Category::Dribble, |it| it.duration = Micros(duration));
        scenario.hold(ME, Kind::Knock);
        let armed = (0..70).filter(|_| {
            scenario.run(1).player(ME).moves.current.is_some_and(|it| it.is_armed(&scenario.game))
        });
        assert_eq!(armed.collect::<Vec<_>>(), expected.collect::<Vec<_>>());
    }
}

#[test]
fn a_joint_follows_the_analytic_spring_at_its_categorys_frequency() {
    for hertz in [0.5, 2.0, 7.0, 30.0] {
        let mut scenario = retimed(Category::Dribble, |it| it.frequency = Hertz::new(hertz));
        scenario.hold(ME, Kind::Knock);
        for tick in 1..=15 {
            let phase = std::f32::consts::TAU * hertz as f32 * tick as f32 / 60.0;
            let exact = 38f32.to_radians() * (1.0 - (1.0 + phase) * libm::expf(-phase));
            assert_near(scenario.run(1).player(ME).rig.angles(Part::RightLeg)[0], exact, 3e-4);
        }
    }
}

#[test]
fn a_softer_spring_reaches_the_ball_later_or_not_at_all() {
    let touch = |hertz| {
        let mut scenario = retimed(Category::Dribble, |it| it.frequency = Hertz::new(hertz));
        scenario
            .stand(ME, 0.0, 0.0)
            .lay(3.0, 0.0)
            .press(ME, Kind::Knock)
            .run(20)
            .ticks_of(ME, MoveEvent::Touched)
    };
    assert_eq!([touch(14.0), touch(4.0), touch(1.0)], [vec![2], vec![6], vec![]]);
}

#[test]
fn a_press_shortly_before_a_move_is_available_is_buffered() {
    // The buffer is 9 ticks, and the cooldown ends on tick 24.
    for (second, expected) in [(15, vec![0, 24]), (14, vec![0])] {
        let mut scenario = Scenario::new();
        scenario.press(ME, Kind::Knock).run(second - 1).press(ME, Kind::Knock).run(30);
        assert_eq!(scenario.ticks_of(ME, MoveEvent::Started), expected);
    }
}

#[test]
fn an_input_that_stays_down_or_is_repeated_over_a_gap_is_one_press() {
    let mut scenario = Scenario::new();
    scenario.hold(ME, Kind::Knock).run(40);
    *scenario.input(ME) = scenario.input(ME).movement_only();
    assert_eq!(scenario.run(40).ticks_of(ME, MoveEvent::Started), [0]);
}

#[test]
fn cancelling_returns_the_cooldown_only_in_the_wind_up() {
    // A lob's window opens on its seventh tick.
    for (after, cancelled) in [(5, true), (6, false)] {
        let mut scenario = Scenario::new();
        scenario.at_feet().press(ME, Kind::Lob).run(after - 1).input(ME).cancel = true;
        scenario.run(1);
        assert_eq!(
            scenario.player(ME).moves.cooldown(scenario.id(Kind::Lob)) == Ticks(0),
            cancelled
        );
        assert_eq!(scenario.run(40).did(ME, MoveEvent::Touched), !cancelled);
        assert!(scenario.player(ME).rig.is_at_rest());
    }
}

#[test]
fn cancelled_wind_ups_are_no_faster_or_higher_than_running_and_jumping() {
    for kind in [Kind::Skill, Kind::Feint, Kind::Lob] {
        let mut scenario = Scenario::with(|draft| {
            let each = move_of(draft, kind);
            (each.form.mobility, each.form.jump, each.form.windup) =
                (2.0, 60.0, each.form.windup.max(0.15));
            match &mut each.action {
                Action::Skill(skill) => skill.path[0].speed = 90.0,
                Action::Feint(feint) => feint.sway = 40.0,
                _ => {}
            }
        });
        scenario.running(ME, -100.0, 0.0, Heading::FORWARD).input(ME).sprint = true;
        for _ in 0..60 {
            scenario.press(ME, kind).input(ME).cancel = true;
            assert!(scenario.run(1).at(ME).y < 4.0, "{kind}");
            scenario.input(ME).cancel = false;
        }
        assert!(
            scenario.ticks_of(ME, MoveEvent::Cancelled).len() == 60
                && scenario.at(ME).x < -100.0 + 52.5,
            "{kind}"
        );
        assert_eq!(scenario.at(ME).z, 0.0, "{kind}");
    }
}

#[test]
fn limbs_return_to_rest_after_every_kind() {
    for &kind in Kind::ALL {
        let mut scenario = Scenario::new();
        if kind == Kind::Throw {
            crate::keeping::gather(&mut scenario);
        }
        assert!(
            !scenario.press(HOME_KEEPER, kind).run(4).player(HOME_KEEPER).rig.is_at_rest(),
            "{kind}"
        );
        assert!(scenario.run(130).player(HOME_KEEPER).rig.is_at_rest(), "{kind}");
    }
}

#[test]
fn a_move_needs_its_moveset_equipped_and_must_not_be_denied() {
    let mut scenario = Scenario::new();
    scenario.hold(ME, Kind::Knock).input(ME).equip = None;
    assert!(!scenario.run(20).did(ME, MoveEvent::Started));

    let mut setup = Setup::even(11);
    setup.denied[0].push(scenario.id(Kind::Knock));
    let mut scenario = Scenario::of(&draft(), setup);
    scenario.hold(RIVAL, Kind::Knock).press(ME, Kind::Knock);
    assert!(scenario.did(RIVAL, MoveEvent::Started) && !scenario.did(ME, MoveEvent::Started));
}

#[test]
fn past_32_running_cooldowns_the_soonest_ends_early() {
    let mut scenario = Scenario::with(|draft| {
        draft.timing_mut(Category::Light).cooldown = Micros(600_000_000);
        draft.moves = (10..43)
            .map(|n| MoveDraft::new(&n.to_string(), "all", Kind::Feint, Category::Light))
            .collect();
    });
    let ids: Vec<_> = scenario.game.playbook().iter().map(|each| each.0).collect();
    for &id in &ids {
        *scenario.input(ME) = Input::default();
        scenario.input(ME).held = Some(id);
        scenario.run(12);
    }
    let ready: Vec<_> =
        ids.iter().filter(|&&id| scenario.player(ME).moves.cooldown(id) == Ticks(0)).collect();
    assert_eq!(ready, [&ids[0]]);
}
