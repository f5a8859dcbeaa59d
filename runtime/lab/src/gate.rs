//! Holds a playbook's results to its `expect.toml`.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use setpiece_playbook::expect::{Expectations, Metric};

use crate::change::value;
use crate::stats::{ALPHA, Estimate, Level};
use crate::{Metrics, Outcome, Question};

/// [`Expectations`] as a study stores them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Gate {
    /// The ranges.
    pub limits: Vec<Limit>,
    /// The ticks of the match that counts are given for.
    pub ticks: Option<u32>,
    /// The only size of team that it is for.
    pub team_size: Option<u8>,
    /// With fewer matches, only a whole interval outside a range breaks it.
    pub enough_matches: u32,
    /// What the old playbook's ranges asked that these do not, for the reader.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub loosened: Vec<String>,
}

/// The range of one metric.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limit {
    /// The metric's name.
    pub metric: String,
    /// The least and the most, in millionths, so that they are stored exactly.
    millionths: [Option<u64>; 2],
    /// The line of `expect.toml` that asks for it.
    pub line: usize,
    /// Whether that line asks the same of every move.
    pub of_every_move: bool,
}

impl Limit {
    /// The least and the most that the metric may be.
    pub fn ends(&self) -> [Option<f64>; 2] {
        self.millionths.map(|end| Some(end? as f64 / 1e6))
    }
}

impl Gate {
    /// Whether matches between teams of this size are held to it.
    pub fn is_for(&self, team_size: u8) -> bool {
        self.team_size.is_none_or(|size| size == team_size)
    }
}

impl From<&Expectations> for Gate {
    fn from(stated: &Expectations) -> Self {
        let limits = stated.ranges.iter().map(|range| Limit {
            metric: range.metric.to_string(),
            millionths: [range.min, range.max].map(|end| Some((end? * 1e6).round() as u64)),
            line: range.line,
            of_every_move: range.of_every_move,
        });
        Self {
            limits: limits.collect(),
            ticks: stated.length.map(|length| length.0),
            team_size: stated.team_size,
            enough_matches: stated.enough_matches,
            loosened: Vec::new(),
        }
    }
}

/// How a result stands to its range, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// It is a share of nothing, such as the success of a move that was never used.
    Unmeasured,
    /// Its whole interval is inside.
    Met,
    /// It is inside, but its interval is not.
    NarrowlyMet,
    /// It is outside, but its interval is not, and the run is too short to count.
    Excused,
    /// It is outside, but its interval is not.
    NarrowlyBroken,
    /// Its whole interval is outside.
    Broken,
    /// It must reach a least value, and a run that is long enough had nothing to measure.
    Missing,
}

impl Standing {
    /// Whether it fails the run.
    pub fn fails(self) -> bool {
        self >= Self::NarrowlyBroken
    }

    fn of(found: Estimate, [min, max]: [Option<f64>; 2], is_enough: bool) -> Self {
        let range = min.unwrap_or(f64::MIN)..=max.unwrap_or(f64::MAX);
        match range.contains(&found.value) {
            true if range.contains(&found.low) && range.contains(&found.high) => Self::Met,
            true => Self::NarrowlyMet,
            false if found.high < *range.start() || found.low > *range.end() => Self::Broken,
            false if is_enough => Self::NarrowlyBroken,
            false => Self::Excused,
        }
    }
}

/// One range, and what was found.
#[derive(Clone, Debug)]
pub struct Check<'a> {
    /// What was asked.
    pub limit: &'a Limit,
    /// Of what.
    pub metric: Metric,
    /// Its value and 95% interval. A count is for the gate's length of match.
    pub found: Option<Estimate>,
    /// The verdict.
    pub standing: Standing,
}

impl Outcome {
    /// The new playbook against each of its ranges. There are none if they are for another size of team.
    pub fn checks(&self) -> Vec<Check<'_>> {
        let (Question::Change { gate, .. }, run) = (&self.study.question, self.study.conditions)
        else {
            return Vec::new();
        };
        if !gate.is_for(run.team_size) {
            return Vec::new();
        }
        let metrics = Metrics::of(&self.study.books);
        let sums = metrics.all().iter().zip(&self.sums.rows[0]);
        let by_name: HashMap<_, _> = sums.map(|it| (it.0.to_string(), it)).collect();
        let scale = f64::from(gate.ticks.unwrap_or(run.ticks)) / f64::from(run.ticks);
        let is_enough = run.matches >= gate.enough_matches;
        let level = Level::new(ALPHA, run.matches.into());
        // So that a short run is not failed by the unluckiest of a hundred ranges.
        let strict = Level::new(ALPHA / gate.limits.len().max(1) as f64, run.matches.into());
        let checks = gate.limits.iter().filter_map(|limit| {
            let &(metric, sums) = by_name.get(&limit.metric)?;
            let scale = if metric.is_share() { 1.0 } else { scale };
            let found = value(sums, metric, 1, if is_enough { level } else { strict });
            let found = found.map(|found| found.times(scale));
            let is_owed = is_enough && !limit.of_every_move && limit.millionths[0] > Some(0);
            let standing = match found {
                Some(found) => Standing::of(found, limit.ends(), is_enough),
                None if is_owed => Standing::Missing,
                None => Standing::Unmeasured,
            };
            Some(Check { limit, metric: metric.clone(), found, standing })
        });
        checks.collect()
    }
}

#[cfg(test)]
mod tests {
    use super::Standing::*;
    use super::*;

    #[test]
    fn a_result_outside_fails_unless_the_run_is_short_and_chance_explains_it() {
        let of = |value: f64, is_enough| {
            let found = Estimate { value, low: value - 0.5, high: value + 0.5 };
            Standing::of(found, [Some(2.0), Some(4.0)], is_enough)
        };
        let values = [1.0, 1.9, 2.0, 3.0, 4.0, 4.1, 5.0];
        let [near, far] = [NarrowlyBroken, Broken];
        assert_eq!(
            values.map(|it| of(it, true)),
            [far, near, NarrowlyMet, Met, NarrowlyMet, near, far]
        );
        assert_eq!(
            values.map(|it| of(it, false).fails()),
            [true, false, false, false, false, false, true]
        );
    }
}
