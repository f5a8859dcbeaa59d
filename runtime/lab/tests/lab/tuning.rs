//! The tuner on a small playbook: with ranges, with an exploit, with neither to be had, and in shards.

use std::num::NonZero;

use serde_json::json;
use setpiece_lab::{
    Axis, AxisValue, MatchConditions, Measure, ShardError, StudyExpectations, SurveyShard, Tuning,
    TuningResult, Workers,
};
use setpiece_playbook::{Draft, Kind};

use crate::searches::dash;
use crate::stopping::{MemoryStore, expecting};
use crate::studies::{TWO, playbook};

/// A key, its values, which of them is today's, and how it is set.
type Knob = (&'static str, &'static [f64], usize, fn(&mut Draft, f32));

const PACE: Knob = ("pace", &[4.0, 6.0, 8.0, 11.0, 14.0, 18.0, 22.0, 26.0], 0, |draft, pace| {
    (draft.rules.body.run_speed, draft.rules.body.sprint_speed) = (pace, pace * 1.3);
});
/// Bots never meet it.
const IDLE: Knob =
    ("idle", &[2.0, 4.0, 8.0, 16.0], 2, |draft, it| draft.rules.referee.desk_wait = it);
const FEINT: Knob = ("feint", &[0.5, 0.7, 1.0, 1.4, 2.0], 4, |draft, mobility| {
    dash(draft);
    let feint = draft.moves.iter_mut().find(|it| it.action.kind() == Kind::Feint).unwrap();
    (feint.form.mobility, feint.form.lunge) = (mobility, 45.0 * (mobility - 1.0).max(0.0));
});

