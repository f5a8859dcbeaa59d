//! Moves as ways of getting about: what is measured alone is what a match plays.

use setpiece_playbook::{Action, Category, Condition, Draft, Kind, Micros, Set};
use setpiece_sim::internal::{Travel, rotations_past_sprint};
use setpiece_sim::{Heading, Vec3};

use crate::scenario::*;

const SPRINT: f32 = 26.0;

fn travel(scenario: &Scenario, kind: Kind) -> Travel {
    scenario.game.travel(scenario.id(kind)).unwrap()
}

/// The names in each rotation that is found, sorted.
fn found(change: impl FnOnce(&mut Draft)) -> Vec<Vec<String>> {
    let scenario = Scenario::with(change);
    let playbook = scenario.game.playbook();
    let names = rotations_past_sprint(playbook).into_iter().map(|rotation| {
        let mut names: Vec<_> =
            rotation.moves.iter().map(|&id| playbook[id].name.clone()).collect();
        names.sort();
        names
    });
    names.collect()
}

#[test]
fn an_ordinary_move_loses_ground_and_one_that_keeps_its_pace_gains_none() {
    let scenario = Scenario::with(|draft| move_of(draft, Kind::Knock).form.mobility = 1.0);
    let knock = travel(&scenario, Kind::Knock);
    assert_near(knock.gain, 0.0, 0.1);
    assert_eq!(knock.busy.0, 15);
    assert!([Kind::Shot, Kind::Slide].iter().all(|&it| travel(&scenario, it).gain < -1.0));
    assert_eq!(scenario.game.travel(scenario.id(Kind::Throw)), None);
    assert_eq!(found(|_| {}), [[""; 0]; 0]);
}

#[test]
fn a_rotation_s_speed_is_that_of_a_player_who_hammers_the_move_in_a_match() {
    for (cooldown, uses) in [(0, 80), (1_000_000, 20)] {
        let mut scenario = Scenario::with(|draft| {
            let knock = move_of(draft, Kind::Knock);
            (knock.form.mobility, knock.cooldown) = (2.0, Some(Micros(cooldown)));
        });
        let way = Travel { jumps: false, ..travel(&scenario, Kind::Knock) };
        let (speed, used) = scenario.game.rotation_speed(&[way]);
        assert_eq!(used, [uses]);

        scenario.running(ME, -170.0, 40.0, Heading::FORWARD).input(ME).sprint = true;
        let [start, end] = [1, 5].map(|seconds| {
            (0..seconds * 30).for_each(|_| _ = scenario.press(ME, Kind::Knock).run(1));
            scenario.at(ME).x
        });
        assert_near((end - start) / 5.0, speed, 0.4);
        assert!(speed > SPRINT + 2.0, "{speed}");
    }
}

#[test]
fn a_sideways_path_is_turned_along_the_way_and_a_burst_ends_in_a_jump() {
    let scenario = tuned!(Skill, |it| for step in &mut it.path {
        (step.direction, step.speed) = (90.0, 50.0);
    });
    let way = travel(&scenario, Kind::Skill);
    assert!(Heading::FORWARD.turned(way.turn + 90.0).forward().dot(Vec3::X) > 0.99, "{way:?}");
    assert!(way.jumps && way.gain > 15.0, "{way:?}");
}

#[test]
fn a_burst_that_a_long_cooldown_or_a_slow_recovery_pays_back_is_not_found() {
    let lunge = |speed, cooldown| {
        found(|draft| {
            let tackle = move_of(draft, Kind::Tackle);
            (tackle.form.lunge, tackle.cooldown) = (speed, Some(Micros(cooldown)));
        })
    };
    assert_eq!(lunge(70.0, 1_400_000), [["tackle"]]);
    // On the grass this one is paid back. It is kept by jumping first.
    assert_eq!(lunge(40.0, 1_400_000), [["tackle"]]);
    assert!(lunge(40.0, 60_000_000).is_empty() && lunge(29.0, 1_400_000).is_empty());
    let slide = |speed| {
        found(|draft| {
            let Action::Slide(slide) = &mut move_of(draft, Kind::Slide).action else { panic!() };
            slide.slide_speed = speed;
        })
    };
    assert_eq!((slide(90.0), slide(50.0).len()), (vec![vec!["slide".to_owned()]], 0));
}

/// Three moves that each gain too little alone.
fn quick_trio(draft: &mut Draft) {
    for kind in [Kind::Knock, Kind::Flick, Kind::Trap] {
        let each = move_of(draft, kind);
        (each.form.mobility, each.form.windup, each.form.active) = (1.15, 0.0, 0.5);
        (each.category, each.cooldown) = (Category::Dribble, Some(Micros(3_000_000)));
    }
}

#[test]
fn moves_that_are_fast_only_in_turn_are_found_together_until_they_share_a_cooldown() {
    assert_eq!(found(quick_trio), [["flick", "knock", "trap"]]);
    let shared = found(|draft| {
        quick_trio(draft);
        *draft.shared_cooldown_mut(Category::Dribble) = Micros(3_000_000);
    });
    assert!(shared.is_empty(), "{shared:?}");
}

#[test]
fn a_keeper_s_move_and_an_outfielder_s_are_not_one_rotation() {
    let split = found(|draft| {
        quick_trio(draft);
        move_of(draft, Kind::Knock).form.when = Set::of(&[Condition::Keeper]);
        move_of(draft, Kind::Flick).form.when = Set::of(&[Condition::Outfield]);
    });
    assert!(split.iter().all(|names| names.len() < 3), "{split:?}");
}
