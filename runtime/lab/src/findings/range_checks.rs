//! Checks a playbook's results against the ranges in its `expect.toml`.

use std::collections::HashMap;

use setpiece_playbook::expect::Metric;

use crate::stats::{ALPHA, Estimate};
use crate::study::{ExpectedRange, Question, StudyResult};

/// Whether a result is inside its range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RangeStatus {
    /// It is a share of zero tries, such as the success of a move that was never used.
    Unmeasured,
    /// Its whole interval is inside.
    Met,
    /// It is inside, but its interval is not.
    NarrowlyMet,
    /// It is outside, but its interval is not, and the run is too short to count.
    Inconclusive,
    /// It is outside, but its interval is not.
    NarrowlyBroken,
    /// Its whole interval is outside.
    Broken,
    /// It must reach a least value, and a run that is long enough had nothing to measure.
    Missing,
}

impl RangeStatus {
    /// Whether it fails the run.
    pub fn fails(self) -> bool {
        match self {
            Self::Unmeasured | Self::Met | Self::NarrowlyMet | Self::Inconclusive => false,
            Self::NarrowlyBroken | Self::Broken | Self::Missing => true,
        }
    }

    /// Whether the whole interval is on one side.
    pub fn is_sure(self) -> bool {
        match self {
            Self::Met | Self::Broken => true,
            Self::Unmeasured
            | Self::NarrowlyMet
            | Self::Inconclusive
            | Self::NarrowlyBroken
            | Self::Missing => false,
        }
    }

    pub(super) fn of(found: Estimate, [min, max]: [Option<f64>; 2], is_enough: bool) -> Self {
        let range = min.unwrap_or(f64::MIN)..=max.unwrap_or(f64::MAX);
        match range.contains(&found.value) {
            true if range.contains(&found.low) && range.contains(&found.high) => Self::Met,
            true => Self::NarrowlyMet,
            false if found.high < *range.start() || found.low > *range.end() => Self::Broken,
            false if is_enough => Self::NarrowlyBroken,
            false => Self::Inconclusive,
        }
    }
}

/// One range, and what was found.
#[derive(Clone, Debug)]
pub struct RangeCheck<'a> {
    /// What was asked.
    pub range: &'a ExpectedRange,
    /// Of what.
    pub metric: Metric,
    /// Its value and 95% interval. A count is for the length of match that `expect.toml` names.
    pub found: Option<Estimate>,
    /// Whether the range was met.
    pub status: RangeStatus,
}

impl StudyResult {
    /// The new playbook against each of its ranges. There are none if they are for another size of team.
    pub fn range_checks(&self) -> Vec<RangeCheck<'_>> {
        let (Question::Change { expectations, .. }, run) =
            (&self.study.question, self.study.conditions)
        else {
            return Vec::new();
        };
        if !expectations.is_for(run.team_size) {
            return Vec::new();
        }
        let metrics = self.study.metrics();
        let sums = metrics.all().iter().zip(&self.sums.usual.rows[0]);
        let by_name: HashMap<_, _> = sums.map(|it| (it.0.to_string(), it)).collect();
        let is_enough = !self.is_early() && run.matches >= expectations.enough_matches;
        // Widened for the number of ranges, so that chance alone does not fail a short run on one.
        let alpha = if is_enough { ALPHA } else { ALPHA / expectations.ranges.len().max(1) as f64 };
        let level = self.sampling().level(alpha, self.matches().into());
        let range_checks = expectations.ranges.iter().filter_map(|range| {
            let &(metric, sums) = by_name.get(&range.metric)?;
            let scale = expectations.scale(metric, run.ticks);
            let found = sums.value(1, metric.is_share(), level);
            let found = found.map(|found| found.times(scale));
            let needs_a_value = is_enough && range.needs_a_value();
            let status = match found {
                Some(found) => RangeStatus::of(found, range.ends(), is_enough),
                None if needs_a_value => RangeStatus::Missing,
                None => RangeStatus::Unmeasured,
            };
            Some(RangeCheck { range, metric: metric.clone(), found, status })
        });
        range_checks.collect()
    }
}

#[cfg(test)]
mod tests {
    use super::RangeStatus::*;
    use super::*;

    #[test]
    fn a_result_outside_fails_unless_the_run_is_short_and_chance_explains_it() {
        let of = |value: f64, is_enough| {
            let found = Estimate { value, low: value - 0.5, high: value + 0.5 };
            RangeStatus::of(found, [Some(2.0), Some(4.0)], is_enough)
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
