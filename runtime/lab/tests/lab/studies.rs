//! Whole studies on a small playbook: their shards, and the worth of a move.

use std::num::NonZero;

use setpiece_lab::{
    LabelledPlaybook, MatchConditions, MetricChange, Question, Shard, ShardError, Study,
    StudyExpectations, StudyResult, WorthSubject, WorthVerdict,
};
use setpiece_playbook::{Category, Draft, Kind, Micros, MoveDraft};

pub const TWO: NonZero<usize> = NonZero::new(2).unwrap();

pub fn playbook(change: impl Fn(&mut Draft)) -> LabelledPlaybook {
    let mut draft = Draft::one_of_each_kind();
    change(&mut draft);
    LabelledPlaybook::new("club".to_owned(), draft.build().unwrap().into())
}

pub fn study(question: Question, playbooks: Vec<LabelledPlaybook>, matches: u32) -> Study {
    let conditions = MatchConditions { matches, team_size: 2, ticks: 1200, seed: 7 };
    Study {
        question,
        playbooks,
        conditions,
        edits: Vec::new(),
        searches: false,
        stops_early: false,
    }
}

/// The new playbook has slower dribbles, and a move that sorts first and so shifts every id.
fn change() -> Study {
    let new = playbook(|draft| {
        draft.timing_mut(Category::Dribble).cooldown = Micros::from_seconds(4.0);
        draft.moves.push(MoveDraft::new("A", "light", Kind::Pass, Category::Signature));
    });
    study(
        Question::Change {
            new_seed: 7,
            expectations: StudyExpectations::default(),
            scenario_trials: 0,
        },
        vec![playbook(|_| {}), new],
        5,
    )
}

fn shard(study: Study, part: &str) -> Shard {
    let played = Shard::play(study, part.parse().unwrap(), TWO.into()).unwrap();
    Shard::from_bytes(played.to_json().as_bytes()).unwrap()
}

pub fn merged(shards: &[Shard]) -> Result<StudyResult, ShardError> {
    let mut all = shards[0].clone();
    shards[1..].iter().try_for_each(|shard| all.merge(shard))?;
    all.finish()
}

#[test]
fn shards_in_any_order_equal_the_whole_on_one_thread_even_if_some_are_empty() {
    let worth = Question::Worth(vec![
        WorthSubject::Move("pass".into()),
        WorthSubject::Category("dribble".into()),
    ]);
    for study in [change(), study(worth, vec![playbook(|_| {})], 4)] {
        let whole = study.clone().run(NonZero::<usize>::MIN.into()).unwrap();
        let shards = ["3/3", "1/3", "2/3"].map(|part| shard(study.clone(), part));
        assert_eq!(format!("{:?}", merged(&shards).unwrap()), format!("{whole:?}"));
    }
}

#[test]
fn a_sweep_sets_its_last_value_against_its_first_as_a_run_of_those_two_would() {
    let slow = |seconds| {
        playbook(move |it| {
            it.timing_mut(Category::Dribble).cooldown = Micros::from_seconds(seconds)
        })
    };
    let values = |changes: &[MetricChange]| -> Vec<_> {
        changes.iter().map(|it| [it.old.value, it.new.value, it.difference.value]).collect()
    };
    let (key, millionths, curves) = (String::new(), vec![0; 4], Vec::new());
    let playbooks = [0.4, 0.2, 1.0, 4.0].map(slow).into();
    let swept =
        study(Question::Sweep { key, millionths, curves }, playbooks, 4).run(TWO.into()).unwrap();
    let question = Question::Change {
        new_seed: 7,
        expectations: StudyExpectations::default(),
        scenario_trials: 0,
    };
    let direct = study(question, [0.2, 4.0].map(slow).into(), 4).run(TWO.into()).unwrap();
    let expected = values(&direct.comparisons()[0].changes);
    assert_eq!(values(&swept.last_against_first().unwrap().changes), expected);
    assert_ne!(values(&swept.comparisons()[2].changes), expected);
    assert!(swept.comparisons().len() == 3 && direct.last_against_first().is_none());
}

#[test]
fn moves_are_matched_by_name() {
    let comparison = change().run(TWO.into()).unwrap().comparisons().remove(0);
    let of = |name: &str| comparison.changes.iter().find(|it| it.metric.to_string() == name);
    let values = |name| of(name).map(|it| [it.old.value, it.new.value]).unwrap();
    assert!(values("uses.A")[0] == 0.0 && of("success.A").is_none());
    let ([knock, flick], all) =
        (["uses.knock", "uses.flick"].map(values), values("category_uses.dribble"));
    assert!(knock[1] < knock[0] && (0..2).all(|at| (knock[at] + flick[at] - all[at]).abs() < 1e-9));
}

#[test]
fn a_missing_repeated_or_foreign_shard_is_refused_by_its_cause() {
    let first = shard(change(), "1/3");
    let refusal = |edit: fn(&mut Study), part| {
        let mut study = change();
        edit(&mut study);
        merged(&[first.clone(), shard(study, part)]).unwrap_err().to_string()
    };
    assert_eq!(refusal(|it| it.playbooks[0].label.clear(), "3/3"), "shard 2/3 is missing");
    assert_eq!(refusal(|_| {}, "1/3"), "shard 1/3 is given twice");
    assert!(refusal(|_| {}, "2/4").contains("the number of shards"));
    assert!(refusal(|it| it.conditions.seed = 8, "2/3").contains("`--seed`"));
    assert!(refusal(|it| it.conditions.matches = 4, "2/3").contains("`--matches`"));
    assert!(refusal(|it| it.conditions.ticks = 60, "2/3").contains("`--minutes`"));
    assert!(refusal(|it| it.conditions.team_size = 1, "2/3").contains("`--team-size`"));
    assert!(refusal(|it| it.playbooks.reverse(), "2/3").contains("their playbooks"));
    assert!(refusal(|it| it.searches = true, "2/3").contains("searched for tactics"));
    let with_expectations = |it: &mut Study| {
        it.question = Question::Change {
            new_seed: 7,
            expectations: StudyExpectations { ticks: Some(1), ..StudyExpectations::default() },
            scenario_trials: 0,
        };
    };
    assert!(refusal(with_expectations, "2/3").contains("`expect.toml`"));
}

