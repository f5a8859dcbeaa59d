//! Studies that search: for an exploit, and for a way to do without a move.

use std::num::NonZero;
use std::sync::atomic::{AtomicU64, Ordering};

use serde_json::{Value as Json, json};
use setpiece_lab::{
    Adaptation, ExploitOrigin, LabelledPlaybook, MoveEdit, Progress, Question, Shard, ShardError,
    ShardIndex, Study, StudyExpectations, StudyResult, Workers, WorthSubject, WorthVerdict,
};
use setpiece_playbook::settings::Value;
use setpiece_playbook::{Category, Draft, Kind, Micros, MoveDraft, Sound};

use crate::studies::{TWO, merged, playbook, read_with_right_check, study};

/// Players are slow, so that a faster way to run decides most matches.
fn slow(draft: &mut Draft) {
    (draft.rules.body.run_speed, draft.rules.body.sprint_speed) = (9.0, 11.0);
}

/// Makes the feint a way to run at four times that speed.
pub fn dash(draft: &mut Draft) {
    slow(draft);
    let feint = draft.moves.iter_mut().find(|it| it.action.kind() == Kind::Feint).unwrap();
    (feint.form.mobility, feint.form.lunge, feint.form.windup) = (2.0, 45.0, 0.0);
    feint.cooldown = Some(Micros(0));
    let table = feint.action.table_mut();
    let sway = table.entries().into_iter().find(|it| it.0.name == "sway").unwrap().0;
    table.set(sway, Value::Number(0.0));
}

fn searching(question: Question, playbooks: Vec<LabelledPlaybook>, matches: u32) -> Study {
    let mut study = Study { searches: true, ..study(question, playbooks, matches) };
    (study.conditions.team_size, study.conditions.ticks) = (1, 7200);
    study
}

fn change(playbooks: [LabelledPlaybook; 2], matches: u32) -> Study {
    let expectations = StudyExpectations::default();
    let question = Question::Change { new_seed: 7, expectations, scenario_trials: 2 };
    searching(question, playbooks.into(), matches)
}

fn opens_an_exploit() -> Study {
    change([playbook(slow), playbook(dash)], 120)
}

fn worth(matches: u32) -> Study {
    let subjects = ["feint", "dive", "shot"].map(|it| WorthSubject::Move(it.to_owned()));
    searching(Question::Worth(subjects.into()), vec![playbook(dash)], matches)
}

/// Plays a part, and checks that its progress adds up to its size. Gives the matches played too.
fn counted_shard(study: &Study, part: &str) -> (Shard, u64) {
    let (part, counts) = (part.parse::<ShardIndex>().unwrap(), [0, 0].map(AtomicU64::new));
    let progress = |step: Progress<'_>| match step {
        Progress::Played => _ = counts[0].fetch_add(1, Ordering::Relaxed),
        Progress::Skipped(matches) => _ = counts[1].fetch_add(matches, Ordering::Relaxed),
        Progress::Recalled | Progress::Scenarios(_) | Progress::SoFar(_) | Progress::Stage(..) => {}
    };
    let shard = Shard::play(study.clone(), part, Workers { progress: &progress, ..TWO.into() });
    let [played, skipped] = counts.map(AtomicU64::into_inner);
    assert_eq!(played + skipped, study.size(part));
    (Shard::from_bytes(shard.unwrap().to_json().as_bytes()).unwrap(), played)
}

/// The whole on one thread, which shards on two must equal.
fn whole_and_in_shards(study: &Study) -> StudyResult {
    let whole = study.clone().run(NonZero::<usize>::MIN.into()).unwrap();
    let shards = ["2/2", "1/2"].map(|part| counted_shard(study, part).0);
    assert_eq!(format!("{:?}", merged(&shards).unwrap()), format!("{whole:?}"));
    whole
}

#[test]
fn a_change_that_opens_an_exploit_is_blamed_for_it_whole_or_in_shards() {
    let result = whole_and_in_shards(&opens_an_exploit());
    let winner = result.exploit().unwrap().winner.unwrap();
    let feint = winner.moves.iter().find(|it| it.name == "feint").unwrap();
    let keys = vec!["cooldown", "windup", "mobility", "lunge", "sway"];
    assert_eq!(feint.edited.as_ref().unwrap().edit, MoveEdit::Keys(keys));
    assert!(winner.on_old.unwrap().origin.blames_the_change());
    let adapted = winner.adapted.unwrap();
    let uses = adapted.changes.iter().find(|it| it.metric.to_string() == "uses.feint").unwrap();
    assert!(uses.is_clear() && uses.difference.value > 0.0 && adapted.pairs == 48);
    assert!(!result.scenarios().is_empty());
    assert_eq!(result.study().size(ShardIndex::WHOLE), 120 * 62 / 10);
}

#[test]
fn an_exploit_that_the_change_did_not_touch_was_there_already() {
    let louder = playbook(|draft| {
        dash(draft);
        draft.moves[0].form.sound = Sound::None;
    });
    let result = change([playbook(dash), louder], 120).run(TWO.into()).unwrap();
    let winner = result.exploit().unwrap().winner.unwrap();
    assert_eq!(winner.on_old.unwrap().origin, ExploitOrigin::AlreadyThere);
}

#[test]
fn a_search_that_finds_nothing_plays_no_more_and_has_no_tactic() {
    // Nobody can score in two seconds.
    let mut study = change([playbook(|_| {}), playbook(dash)], 10);
    study.conditions.ticks = 120;
    let (shard, played) = counted_shard(&study, "1/1");
    let result = shard.finish().unwrap();
    let exploit = result.exploit().unwrap();
    assert!(exploit.winner.is_none() && exploit.win_rate.value == 0.5);
    assert_eq!((exploit.matches, played), ([24, 6], 50));

    study.question = Question::Exploit { expectations: StudyExpectations::default() };
    study.playbooks.pop();
    assert_eq!(whole_and_in_shards(&study).exploit().unwrap().matches, [24, 6]);
}

