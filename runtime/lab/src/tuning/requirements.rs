//! What a tuned playbook must meet, and the playing of matches that measure it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;
use setpiece_playbook::Playbook;
use setpiece_playbook::expect::Metric;

use super::Tuning;
use crate::matches::{BatchError, MatchStats, Sides, thread_pool};
use crate::metrics::MetricList;
use crate::search::{Contest, Tactic, TacticTrial};
use crate::stats::{PairedSums, Sample};
use crate::study::tactic_style;
use crate::workers::Workers;

/// What is held to a range.
#[derive(Clone, Debug, PartialEq)]
pub enum Measure {
    /// A metric of usual play.
    Metric(Metric),
    /// The win rate of a tactic that a search found against usual play.
    WinRate(Tactic),
}

/// A measure and its range.
#[derive(Clone, Debug, PartialEq)]
pub struct Requirement {
    /// What is measured.
    pub measure: Measure,
    /// The least and the most. A count's are for the length of match that `expect.toml` names.
    pub ends: [Option<f64>; 2],
    /// What a count in the matches that are played is multiplied by, for that length.
    pub(super) scale: f64,
    /// Whether a share with nothing to measure breaks it.
    needs_a_value: bool,
}

impl Requirement {
    pub(super) fn win_rate(tactic: Tactic, max: f64) -> Self {
        Self {
            measure: Measure::WinRate(tactic),
            ends: [None, Some(max)],
            scale: 1.0,
            needs_a_value: false,
        }
    }

    /// Whether its measure runs from 0 to 1.
    pub fn is_share(&self) -> bool {
        match &self.measure {
            Measure::Metric(metric) => metric.is_share(),
            Measure::WinRate(_) => true,
        }
    }

    /// Whether a value is in its range.
    pub fn holds(&self, value: f64) -> bool {
        let [min, max] = self.ends;
        min.is_none_or(|min| value >= min) && max.is_none_or(|max| value <= max)
    }

    /// The ends that some result could be outside, for the matches as they are played.
    pub(super) fn played_ends(&self) -> [Option<f64>; 2] {
        let [min, max] = self.ends.map(|end| Some(end? / self.scale));
        [min.filter(|&min| min > 0.0), max.filter(|&max| max < 1.0 || !self.is_share())]
    }

    /// What one side of its sums says, if anything.
    pub(super) fn sample(&self, sums: &PairedSums, side: usize) -> Option<Sample> {
        let sample = sums.sample(side, self.is_share());
        let nothing = Sample { tries: sample.matches, ..sample };
        let found =
            if sample.tries > 0.0 { sample } else { self.needs_a_value.then_some(nothing)? };
        (found.matches > 0.0).then_some(found)
    }

    /// About how many standard errors a sample is outside. It is negative inside.
    pub(super) fn breach(&self, sample: Sample) -> f64 {
        let (value, [min, max]) = (sample.part / sample.tries, self.played_ends());
        let outside = [min.map(|min| min - value), max.map(|max| value - max)];
        let error = (sample.scatter + 1.0).sqrt() / sample.tries;
        outside.into_iter().flatten().fold(f64::NEG_INFINITY, f64::max) / error
    }
}

/// The ranges, and then each tactic that has been found to win too often.
pub(super) struct Requirements {
    pub all: Vec<Requirement>,
    metrics: MetricList,
    /// Where each range's metric is among those.
    pub columns: Vec<usize>,
}

impl Requirements {
    pub fn of(tuning: &Tuning<'_>) -> Self {
        let metrics = MetricList::of([tuning.today.playbook.as_ref()]);
        let by_name: HashMap<_, _> =
            metrics.all().iter().enumerate().map(|(at, it)| (it.to_string(), at)).collect();
        let (expected, ticks) = (&tuning.expectations, tuning.conditions.ticks);
        let ranges = expected.ranges.iter().filter_map(|range| {
            let &column = by_name.get(&range.metric)?;
            let metric = metrics.all()[column].clone();
            let requirement = Requirement {
                ends: range.ends(),
                scale: expected.scale(&metric, ticks),
                needs_a_value: range.needs_a_value(),
                measure: Measure::Metric(metric),
            };
            Some((requirement, column))
        });
        let (all, columns) = ranges.unzip();
        Self { all, metrics, columns }
    }

    /// The sums of each range, from usual play on these numbers of one seed's matches.
    pub fn play_usual(
        &self,
        tuning: &Tuning<'_>,
        (playbook, seed): (&Arc<Playbook>, u64),
        numbers: Vec<u32>,
        workers: Workers<'_>,
    ) -> Result<Vec<PairedSums>, BatchError> {
        let batch = tuning.conditions.batch(playbook, seed);
        let sides = Sides::usual(&batch.game(0)?);
        let sums = Mutex::new(vec![PairedSums::default(); self.columns.len()]);
        thread_pool(workers.threads, numbers.len())?.install(|| {
            numbers.into_par_iter().with_max_len(1).try_for_each(|number| {
                let stats = MatchStats::of(&batch.game(number)?, &sides, workers)?;
                let readings = self.metrics.read(0, playbook, &stats);
                let mut sums = sums.lock().unwrap_or_else(PoisonError::into_inner);
                sums.iter_mut()
                    .zip(&self.columns)
                    .for_each(|(sum, &at)| sum.record(readings[at], [0; 2]));
                Ok::<_, BatchError>(())
            })
        })?;
        Ok(sums.into_inner().unwrap_or_else(PoisonError::into_inner))
    }

    /// Brings the `sums` of every requirement up to one seed's first `matches`. Gives the matches that
    /// that took.
    pub fn top_up(
        &self,
        tuning: &Tuning<'_>,
        (playbook, seed): (&Arc<Playbook>, u64),
        matches: u32,
        sums: &mut Vec<PairedSums>,
        workers: Workers<'_>,
    ) -> Result<u64, BatchError> {
        sums.resize(self.all.len(), PairedSums::default());
        let (missing, mut played) = (|sums: &PairedSums| sums.pairs() as u32..matches, 0);
        if let Some(numbers) =
            self.columns.first().map(|_| missing(&sums[0])).filter(|it| !it.is_empty())
        {
            played += numbers.len() as u64;
            let more = self.play_usual(tuning, (playbook, seed), numbers.collect(), workers)?;
            sums.iter_mut().zip(&more).for_each(|(sum, more)| sum.add(more));
        }
        for (requirement, sums) in self.all.iter().zip(sums) {
            if let (Measure::WinRate(tactic), numbers) = (&requirement.measure, missing(sums))
                && !numbers.is_empty()
            {
                played += numbers.len() as u64;
                let contest = Contest::new(tuning.conditions.batch(playbook, seed))?;
                let style = tactic_style(tactic, playbook);
                sums.add(&TacticTrial::play(&contest, &style, numbers, workers)?.points());
            }
        }
        Ok(played)
    }
}
