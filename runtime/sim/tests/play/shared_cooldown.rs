//! After any move of a category with a shared cooldown, all of its moves wait.

use setpiece_playbook::{Category, Draft, Kind, Micros, MoveDraft, Ticks};
use setpiece_sim::{Input, MoveEvent, Play, Ruling};

use crate::scenario::*;

/// The knock and the flick are `dribble` moves, of 15 ticks with a cooldown of 24.
fn sharing(category: Category, ticks: u32, change: impl FnOnce(&mut Draft)) -> Scenario {
    Scenario::with(|draft| {
        *draft.shared_cooldown_mut(category) = Micros::from_seconds(f64::from(ticks) / 60.0);
        change(draft);
    })
}

fn wait(scenario: &Scenario, kind: Kind) -> u32 {
    scenario.game.cooldown(&scenario.state, ME, scenario.id(kind)).0
}

/// The tick on which `second` starts, if it is hammered after `first` on tick 0.
fn follows(mut scenario: Scenario, first: Kind, second: Kind) -> u32 {
    scenario.press(ME, first).run(1);
    (0..100).for_each(|_| _ = scenario.press(ME, second).run(1));
    scenario.ticks_of(ME, MoveEvent::Started)[1]
}

#[test]
fn a_move_waits_for_the_longer_of_its_own_cooldown_and_the_shared_one() {
    for (shared, sibling, same) in [(0, 15, 24), (20, 20, 24), (60, 60, 60)] {
        let after_knock =
            |kind| follows(sharing(Category::Dribble, shared, |_| {}), Kind::Knock, kind);
        let starts = [Kind::Flick, Kind::Knock, Kind::Pass].map(after_knock);
        assert_eq!(starts, [sibling, same, 15], "sharing {shared}");
    }
}

#[test]
fn what_a_bot_is_told_is_what_happens() {
    let mut scenario = sharing(Category::Dribble, 40, |_| {});
    scenario.press(ME, Kind::Knock);
    for left in (0..=40).rev() {
        assert_eq!(wait(&scenario, Kind::Flick), left);
        let flick = scenario.id(Kind::Flick);
        assert_eq!(scenario.game.can_start(&scenario.state, ME, flick), left == 0);
        assert!(scenario.game.can_start(&scenario.state, MATE, flick));
        scenario.run(1);
    }
}

#[test]
fn a_cancel_returns_the_shared_cooldown_and_leaves_a_sibling_s_own() {
    let mut scenario = sharing(Category::Signature, 40, |draft| {
        move_of(draft, Kind::Pass).cooldown = Some(Micros(2_000_000));
    });
    scenario.press(ME, Kind::Pass).run(49).press(ME, Kind::Lob);
    assert_eq!([Kind::Shot, Kind::Pass].map(|it| wait(&scenario, it)), [40, 70]);
    scenario.input(ME).cancel = true;
    assert!(scenario.run(1).did(ME, MoveEvent::Cancelled));
    assert_eq!([Kind::Shot, Kind::Lob, Kind::Pass].map(|it| wait(&scenario, it)), [0, 0, 69]);
}

#[test]
fn a_feint_cancels_a_wind_up_of_its_own_category_but_waits_after_a_whole_move() {
    let together = || {
        sharing(Category::Signature, 60, |draft| {
            move_of(draft, Kind::Feint).category = Category::Signature;
        })
    };
    let mut scenario = together();
    scenario.press(ME, Kind::Lob).run(2).press(ME, Kind::Feint);
    assert_eq!(scenario.ticks_of(ME, MoveEvent::Cancelled), [3]);
    assert_eq!(wait(&scenario, Kind::Lob), 60);

    let mut scenario = together();
    scenario.press(ME, Kind::Lob).run(30).press(ME, Kind::Feint);
    assert_eq!(scenario.ticks_of(ME, MoveEvent::Started), [0]);
}

#[test]
fn a_feint_from_another_category_frees_the_one_that_it_cancels() {
    let mut scenario = sharing(Category::Signature, 60, |_| {});
    scenario.press(ME, Kind::Lob).run(2).press(ME, Kind::Feint);
    assert_eq!(wait(&scenario, Kind::Shot), 0);
}

#[test]
fn a_late_press_starts_it_from_when_it_was_made_and_cannot_get_round_it() {
    let press_late = |scenario: &mut Scenario, kind| {
        let play = Play { player: ME, id: scenario.id(kind) };
        scenario.hold(ME, kind).input(ME).held = None;
        scenario.rule(Ruling::LatePress { play, ticks: 5 });
    };
    let [mut on_time, mut late] = [(); 2].map(|()| sharing(Category::Signature, 90, |_| {}));
    on_time.press(ME, Kind::Lob).run(5);
    press_late(late.run(5), Kind::Lob);
    assert_eq!([wait(&on_time, Kind::Shot), wait(&late, Kind::Shot)], [85; 2]);
    press_late(late.run(40), Kind::Shot);
    assert_eq!(late.ticks_of(ME, MoveEvent::Started).len(), 1);
}

#[test]
fn it_holds_any_number_of_moves_and_outlasts_a_full_list_of_cooldowns() {
    let mut scenario = sharing(Category::Dribble, 1200, |draft| {
        draft.timing_mut(Category::Light).cooldown = Micros(600_000_000);
        let category = |n| if n < 150 { Category::Dribble } else { Category::Light };
        let each = |n: u32| MoveDraft::new(&n.to_string(), "all", Kind::Feint, category(n));
        draft.moves = (100..190).map(each).collect();
    });
    let ids: Vec<_> = scenario.game.playbook().iter().map(|each| each.0).collect();
    for &id in ids[..1].iter().chain(&ids[50..]) {
        *scenario.input(ME) = Input::default();
        scenario.input(ME).held = Some(id);
        scenario.run(16);
    }
    assert_eq!(scenario.ticks_of(ME, MoveEvent::Started).len(), 41);
    for &id in &ids[..50] {
        assert_eq!(scenario.game.cooldown(&scenario.state, ME, id), Ticks(1201 - 41 * 16));
    }
}

#[test]
fn a_swap_of_playbooks_clears_it() {
    let mut scenario = sharing(Category::Dribble, 60, |_| {});
    assert_eq!(wait(scenario.press(ME, Kind::Knock), Kind::Flick), 60);
    scenario.game.adopt(&mut scenario.state);
    assert_eq!(wait(&scenario, Kind::Flick), 0);
}
