//! What differs between two playbooks' matches, and how sure that is.

use setpiece_playbook::expect::Metric;

use crate::metrics::{is_compared, is_of_whole_match, metric_value};
use crate::stats::{ALPHA, ConfidenceLevel, Estimate, PairedSums};
use crate::study::StudyResult;

/// What the matches say about a metric.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evidence {
    /// It moved.
    Clear,
    /// It may have moved. Chance alone gives up to one such result in a report.
    Possible {
        /// The matches that would be likely to show it, if it is as large as it looks.
        matches: u64,
    },
    /// Chance explains what was seen.
    None,
}

/// One metric on two playbooks.
#[derive(Clone, Debug)]
pub struct MetricChange {
    /// What was measured.
    pub metric: Metric,
    /// Its value on the first playbook, with a 95% interval of its own.
    pub old: Estimate,
    /// And on the second.
    pub new: Estimate,
    /// The second less the first. There is a 95% chance that all of a report's intervals hold.
    pub difference: Estimate,
    /// Whether it moved.
    pub evidence: Evidence,
    level: ConfidenceLevel,
}

impl MetricChange {
    /// Whether it moved.
    pub fn is_clear(&self) -> bool {
        self.evidence == Evidence::Clear
    }

    /// The difference in margins of error, so that one or more is clear.
    pub fn strength(&self) -> f64 {
        let margin = self.difference.margin();
        if margin > 0.0 { self.difference.value.abs() / margin } else { 0.0 }
    }

    /// The smallest change that this run was likely to find.
    pub fn detectable(&self) -> f64 {
        self.level.detectable(self.difference.margin())
    }

    /// The matches that would be likely to find a change of this size.
    pub fn matches_to_find(&self, size: f64) -> u64 {
        self.level.pairs_to_find(size, self.difference.margin())
    }
}

/// One playbook against another of its study.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// Each metric that has a value on both. A share that is out of zero tries has none.
    pub changes: Vec<MetricChange>,
    /// How many metrics the intervals are corrected for.
    pub tested: usize,
    /// Whether they are one playbook on the same seeds, so that every difference is exactly zero.
    pub identical: bool,
}

fn difference(sums: &PairedSums, metric: &Metric, level: ConfidenceLevel) -> Option<Estimate> {
    if metric.is_share() { sums.share_difference(level) } else { Some(sums.mean_difference(level)) }
}

impl StudyResult {
    /// Each playbook after the first, against the first.
    pub fn comparisons(&self) -> Vec<Comparison> {
        self.rows().take(self.study.playbooks.len() - 1).collect()
    }

    /// A sweep's last value against its first. They can clearly differ from each other when
    /// neither clearly differs from the playbook's own value.
    pub fn last_against_first(&self) -> Option<Comparison> {
        self.rows().nth(self.study.playbooks.len() - 1)
    }

    fn rows(&self) -> impl Iterator<Item = Comparison> {
        let (metrics, pairs) = (self.study.metrics(), self.study.pairs());
        let count = pairs.len();
        pairs.into_iter().zip(&self.sums.rows).map(move |(pair, sums)| {
            compare(metrics.all(), sums, count, self.study.are_alike(pair))
        })
    }
}

/// Bonferroni's correction, weighted: half of the allowance for a false alarm goes to the few
/// figures of the match and half to the many of the moves, so that adding moves does not make a
/// change in goals harder to find.
fn compare(
    metrics: &[Metric],
    sums: &[PairedSums],
    comparisons: usize,
    identical: bool,
) -> Comparison {
    let family = |metric: &Metric| usize::from(!is_of_whole_match(metric));
    let tested = || metrics.iter().zip(sums).filter(|it| is_compared(it.0));
    let pairs = sums.first().map_or(2, PairedSums::pairs);
    let levels = |alpha: f64| {
        [0, 1].map(|of| {
            let size = tested().filter(|it| family(it.0) == of).count() * comparisons;
            ConfidenceLevel::new(alpha / 2.0 / size as f64, pairs)
        })
    };
    let (alone, strict, loose) = (ConfidenceLevel::new(ALPHA, pairs), levels(ALPHA), levels(1.0));
    let changes = tested().filter_map(|(metric, sums)| {
        let level = strict[family(metric)];
        let found = if identical { Estimate::default() } else { difference(sums, metric, level)? };
        let evidence = if found.excludes_zero() {
            Evidence::Clear
        } else if !identical && difference(sums, metric, loose[family(metric)])?.excludes_zero() {
            let matches = level.pairs_to_find(found.value.abs(), found.margin());
            Evidence::Possible { matches: matches.max(pairs + pairs.div_ceil(2)) }
        } else {
            Evidence::None
        };
        let (old, new) =
            (metric_value(sums, metric, 0, alone)?, metric_value(sums, metric, 1, alone)?);
        Some(MetricChange { metric: metric.clone(), old, new, difference: found, evidence, level })
    });
    Comparison { changes: changes.collect(), tested: tested().count(), identical }
}

#[cfg(test)]
mod tests {
    use setpiece_playbook::Ticks;
    use setpiece_playbook::expect::{Figure, MoveFigure};
    use setpiece_sim::PlayerId;
    use setpiece_sim::internal::PlayerRng;

    use super::*;

    /// A report on 60 metrics that are all noise, but for `gain` more goals.
    fn report(run: u64, pairs: u32, gain: u64) -> Vec<MetricChange> {
        let mut metrics = vec![Metric::Match(Figure::Goals); 10];
        metrics.resize(60, Metric::Move(MoveFigure::Uses, String::new()));
        let mut sums = vec![PairedSums::default(); metrics.len()];
        for (number, at) in (0..pairs).flat_map(|number| (0..60).map(move |at| (number, at))) {
            let count =
                |side| (PlayerRng::new(run, Ticks(number), PlayerId(side)).share(at) * 9.0) as u64;
            sums[at as usize].record([count(0), 0], [count(1) + if at == 0 { gain } else { 0 }, 0]);
        }
        compare(&metrics, &sums, 1, false).changes
    }

    #[test]
    fn noise_raises_one_report_in_twenty_where_uncorrected_intervals_would_raise_most() {
        let reports: Vec<_> = (0..200).map(|run| report(run, 20, 0)).collect();
        let raised =
            |by: fn(&MetricChange) -> bool| reports.iter().filter(|it| it.iter().any(by)).count();
        assert!((3..=18).contains(&raised(MetricChange::is_clear)));
        assert!(raised(|it| it.strength() * it.level.t > ConfidenceLevel::new(ALPHA, 20).t) > 170);
    }

    #[test]
    fn the_matches_that_it_asks_for_find_the_change_about_four_times_in_five() {
        let asked = report(0, 400, 0)[0].matches_to_find(2.0) as u32;
        let found = |pairs| (0..100).filter(|&run| report(run, pairs, 2)[0].is_clear()).count();
        assert!((70..=92).contains(&found(asked)) && found(asked / 2) < 50, "{asked}");
    }
}