/// Shard 1/1 of [`change`], as the first release played and wrote it. Never write it again.
const VERSION_1: &str = include_str!("../fixtures/version-1.shard");

#[test]
fn a_version_1_shard_is_read_however_it_was_saved_and_a_damaged_one_is_not() {
    let value: serde_json::Value = serde_json::from_str(VERSION_1).unwrap();
    let windows = format!("\u{feff}{value:#}\n").replace('\n', "\r\n");
    let utf16: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [VERSION_1.as_bytes(), windows.as_bytes(), &utf16] {
        let result = Shard::from_bytes(bytes).unwrap().finish().unwrap();
        let changes = result.comparisons().remove(0).changes;
        let knock = changes.iter().find(|it| it.metric.to_string() == "uses.knock").unwrap();
        assert_eq!([knock.old.value, knock.new.value], [14.0, 5.2]);
    }
    let refusal = |text: &str| Shard::from_bytes(text.as_bytes()).unwrap_err();
    assert_eq!(refusal(&VERSION_1[..VERSION_1.len() / 2]), ShardError::NotAShard);
    assert_eq!(refusal("{\"version\": 1}"), ShardError::NotAShard);
    assert_eq!(
        refusal(&VERSION_1.replace("\"version\":1", "\"version\":3")),
        ShardError::Version(3, 2)
    );
    assert_eq!(refusal(&VERSION_1.replace("\"seed\":7", "\"seed\":8")), ShardError::Damaged);
}

/// Reads a shard's file with the value at `path` replaced, and its check made to fit.
pub fn read_with_right_check(
    text: &str,
    path: &str,
    value: serde_json::Value,
) -> Result<Shard, ShardError> {
    let mut file: serde_json::Value = serde_json::from_str(text).unwrap();
    *file["shard"].pointer_mut(path).unwrap() = value;
    file["check"] = blake3::hash(file["shard"].to_string().as_bytes()).to_string().into();
    Shard::from_bytes(file.to_string().as_bytes())
}

#[test]
fn a_shard_with_a_right_check_and_the_wrong_shape_is_refused() {
    let edits = [
        ("/study/books", "[]"),
        ("/study/conditions/ticks", "0"),
        ("/study/conditions/matches", "6"),
        ("/parts", "[]"),
        ("/sums/rows/0", "[]"),
        ("/sums/shots/0", "[]"),
        ("/engine", "\"another build\""),
    ];
    let read = edits.map(|(path, wrong)| {
        read_with_right_check(VERSION_1, path, serde_json::from_str(wrong).unwrap())
    });
    let [refused @ .., Ok(foreign)] = read else { panic!("a sound shard was refused") };
    assert!(refused.iter().all(|it| matches!(it, Err(ShardError::Damaged))));
    let error = merged(&[Shard::from_bytes(VERSION_1.as_bytes()).unwrap(), foreign]).unwrap_err();
    assert!(error.to_string().contains("the build of Setpiece"));
}

#[test]
fn a_team_loses_without_its_kicks_and_a_move_that_never_starts_is_worth_exactly_nothing() {
    let playbook = playbook(|draft| {
        let kicks = |each: &&mut MoveDraft| {
            !matches!(each.action.kind(), Kind::Dive | Kind::Catch | Kind::Throw)
        };
        draft.moves.iter_mut().filter(kicks).for_each(|each| each.category = Category::Signature);
    });
    // With one a side nobody keeps goal, so nobody dives.
    let subjects =
        vec![WorthSubject::Move("dive".into()), WorthSubject::Category("signature".into())];
    let mut study = study(Question::Worth(subjects), vec![playbook], 60);
    study.conditions.team_size = 1;
    let result = study.clone().run(TWO.into()).unwrap();
    let [kicks, dive] = &result.worths()[..] else { panic!("two subjects") };
    assert!(kicks.verdict == WorthVerdict::Essential && kicks.goal_difference < 0.0, "{kicks:?}");
    assert_eq!((dive.verdict, dive.change.value, dive.uses), (WorthVerdict::Unused, 0.0, 0.0));

    study.conditions.matches = 20;
    let short = study.run(TWO.into()).unwrap();
    assert!(matches!(short.worths()[1].verdict, WorthVerdict::Unclear { .. }));
}

#[test]
fn the_only_move_that_plays_the_ball_dominates() {
    let playbook = playbook(|draft| draft.moves.retain(|each| each.action.kind() == Kind::Shot));
    let mut study =
        study(Question::Worth(vec![WorthSubject::Move("shot".into())]), vec![playbook], 100);
    (study.conditions.team_size, study.conditions.ticks) = (1, 3600);
    assert_eq!(study.run(TWO.into()).unwrap().worths()[0].verdict, WorthVerdict::Dominates);
}