fn tuning(knobs: &'static [Knob], expectations: StudyExpectations) -> Tuning<'static> {
    let at = |point: &[usize]| {
        playbook(|draft| knobs.iter().zip(point).for_each(|(it, &at)| it.3(draft, it.1[at] as f32)))
    };
    let axes = knobs.iter().map(|&(key, numbers, today, _)| {
        let value = |&number: &f64| AxisValue { number, text: String::new(), place: number.ln() };
        Axis {
            key: key.to_owned(),
            values: numbers.iter().map(value).collect(),
            today,
            ends: [0, numbers.len() - 1],
        }
    });
    Tuning {
        today: at(&Vec::from_iter(knobs.iter().map(|it| it.2))),
        axes: axes.collect(),
        playbook_at: Box::new(move |point| Some(at(point).playbook)),
        chooses: false,
        expectations,
        conditions: MatchConditions { matches: 200, team_size: 2, ticks: 1200, seed: 7 },
        survey_matches: None,
        searches: false,
    }
}

fn run(tuning: &Tuning<'_>) -> TuningResult {
    tuning.run(None, Workers { store: Some(&MemoryStore::default()), ..TWO.into() }).unwrap()
}

fn edits(result: &TuningResult) -> Vec<(&str, f64)> {
    result.edits().map(|(axis, new)| (axis.key.as_str(), new.number)).collect()
}

/// There are about 0.45 shots a match at a pace of 11, 0.7 at 14 and 1.05 at 18.
const AT_LEAST: f64 = 0.5;

#[test]
fn it_moves_only_the_value_that_matters_and_no_further_than_it_must() {
    let wanted = tuning(&[IDLE, PACE], expecting(&[("shots", [Some(AT_LEAST), None])]));
    let result = run(&wanted);
    let [("pace", pace)] = edits(&result)[..] else { panic!("{:?}", edits(&result)) };
    assert!(result.passed && result.confirmation.study().conditions.seed != wanted.conditions.seed);
    assert!(result.confirmation.range_checks()[0].found.unwrap().value >= AT_LEAST);
    let [gain] = &result.contributions[..] else { panic!("{:?}", result.contributions) };
    assert!(gain.without < AT_LEAST && gain.difference.low > 0.0);
    assert!([14.0, 18.0].contains(&pace), "{pace}");
}

#[test]
fn what_is_met_already_is_left_alone() {
    let result = run(&tuning(&[PACE], expecting(&[("goals", [None, Some(50.0)])])));
    assert!(result.passed && edits(&result).is_empty() && result.search_matches == 40);
}

#[test]
fn a_point_that_does_not_compile_is_never_the_answer() {
    let mut wanted = tuning(&[PACE], expecting(&[("shots", [Some(AT_LEAST), None])]));
    let (answer, compiles) = (run(&wanted).point, tuning(&[PACE], expecting(&[])).playbook_at);
    let refused = answer.clone();
    wanted.playbook_at = Box::new(move |point| compiles(point).filter(|_| point != refused));
    let result = run(&wanted);
    assert!(result.passed && result.point[0] > answer[0]);
}

#[test]
fn a_range_that_is_out_of_reach_is_named_and_one_that_is_met_is_not() {
    let ranges = [("passes", [None, Some(1000.0)]), ("shots", [Some(500.0), None])];
    let result = run(&tuning(&[IDLE, PACE], expecting(&ranges)));
    let [blamed] = &result.conflict[..] else { panic!("{:?}", result.conflict) };
    assert!(!result.passed && blamed.ends == [Some(500.0), None]);
    assert!(matches!(edits(&result)[..], [("pace", _)]), "{:?}", edits(&result));
}

#[test]
fn a_tactic_that_wins_too_often_is_tuned_away() {
    let limit =
        json!({"limits": [], "enough_matches": 0, "exploit": {"millionths": 620_000, "line": 1}});
    let mut wanted = tuning(&[FEINT], serde_json::from_value(limit).unwrap());
    wanted.conditions = MatchConditions { matches: 100, team_size: 1, ticks: 7200, seed: 7 };
    wanted.searches = true;
    let result = run(&wanted);
    let [("feint", mobility)] = edits(&result)[..] else { panic!("{:?}", edits(&result)) };
    assert!(result.passed && mobility < 2.0 && !result.confirmation.exploit().unwrap().fails());
    let gain = &result.contributions[0];
    assert!(matches!(gain.requirement.measure, Measure::WinRate(_)) && gain.difference.high < 0.0);
}

#[test]
fn threads_and_shards_change_nothing_and_other_shards_are_refused() {
    let ranges = || expecting(&[("shots", [Some(AT_LEAST), None])]);
    let wanted = Tuning { survey_matches: Some(100), ..tuning(&[IDLE, PACE], ranges()) };
    let shard = |of: &Tuning<'_>, part: &str| {
        let text = of.shard(part.parse().unwrap(), TWO.into()).unwrap().to_json();
        SurveyShard::from_bytes(text.as_bytes()).unwrap()
    };
    let shards = ["3/3", "1/3", "2/3"].map(|part| shard(&wanted, part));
    let merged = wanted.run(Some(wanted.merge(&shards).unwrap()), NonZero::<usize>::MIN.into());
    assert_eq!(format!("{:?}", merged.unwrap()), format!("{:?}", run(&wanted)));

    let refusal = |shards: &[SurveyShard]| wanted.merge(shards).unwrap_err();
    assert_eq!(refusal(&shards[..2]), ShardError::Missing("shard 2/3 is".to_owned()));
    assert!(matches!(refusal(&[shards[0].clone(), shards[0].clone()]), ShardError::Repeated(_)));
    assert!(matches!(
        refusal(&[shard(&tuning(&[PACE], ranges()), "1/1")]),
        ShardError::OtherRun(_)
    ));
}

/// The fixture is as version 1 was first written. Never write it again.
#[test]
fn a_version_1_shard_is_read_whole() {
    let frozen = include_str!("../fixtures/tune-version-1.shard");
    assert_eq!(SurveyShard::from_bytes(frozen.as_bytes()).unwrap().to_json(), frozen);
}
