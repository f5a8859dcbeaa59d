//! What differs between two playbooks' matches, and how sure that is.

use setpiece_playbook::expect::{Metric, MoveFigure};

use crate::stats::{ALPHA, Estimate, Level, Paired};
use crate::{Metrics, Outcome};

/// What the matches say about a metric.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evidence {
    /// It moved.
    Clear,
    /// It may have. Chance alone gives up to one such lead in a report.
    Lead {
        /// The matches that would be likely to show it, if it is as large as it looks.
        matches: u64,
    },
    /// Chance explains what was seen.
    None,
}

/// One metric on two playbooks.
#[derive(Clone, Debug)]
pub struct Change {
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
    level: Level,
}

impl Change {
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
    /// Each metric that has a value on both. A share of nothing has none.
    pub changes: Vec<Change>,
    /// How many metrics the intervals are corrected for.
    pub tested: usize,
    /// Whether they are one playbook on the same seeds, so that every difference is exactly zero.
    pub identical: bool,
}

/// A move's share of the uses says nothing that its uses do not, so it is only there to be gated.
fn is_tested(metric: &Metric) -> bool {
    !matches!(metric, Metric::Move(MoveFigure::Share, _))
}

pub(crate) fn value(sums: &Paired, metric: &Metric, side: usize, level: Level) -> Option<Estimate> {
    if metric.is_share() { sums.share(side, level) } else { Some(sums.mean(side, level)) }
}

fn difference(sums: &Paired, metric: &Metric, level: Level) -> Option<Estimate> {
    if metric.is_share() { sums.share_difference(level) } else { Some(sums.mean_difference(level)) }
}

impl Outcome {
    /// Each playbook after the first, against the first.
    pub fn comparisons(&self) -> Vec<Comparison> {
        self.rows().take(self.study.books.len() - 1).collect()
    }

    /// A sweep's last value against its first. It can be clear when neither is against today's.
    pub fn across(&self) -> Option<Comparison> {
        self.rows().nth(self.study.books.len() - 1)
    }

    fn rows(&self) -> impl Iterator<Item = Comparison> {
        let (metrics, pairs) = (Metrics::of(&self.study.books), self.study.pairs());
        let count = pairs.len();
        pairs.into_iter().zip(&self.sums.rows).map(move |(pair, sums)| {
            compare(metrics.all(), sums, count, self.study.are_alike(pair))
        })
    }
}

/// Bonferroni's correction, weighted: half of the allowance for a false alarm goes to the few
/// figures of the match and half to the many of the moves, so that adding moves does not dull goals.
fn compare(metrics: &[Metric], sums: &[Paired], comparisons: usize, identical: bool) -> Comparison {
    let family = |metric: &Metric| usize::from(!matches!(metric, Metric::Match(_)));
    let tested = || metrics.iter().zip(sums).filter(|it| is_tested(it.0));
    let pairs = sums.first().map_or(2, Paired::pairs);
    let levels = |alpha: f64| {
        [0, 1].map(|of| {
            let size = tested().filter(|it| family(it.0) == of).count() * comparisons;
            Level::new(alpha / 2.0 / size as f64, pairs)
        })
    };
    let (alone, strict, loose) = (Level::new(ALPHA, pairs), levels(ALPHA), levels(1.0));
    let changes = tested().filter_map(|(metric, sums)| {
        let level = strict[family(metric)];
        let found = if identical { Estimate::default() } else { difference(sums, metric, level)? };
        let evidence = if found.excludes_zero() {
            Evidence::Clear
        } else if !identical && difference(sums, metric, loose[family(metric)])?.excludes_zero() {
            let matches = level.pairs_to_find(found.value.abs(), found.margin());
            Evidence::Lead { matches: matches.max(pairs + pairs.div_ceil(2)) }
        } else {
            Evidence::None
        };
        let (old, new) = (value(sums, metric, 0, alone)?, value(sums, metric, 1, alone)?);
        Some(Change { metric: metric.clone(), old, new, difference: found, evidence, level })
    });
    Comparison { changes: changes.collect(), tested: tested().count(), identical }
}

#[cfg(test)]
mod tests {
    use setpiece_playbook::Ticks;
    use setpiece_playbook::expect::Figure;
    use setpiece_sim::PlayerId;
    use setpiece_sim::internal::PlayerRng;

    use super::*;

    /// A report on 60 metrics that are all noise, but for `gain` more goals.
    fn report(run: u64, pairs: u32, gain: u64) -> Vec<Change> {
        let mut metrics = vec![Metric::Match(Figure::Goals); 10];
        metrics.resize(60, Metric::Move(MoveFigure::Uses, String::new()));
        let mut sums = vec![Paired::default(); metrics.len()];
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
            |by: fn(&Change) -> bool| reports.iter().filter(|it| it.iter().any(by)).count();
        assert!((3..=18).contains(&raised(Change::is_clear)));
        assert!(raised(|it| it.strength() * it.level.t > Level::new(ALPHA, 20).t) > 170);
    }

    #[test]
    fn the_matches_that_it_asks_for_find_the_change_about_four_times_in_five() {
        let asked = report(0, 400, 0)[0].matches_to_find(2.0) as u32;
        let found = |pairs| (0..100).filter(|&run| report(run, pairs, 2)[0].is_clear()).count();
        assert!((70..=92).contains(&found(asked)) && found(asked / 2) < 50, "{asked}");
    }
}
