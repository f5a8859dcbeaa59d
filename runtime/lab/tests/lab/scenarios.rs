//! Scenarios show what changed and nothing else, on any playbook.

use std::num::NonZero;
use std::sync::Arc;

use setpiece_lab::{ScenarioResult, ScenarioSums};
use setpiece_playbook::limits::MAX_MOVES;
use setpiece_playbook::{Category, Draft, Kind, Micros, MoveDraft, Ticks};
use setpiece_sim::PlayerId;
use setpiece_sim::internal::PlayerRng;

use crate::settings::{Setting, SettingTable};

fn sums(drafts: [&Draft; 2], seeds: [u64; 2], trials: u32, threads: usize) -> ScenarioSums {
    let [old, new] = drafts.map(|draft| Arc::new(draft.build().unwrap()));
    ScenarioSums::play([&old, &new], seeds, trials, NonZero::new(threads).unwrap().into()).unwrap()
}

/// `old` against an edit of it, on the same starts.
fn compare(old: &Draft, trials: u32, edit: impl FnOnce(&mut Draft)) -> Vec<ScenarioResult> {
    let mut new = old.clone();
    edit(&mut new);
    sums([old, &new], [1, 1], trials, 2).results()
}

fn named<'a>(results: &'a [ScenarioResult], name: &str) -> &'a ScenarioResult {
    results.iter().find(|each| each.name == name).unwrap()
}

fn falls(result: &ScenarioResult) -> bool {
    result.significant && result.new < result.old
}

/// One move of each kind, and a second shot.
fn two_shots() -> Draft {
    let mut draft = Draft::one_of_each_kind();
    draft.moves.push(MoveDraft::new("sibling", "signature", Kind::Shot, Category::Signature));
    draft
}

#[test]
fn the_sums_are_the_same_on_any_number_of_threads_and_follow_the_seed() {
    let draft = Draft::one_of_each_kind();
    let alone = sums([&draft; 2], [1, 2], 21, 1);
    assert_eq!(sums([&draft; 2], [1, 2], 21, 5), alone);
    assert!(alone.results().iter().any(|each| each.old != each.new));
}

#[test]
fn a_move_that_no_scenario_plays_changes_nothing_though_it_renumbers_the_rest() {
    let throw = MoveDraft::new("A", "keeper", Kind::Throw, Category::Keeper);
    for each in compare(&two_shots(), 20, |new| new.moves.push(throw)) {
        assert!(each.old.is_some() && each.old == each.new && !each.significant, "{each:?}");
        assert_eq!(each.difference.map(|it| it.value), Some(0.0));
        assert!(!each.moves.is_empty() && !each.moves.contains(&"A".to_owned()), "{each:?}");
    }
}

#[test]
fn one_moves_cooldown_stops_a_repeated_press_but_a_sibling_stands_in() {
    let mut old = two_shots();
    old.moves.retain(|each| each.action.kind() != Kind::Curl);
    let results = compare(&old, 60, |new| {
        new.moves.last_mut().unwrap().cooldown = Some(Micros::from_seconds(10.0));
    });
    let [repeated, any] = ["repeated_shot", "blocked_shot"].map(|name| named(&results, name));
    assert!(falls(repeated) && repeated.moves.contains(&"sibling".to_owned()), "{repeated:?}");
    assert!(!any.significant && any.new > Some(0.5), "{any:?}");
    assert_eq!(results.iter().filter(|each| each.significant).count(), 1);
}

#[test]
fn slower_challenges_hurt_the_defender_and_help_the_attacker() {
    let results = compare(&Draft::one_of_each_kind(), 60, |new| {
        new.timing_mut(Category::Challenge).duration = Micros::from_seconds(3.0);
    });
    let [defender, attacker] = ["missed_tackle", "trap_and_pass"].map(|name| named(&results, name));
    assert!(falls(defender), "{defender:?}");
    assert!(attacker.new > attacker.old, "{attacker:?}");
}

#[test]
fn a_scenario_has_no_result_for_a_playbook_that_lacks_its_move() {
    let results = compare(&Draft::one_of_each_kind(), 3, |new| {
        new.moves.retain(|each| each.action.kind() != Kind::Header);
    });
    for each in &results {
        let is_headed = each.name.ends_with("header");
        assert!(each.old.is_some() && !each.significant, "{each:?}");
        assert_eq!((each.new.is_none(), each.difference.is_none()), (is_headed, is_headed));
    }
}

#[test]
fn too_few_trials_give_no_interval() {
    let draft = Draft::one_of_each_kind();
    for trials in [0, 1] {
        let results = sums([&draft; 2], [1, 2], trials, 1).results();
        let first = named(&results, "one_two");
        assert_eq!((first.old.is_some(), first.difference), (trials == 1, None));
    }
}

#[test]
fn every_scenario_is_played_with_the_most_moves_and_with_values_at_their_bounds() {
    let usual = Draft::one_of_each_kind();
    let mut most = usual.clone();
    most.moves = usual.moves.iter().cycle().take(MAX_MOVES).cloned().collect();
    most.moves.iter_mut().enumerate().for_each(|(at, each)| each.name += &at.to_string());
    let mut drafts = vec![most];
    let settings = Setting::all(&usual);
    for seed in 0..12 {
        let mut draft = usual.clone();
        for (at, setting) in (0..).zip(&settings) {
            let rng = PlayerRng::new(seed, Ticks(at), PlayerId(0));
            let is_shared =
                matches!(setting.location, SettingTable::Timing(_) | SettingTable::Rules(_));
            if setting.is_number && rng.share(0) < if is_shared { 0.4 } else { 0.1 } {
                let mut changed = draft.clone();
                setting.set(&mut changed, rng.share(1).round());
                if setting.is_accepted(&changed) {
                    draft = changed;
                }
            }
        }
        drafts.push(draft);
    }
    for (seed, draft) in (0..).zip(&drafts) {
        let results = sums([draft; 2], [seed, !seed], 2, 1).results();
        assert!(results.iter().all(|each| each.difference.is_some()), "{seed}: {results:?}");
    }
}
