//! Plays every scenario on two playbooks, adds the trials up, and compares the two.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use setpiece_playbook::limits::{MAX_MOVES, MAX_NAME_CHARS};
use setpiece_playbook::{MoveId, Playbook};

use super::catalog::{SCENARIOS, Scenario};
use super::repertoire::{MovesByUse, name_hash};
use super::trial::TrialSeries;
use crate::matches::{BatchError, thread_pool};
use crate::stats::{ALPHA, ConfidenceLevel, Estimate, PairedSums};
use crate::workers::Workers;

/// How often each scenario is played on each playbook, unless the user asks for another number.
pub const DEFAULT_SCENARIO_TRIALS: u32 = 1000;
/// The trials in one job. They share a `Game`, which is costly to make for a large playbook.
const TRIALS_PER_JOB: u32 = 20;

/// What the trials of every scenario added up to, by the scenario's name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ScenarioSums(BTreeMap<String, TrialSums>);

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct TrialSums {
    /// For each playbook, whether a trial had the outcome, out of whether it could be played.
    pairs: PairedSums,
    moves: BTreeSet<String>,
}

/// How one scenario went on the two playbooks.
#[derive(Clone, Debug, PartialEq)]
pub struct ScenarioResult {
    /// Its name, which later releases keep.
    pub name: String,
    /// What is counted, for people to read.
    pub outcome: String,
    /// The share of trials with that outcome on the old playbook, unless it lacks a move to try it with.
    pub old: Option<f64>,
    /// The same on the new playbook.
    pub new: Option<f64>,
    /// The new share less the old, with an interval that is corrected for the number of scenarios.
    pub difference: Option<Estimate>,
    /// Whether that interval leaves out zero.
    pub significant: bool,
    /// The moves that any player started, on either playbook, in order of name.
    pub moves: Vec<String>,
}

impl ScenarioSums {
    /// Plays each scenario `trials` times on the old playbook and on the new. With equal seeds, both
    /// get the same starts. The result is the same on any number of threads.
    pub fn play(
        playbooks: [&Arc<Playbook>; 2],
        seeds: [u64; 2],
        trials: u32,
        workers: Workers<'_>,
    ) -> Result<Self, BatchError> {
        let moves = playbooks.map(|playbook| MovesByUse::of(playbook));
        let sides =
            [0, 1].map(|at| Side { playbook: playbooks[at], moves: &moves[at], seed: seeds[at] });
        let jobs = trials.div_ceil(TRIALS_PER_JOB);
        let pool = thread_pool(workers.threads, jobs as usize * SCENARIOS.len())?;
        let sums = SCENARIOS.par_iter().with_max_len(1).map(|scenario| {
            let played = (0..jobs).into_par_iter().with_max_len(1).map(|job| {
                let first = job * TRIALS_PER_JOB;
                let numbers = first..first + TRIALS_PER_JOB.min(trials - first);
                TrialSums::play(scenario, &sides, numbers, workers)
            });
            let sums = played.try_reduce(TrialSums::default, |a, b| Ok(a.join(b)))?;
            Ok((scenario.name.to_owned(), sums))
        });
        pool.install(|| sums.collect::<Result<_, _>>()).map(Self)
    }

    /// Each scenario that was played and that this release knows.
    pub fn results(&self) -> Vec<ScenarioResult> {
        let known = SCENARIOS.iter().filter_map(|each| Some((each, self.0.get(each.name)?)));
        let alpha = ALPHA / known.clone().count() as f64;
        known.map(|(scenario, sums)| sums.result(scenario, alpha)).collect()
    }

    /// Whether sums that were read from a file could have come from [`Self::play`].
    pub(crate) fn is_consistent(&self) -> bool {
        let trials = self.0.values().next().map_or(0, |sums| sums.pairs.pairs());
        u32::try_from(trials).is_ok() && self.0.values().all(|sums| sums.is_consistent(trials))
    }
}

/// One of the two playbooks that are compared.
struct Side<'a> {
    playbook: &'a Arc<Playbook>,
    moves: &'a MovesByUse,
    seed: u64,
}

