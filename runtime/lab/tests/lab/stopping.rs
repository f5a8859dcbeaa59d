//! A change whose usual play stops once its verdict is sure, and results that are kept between runs.

use std::collections::HashMap;
use std::num::NonZero;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use serde_json::json;
use setpiece_lab::{
    BatchError, Progress, Question, RangeStatus, ResultKey, ResultStore, Shard, Study,
    StudyExpectations, StudyResult, Workers, WorthSubject,
};
use setpiece_playbook::Draft;

use crate::studies::{TWO, merged, playbook, study};

#[derive(Default)]
pub struct MemoryStore(Mutex<HashMap<ResultKey, Vec<u8>>>);

impl ResultStore for MemoryStore {
    fn get(&self, key: &ResultKey) -> Option<Vec<u8>> {
        self.0.lock().unwrap().get(key).cloned()
    }

    fn put(&self, key: &ResultKey, result: &[u8]) {
        self.0.lock().unwrap().insert(*key, result.to_vec());
    }
}

/// Ranges by metric, in any run's own length of match.
pub fn expecting(ranges: &[(&str, [Option<f64>; 2])]) -> StudyExpectations {
    let limits = ranges.iter().map(|(metric, ends)| {
        let ends = ends.map(|end| end.map(|it| (it * 1e6) as u64));
        json!({"metric": metric, "millionths": ends, "line": 1, "of_every_move": false})
    });
    serde_json::from_value(json!({"limits": limits.collect::<Vec<_>>(), "enough_matches": 0}))
        .unwrap()
}

fn crawl(draft: &mut Draft) {
    (draft.rules.body.run_speed, draft.rules.body.sprint_speed) = (4.0, 5.0);
}

fn change(edit: fn(&mut Draft), new_seed: u64, passes: [Option<f64>; 2]) -> Study {
    let expectations = expecting(&[("passes", passes)]);
    let question = Question::Change { new_seed, expectations, scenario_trials: 2 };
    Study { stops_early: true, ..study(question, vec![playbook(|_| {}), playbook(edit)], 260) }
}

/// The result, and the matches that were played for it.
fn run(study: &Study, store: &MemoryStore) -> (StudyResult, u64) {
    let counts = [0, 0].map(AtomicU64::new);
    let progress = |step: Progress<'_>| match step {
        Progress::Played => _ = counts[0].fetch_add(1, Ordering::Relaxed),
        Progress::Recalled => _ = counts[1].fetch_add(1, Ordering::Relaxed),
        Progress::Skipped(matches) => _ = counts[1].fetch_add(matches, Ordering::Relaxed),
        Progress::Scenarios(_) => assert_eq!(counts[0].load(Ordering::Relaxed), 0),
        Progress::SoFar(_) | Progress::Stage(..) => {}
    };
    let result =
        study.clone().run(Workers { store: Some(store), progress: &progress, ..TWO.into() });
    let [played, rest] = counts.map(AtomicU64::into_inner);
    assert_eq!(played + rest, study.size("1/1".parse().unwrap()));
    (result.unwrap(), played)
}

#[test]
fn a_run_that_is_told_to_stop_plays_no_more_and_keeps_what_it_played() {
    let (store, played) = (MemoryStore::default(), AtomicU64::new(0));
    let study = change(crawl, 0, [Some(0.001), None]);
    let progress = |step: Progress<'_>| {
        played.fetch_add(matches!(step, Progress::Played).into(), Ordering::Relaxed);
    };
    let is_stopped = || played.load(Ordering::Relaxed) >= 10;
    let workers = Workers { store: Some(&store), progress: &progress, ..TWO.into() };
    let outcome = study.clone().run(Workers { is_stopped: &is_stopped, ..workers });
    assert!(matches!(outcome, Err(BatchError::Stopped)));
    let before_the_stop = played.into_inner();
    // The other thread may have been in a match.
    assert!((10..=11).contains(&before_the_stop));
    assert_eq!(run(&study, &store).1 + before_the_stop, run(&study, &MemoryStore::default()).1);
}

#[test]
fn it_stops_only_when_every_range_is_sure_and_play_has_surely_changed() {
    let store = MemoryStore::default();
    let ended = |study: Study| {
        let result = run(&study, &store).0;
        (result.matches(), result.range_checks()[0].status)
    };
    let (wide, unreachable) = ([None, Some(1000.0)], [Some(1000.0), None]);
    assert_eq!(ended(change(crawl, 7, wide)), (100, RangeStatus::Met));
    assert_eq!(ended(change(crawl, 7, unreachable)), (100, RangeStatus::Broken));
    assert_eq!(ended(change(|_| {}, 8, wide)), (260, RangeStatus::Met));

    let fixed = run(&Study { stops_early: false, ..change(crawl, 7, wide) }, &store).0;
    let passes = fixed.range_checks()[0].found.unwrap().value;
    assert!(fixed.matches() == 260 && !fixed.is_early());
    assert_eq!(
        ended(change(crawl, 7, [None, Some(passes + 1e-3)])),
        (260, RangeStatus::NarrowlyMet)
    );
}

#[test]
fn merged_shards_stop_where_the_whole_does() {
    for study in [change(crawl, 7, [None, Some(1000.0)]), change(|_| {}, 8, [None, Some(1000.0)])] {
        let whole = study.clone().run(NonZero::<usize>::MIN.into()).unwrap();
        let shards = ["3/3", "1/3", "2/3"].map(|part| {
            let played = Shard::play(study.clone(), part.parse().unwrap(), TWO.into());
            Shard::from_bytes(played.unwrap().to_json().as_bytes()).unwrap()
        });
        assert_eq!(format!("{:?}", merged(&shards).unwrap()), format!("{whole:?}"));
    }
}

#[test]
fn no_match_is_played_twice_and_a_stored_result_serves_no_other() {
    let store = MemoryStore::default();
    let mut first = Study { searches: true, ..change(crawl, 7, [None, None]) };
    first.conditions.matches = 10;
    let edited = |edit: &dyn Fn(&mut Study)| {
        let mut study = first.clone();
        edit(&mut study);
        study
    };
    let worth = Question::Worth(vec![WorthSubject::Move("pass".to_owned())]);
    let runs = [
        (first.clone(), 50),
        (first.clone(), 0),
        (edited(&|it| it.playbooks[1] = playbook(|it| it.rules.ball.gravity *= 0.5)), 40),
        (edited(&|it| (it.conditions.matches, it.searches) = (12, false)), 4),
        (edited(&|it| (it.conditions.seed, it.searches) = (9, false)), 10),
        (edited(&|it| (it.conditions.ticks, it.searches) = (600, false)), 20),
        (edited(&|it| (it.conditions.team_size, it.searches) = (3, false)), 20),
        (study(worth, vec![playbook(|_| {})], 10), 10),
    ];
    for (at, (study, new_matches)) in runs.into_iter().enumerate() {
        let ((kept, played), cold) = (run(&study, &store), study.run(TWO.into()).unwrap());
        assert_eq!((format!("{kept:?}"), played), (format!("{cold:?}"), new_matches), "{at}");
    }
}
