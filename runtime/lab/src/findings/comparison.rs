//! What differs between two playbooks' matches, and how sure that is.

use std::collections::HashSet;

use setpiece_playbook::expect::Metric;

use crate::metrics::{is_compared, is_of_whole_match};
use crate::stats::{ALPHA, ConfidenceLevel, Estimate, PairedSums, Sampling};
use crate::study::{Question, StudyResult};

/// If no more than this share of the seeds play out differently, almost none do.
const HARDLY_ANY: f64 = 0.02;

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

    /// Whether it is about the whole match, and not a move or a category.
    pub fn is_of_match(&self) -> bool {
        is_of_whole_match(&self.metric)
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
    /// The pairs of matches.
    pub pairs: u64,
    /// Those of them in which any metric differed, if both played the same seeds and that was counted.
    pub differing: Option<u32>,
}

impl Comparison {
    /// Whether almost every seed played out the same on both.
    pub fn hardly_differs(&self) -> bool {
        self.differing.is_some_and(|count| f64::from(count) <= HARDLY_ANY * self.pairs as f64)
    }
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
        let (count, named) = match &self.study.question {
            Question::Sweep { curves, .. } => (pairs.len(), &curves[..]),
            Question::Change { .. } | Question::Worth(_) | Question::Exploit { .. } => (1, &[][..]),
        };
        pairs.into_iter().zip(&self.sums.usual.rows).enumerate().map(move |(row, (pair, sums))| {
            let [one, other] = pair.map(|index| self.study.batch(index).setup.seed);
            Comparison {
                differing: self.sums.usual.differing.get(row).copied().filter(|_| one == other),
                ..compare(
                    metrics.all(),
                    sums,
                    count,
                    self.study.are_alike(pair),
                    named,
                    self.sampling(),
                )
            }
        })
    }

    /// The comparison in a row of every metric's sums, of only the metrics that are `wanted`.
    pub(super) fn compare_only(
        &self,
        row: &[PairedSums],
        wanted: impl Fn(&Metric) -> bool,
    ) -> Comparison {
        let metrics = self.study.metrics();
        let kept = metrics.all().iter().zip(row).filter(|it| wanted(it.0));
        let (metrics, sums): (Vec<_>, Vec<_>) = kept.map(|it| (it.0.clone(), *it.1)).unzip();
        compare(&metrics, &sums, 1, false, &[], Sampling::Fixed)
    }
}

/// Bonferroni's correction, weighted: half of the allowance for a false alarm goes to the few
/// figures of the match and half to the many of the moves, so that adding moves does not make a
/// change in goals harder to find.
///
/// Metrics that were `named` beforehand are all that a report tells of, so they share the whole
/// allowance between them.
fn compare(
    metrics: &[Metric],
    sums: &[PairedSums],
    comparisons: usize,
    identical: bool,
    named: &[String],
    sampling: Sampling,
) -> Comparison {
    let tested = || metrics.iter().zip(sums).filter(|it| is_compared(it.0));
    let named: HashSet<_> = named.iter().collect();
    let is_named = |metric: &Metric| !named.is_empty() && named.contains(&metric.to_string());
    let family = |metric: &Metric| {
        if is_named(metric) { 2 } else { usize::from(!is_of_whole_match(metric)) }
    };
    let of_match = tested().filter(|it| is_of_whole_match(it.0)).count();
    let (all, named) = (tested().count(), tested().filter(|it| is_named(it.0)).count());
    let pairs = sums.first().map_or(2, PairedSums::pairs);
    let levels = |alpha: f64| {
        [2 * of_match, 2 * (all - of_match), named]
            .map(|size| sampling.level(alpha / (size.max(1) * comparisons) as f64, pairs))
    };
    let (alone, strict, loose) = (sampling.level(ALPHA, pairs), levels(ALPHA), levels(1.0));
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
            (sums.value(0, metric.is_share(), alone)?, sums.value(1, metric.is_share(), alone)?);
        Some(MetricChange { metric: metric.clone(), old, new, difference: found, evidence, level })
    });
    let tested = if named > 0 { named } else { all };
    Comparison { changes: changes.collect(), tested, identical, pairs, differing: None }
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
        compare(&metrics, &sums, 1, false, &[], Sampling::Fixed).changes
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
    fn a_fall_from_68_to_53_percent_is_clear_if_its_metric_was_named_and_not_among_all() {
        let success = |at: usize| Metric::Move(MoveFigure::Success, format!("Move{at}"));
        let (metrics, mut sums): (Vec<_>, _) =
            ((0..200).map(success).collect(), PairedSums::default());
        for at in 0..300 {
            sums.record([u64::from(at % 100 < 68), 1], [u64::from(at / 3 < 53), 1]);
        }
        let found =
            |named: &[String]| compare(&metrics, &[sums; 200], 5, false, named, Sampling::Fixed);
        let (among_all, named) = (found(&[]), found(&["success.Move0".to_owned()]));
        assert_eq!([among_all.changes[0].old.value, among_all.changes[0].new.value], [0.68, 0.53]);
        assert!(!among_all.changes[0].is_clear() && named.changes[0].is_clear());
        assert!(!named.changes[1].is_clear() && (among_all.tested, named.tested) == (200, 1));
    }

    #[test]
    fn the_matches_that_it_asks_for_find_the_change_about_four_times_in_five() {
        let asked = report(0, 400, 0)[0].matches_to_find(2.0) as u32;
        let found = |pairs| (0..100).filter(|&run| report(run, pairs, 2)[0].is_clear()).count();
        assert!((70..=92).contains(&found(asked)) && found(asked / 2) < 50, "{asked}");
    }
}
