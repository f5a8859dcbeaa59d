//! The searches that the tuner is compared with: at random, and by CMA-ES.
//!
//! Both try the tuner's own round values on common seeds, give a point up as soon as it is clearly
//! outside, and confirm one as the tuner does.

use std::cell::RefCell;
use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow};
use cmaes::{CMAESOptions, DVector};
use setpiece_lab::{
    LabelledPlaybook, MatchConditions, Point, Question, RangeStatus, Study, StudyExpectations,
    StudyResult, Tuning, Workers, edit_size,
};

/// A search that has played this many matches has failed.
pub const MOST_MATCHES: u64 = 20_000;
/// A point's matches at each look. One that is inside at the last is proposed.
const LOOKS: [u32; 5] = [20, 40, 80, 160, 320];
/// CMA-ES's first step, where each range is from 0 to 1, and the weight of an edit's size in its loss.
const STEP: f64 = 0.3;
const SIZE_WEIGHT: f64 = 0.1;

/// What a search came to.
pub struct Outcome {
    pub answer: Option<Point>,
    /// The matches before its last confirmation, and those of that.
    pub matches: [u64; 2],
}

/// Usual play at a point. With `confirming` it stops as soon as every range is sure.
pub fn play(
    tuning: &Tuning<'_>,
    point: &[usize],
    (matches, seed): (u32, u64),
    confirming: bool,
    workers: Workers<'_>,
) -> Result<StudyResult> {
    let playbook = (tuning.playbook_at)(point).context("a point does not compile")?;
    let tried = LabelledPlaybook::new(String::new(), playbook);
    let expectations = StudyExpectations { enough_matches: 0, ..tuning.expectations.clone() };
    let study = Study {
        question: Question::Change { new_seed: seed, expectations, scenario_trials: 0 },
        playbooks: vec![tried.clone(), tried],
        conditions: MatchConditions { matches, seed, ..tuning.conditions },
        edits: Vec::new(),
        searches: false,
        stops_early: confirming,
    };
    Ok(study.run(workers)?)
}

pub fn is_met(result: &StudyResult) -> bool {
    result.range_checks().iter().all(|it| !it.status.fails())
}

/// The matches that one search has played.
struct Race<'a> {
    tuning: &'a Tuning<'a>,
    workers: Workers<'a>,
    played: BTreeMap<Point, u32>,
    proposed: BTreeMap<Point, u32>,
}

impl<'a> Race<'a> {
    fn new(tuning: &'a Tuning<'a>, workers: Workers<'a>) -> Self {
        Self { tuning, workers, played: BTreeMap::new(), proposed: BTreeMap::new() }
    }

    fn matches(&self) -> u64 {
        self.played.values().chain(self.proposed.values()).copied().map(u64::from).sum()
    }

    fn look(&mut self, point: &Point, matches: u32) -> Result<StudyResult> {
        let played = self.played.entry(point.clone()).or_default();
        *played = matches.max(*played);
        play(self.tuning, point, (matches, self.tuning.conditions.seed), false, self.workers)
    }

    /// Plays a point until it is given up, or is confirmed or not.
    fn run(&mut self, point: &Point) -> Result<Option<Outcome>> {
        let mut is_inside = false;
        for matches in LOOKS {
            let result = self.look(point, matches)?;
            if result.range_checks().iter().any(|it| it.status == RangeStatus::Broken) {
                return Ok(None);
            }
            is_inside = is_met(&result);
        }
        if !is_inside || self.proposed.contains_key(point) {
            return Ok(None);
        }
        let (run, before) = (self.tuning.conditions, self.matches());
        let fresh = (run.matches, run.seed + 1000 * (1 + self.proposed.len() as u64));
        let result = play(self.tuning, point, fresh, true, self.workers)?;
        self.proposed.insert(point.clone(), result.matches());
        let matches = [before, result.matches().into()];
        Ok(is_met(&result).then(|| Outcome { answer: Some(point.clone()), matches }))
    }

    fn failed(&self) -> Outcome {
        Outcome { answer: None, matches: [self.matches(), 0] }
    }
}

pub fn random_search(tuning: &Tuning<'_>, workers: Workers<'_>) -> Result<Outcome> {
    let (mut race, mut dice) =
        (Race::new(tuning, workers), fastrand::Rng::with_seed(tuning.conditions.seed));
    while race.matches() < MOST_MATCHES {
        let point = tuning.axes.iter().map(|axis| dice.usize(..axis.values.len())).collect();
        if let Some(outcome) = race.run(&point)? {
            return Ok(outcome);
        }
    }
    Ok(race.failed())
}

/// Starts from today's values, and tries its mean after each generation.
pub fn cma_es(tuning: &Tuning<'_>, workers: Workers<'_>) -> Result<Outcome> {
    let last = |at: usize| (tuning.axes[at].values.len() - 1) as f64;
    let point = |shares: &DVector<f64>| -> Point {
        shares
            .iter()
            .enumerate()
            .map(|(at, it)| (it.clamp(0.0, 1.0) * last(at)).round() as usize)
            .collect()
    };
    let race = RefCell::new(Race::new(tuning, workers));
    let loss = |shares: &DVector<f64>| {
        let (point, beyond) =
            (point(shares), shares.iter().map(|it| (it - it.clamp(0.0, 1.0)).powi(2)));
        let Ok(result) = race.borrow_mut().look(&point, LOOKS[0]) else { return f64::NAN };
        // How far each figure is outside, in its own margins of error.
        let outside = result.range_checks().into_iter().filter_map(|check| {
            let (found, [min, max]) = (check.found?, check.range.ends());
            let inside = found.value.clamp(min.unwrap_or(f64::MIN), max.unwrap_or(f64::MAX));
            Some(((found.value - inside) / (found.high - found.low) * 2.0).powi(2))
        });
        outside.chain(beyond).sum::<f64>() + SIZE_WEIGHT * edit_size(&tuning.axes, &point)
    };
    let today = tuning.axes.iter().enumerate().map(|(at, axis)| axis.today as f64 / last(at));
    let options = CMAESOptions::new(today.collect::<Vec<_>>(), STEP).seed(tuning.conditions.seed);
    let mut search = options.build(loss).map_err(|error| anyhow!("{error:?}"))?;
    while race.borrow().matches() < MOST_MATCHES && search.next().is_none() {
        if let Some(outcome) = race.borrow_mut().run(&point(search.mean()))? {
            return Ok(outcome);
        }
    }
    Ok(race.borrow().failed())
}