impl TrialSums {
    fn play(
        scenario: &Scenario,
        sides: &[Side<'_>; 2],
        numbers: Range<u32>,
        workers: Workers<'_>,
    ) -> Result<Self, BatchError> {
        let (mut sums, mut readings) = (Self::default(), [Vec::new(), Vec::new()]);
        for (side, readings) in sides.iter().zip(&mut readings) {
            // The name keeps a scenario's starts the same when others are added.
            let seed = side.seed ^ name_hash(scenario.name);
            let mut series = TrialSeries::new(side.playbook, side.moves, seed, numbers.start)?;
            let inputs = (scenario.name, side.playbook.hash().to_string(), seed, &numbers);
            let moves: Vec<String>;
            (*readings, moves) = workers.recall(inputs, || {
                let mut started = BTreeSet::<MoveId>::new();
                let readings = numbers.clone().map(|number| {
                    let outcome = scenario.situation.play(&mut series.trial(number, &mut started));
                    [outcome == Some(true), outcome.is_some()].map(u64::from)
                });
                let readings = readings.collect();
                (readings, started.iter().map(|&id| side.playbook[id].name.clone()).collect())
            })?;
            sums.moves.extend(moves);
        }
        let [old, new] = readings;
        old.into_iter().zip(new).for_each(|(old, new)| sums.pairs.record(old, new));
        Ok(sums)
    }

    fn join(mut self, other: Self) -> Self {
        self.pairs.add(&other.pairs);
        self.moves.extend(other.moves);
        self
    }

    fn result(&self, scenario: &Scenario, alpha: f64) -> ScenarioResult {
        let [old, new] = [0, 1].map(|side| {
            let [outcomes, trials] = self.pairs.total(side);
            (trials > 0).then(|| outcomes as f64 / trials as f64)
        });
        let pairs = self.pairs.pairs();
        let difference = (old.is_some() && new.is_some() && pairs >= 2).then(|| {
            let found = self.pairs.mean_difference(ConfidenceLevel::new(alpha, pairs));
            Estimate { low: found.low.max(-1.0), high: found.high.min(1.0), ..found }
        });
        ScenarioResult {
            name: scenario.name.to_owned(),
            outcome: scenario.outcome.to_owned(),
            old,
            new,
            difference,
            significant: difference.is_some_and(Estimate::excludes_zero),
            moves: self.moves.iter().cloned().collect(),
        }
    }

    fn is_consistent(&self, trials: u64) -> bool {
        let fits = |side| {
            let [outcomes, played] = self.pairs.total(side);
            outcomes <= played && (played == 0 || played == trials)
        };
        self.pairs.pairs() == trials
            && fits(0)
            && fits(1)
            && self.moves.len() <= 2 * MAX_MOVES
            && self.moves.iter().all(|name| name.chars().count() <= MAX_NAME_CHARS)
    }
}

#[cfg(test)]
mod tests {
    use std::num::NonZero;

    use serde_json::{Value, json};
    use setpiece_playbook::Draft;

    use super::*;

    #[test]
    fn damaged_sums_are_inconsistent_and_still_give_results() {
        let playbook = Arc::new(Draft::one_of_each_kind().build().unwrap());
        let sums =
            ScenarioSums::play([&playbook; 2], [1, 2], 3, NonZero::<usize>::MIN.into()).unwrap();
        assert!(sums.is_consistent());
        let edited = |at: usize, value: u64| {
            let mut stored: Value = serde_json::to_value(&sums).unwrap();
            stored["one_two"]["pairs"][at] = json!(value);
            serde_json::from_value::<ScenarioSums>(stored).unwrap()
        };
        assert_eq!(edited(0, 3), sums);
        // The number of pairs, then each side's outcomes and trials.
        for at in [0, 1, 3, 6, 10] {
            assert!(!edited(at, 4).is_consistent(), "{at}");
        }
        for (at, value) in (0..15).flat_map(|at| [0, 1, u64::MAX].map(|value| (at, value))) {
            assert_eq!(edited(at, value).results().len(), SCENARIOS.len());
        }
    }
}