#[test]
fn a_move_that_wins_by_being_spammed_is_worth_something_only_once_teams_adapt() {
    let of = |result: &StudyResult, name: &str| {
        let subject = WorthSubject::Move(name.to_owned());
        let worth = result.worths().into_iter().find(|it| *it.subject == subject).unwrap();
        (worth.verdict, worth.adaptation.cloned())
    };
    let adapted = worth(60).run(TWO.into()).unwrap();
    assert_eq!(of(&adapted, "feint").0, WorthVerdict::Dominates);
    assert_eq!(of(&adapted, "dive").1, Some(Adaptation::NotNeeded));
    let usual = Study { searches: false, ..worth(60) }.run(TWO.into()).unwrap();
    assert!(matches!(of(&usual, "feint"), (verdict, None) if verdict != WorthVerdict::Dominates));
}

#[test]
fn subjects_are_dealt_out_to_shards_and_a_shard_with_none_plays_nothing() {
    assert!(whole_and_in_shards(&worth(4)).worths().iter().all(|it| it.adaptation.is_some()));
    assert_eq!(counted_shard(&worth(4), "4/4").1, 0);
}

#[test]
fn matches_that_play_out_alike_and_edits_that_bots_never_meet_are_counted() {
    let found = |edit: fn(&mut Draft)| {
        let study = Study { searches: false, ..change([playbook(|_| {}), playbook(edit)], 6) };
        let result = study.run(TWO.into()).unwrap();
        let comparison = result.comparisons().remove(0);
        (comparison.differing, result.coverage(&comparison))
    };
    // With one a side nobody keeps goal, so nobody dives.
    let (differing, unused) = found(|draft| {
        draft.moves.iter_mut().find(|it| it.name == "dive").unwrap().name = "diver".to_owned();
        draft.rules.referee.desk_wait = 1.0;
    });
    assert!(differing == Some(0) && unused.is_untested);
    assert_eq!(unused.seldom_played, ["diver", "dive"]);
    assert_eq!(unused.unmet, ["referee.desk_wait"]);

    // A new first move renumbers the others, which is no edit to them.
    let (_, added) = found(|draft| {
        draft.moves.push(MoveDraft::new("A", "light", Kind::Dive, Category::Keeper));
    });
    assert!(added.is_untested && added.edited_moves.len() == 1);

    let (differing, met) = found(|draft| draft.rules.body.sprint_speed = 40.0);
    assert!(differing == Some(6) && !met.is_untested);
    let (_, shared) =
        found(|draft| *draft.shared_cooldown_mut(Category::Dribble) = Micros(1 << 22));
    assert!(shared.edited_moves.iter().any(|it| it.0 == "knock") && !shared.is_untested);
}

/// Shard 1/1 of a change that opens an exploit, and of a study of worth, as version 2 was first
/// played and written. Never write them again.
const VERSION_2: [&str; 2] = [
    include_str!("../fixtures/version-2.shard"),
    include_str!("../fixtures/version-2-worth.shard"),
];

#[test]
fn a_version_2_shard_is_read() {
    let [change, worth] =
        VERSION_2.map(|text| Shard::from_bytes(text.as_bytes()).unwrap().finish().unwrap());
    let exploit = change.exploit().unwrap();
    assert_eq!((exploit.matches, exploit.win_rate.value), ([288, 72], 63.0 / 72.0));
    let winner = exploit.winner.unwrap();
    assert!(winner.moves[0].name == "feint" && winner.on_old.is_some() && winner.adapted.is_some());
    assert!(change.scenarios().iter().any(|it| it.name == "one_two"));
    assert_eq!(worth.worths()[0].verdict, WorthVerdict::Dominates);
}

#[test]
fn a_search_with_a_right_check_and_the_wrong_shape_is_refused() {
    let long = Json::from(vec![json!([{ "habit": { "habit": "spam", "with": "shot" } }, 1]); 5000]);
    for (file, path, wrong) in [
        (0, "/sums/search/trial/results", json!([u32::MAX, u32::MAX, u32::MAX])),
        (0, "/sums/search/trial/uses", json!([])),
        (0, "/sums/search/trial/scored", json!([])),
        (0, "/sums/search/tactic", long.clone()),
        (0, "/sums/on_old/results/0", json!(u32::MAX)),
        (0, "/sums/adapted", json!([])),
        (0, "/sums/adapted/0/0", json!(1)),
        (0, "/sums/differing/0", json!(u32::MAX)),
        (0, "/sums/scenarios/one_two/pairs/0", json!(9)),
        (0, "/parts/0", json!("2/2")),
        (1, "/sums/adaptations/0", Json::Null),
        (1, "/sums/adaptations/0", json!({ "own": long })),
        (1, "/sums/adaptations", json!(["not_needed"])),
        (1, "/parts/0", json!("1/2")),
    ] {
        let read = read_with_right_check(VERSION_2[file], path, wrong);
        assert_eq!(read.err(), Some(ShardError::Damaged), "{path}");
    }
    // The control, which also shows that names which mean nothing here do no harm.
    let strange = json!([[{ "habit": { "habit": "?", "with": "?" } }, u32::MAX]]);
    let read = read_with_right_check(VERSION_2[0], "/sums/search/tactic", strange).unwrap();
    assert!(read.finish().unwrap().exploit().unwrap().winner.is_some());
}
