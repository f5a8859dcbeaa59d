//! When a study of a change looks at its matches so far, and whether it may stop there.

use setpiece_playbook::expect::{Figure, Metric};

use super::definition::{Question, Study};
use super::run::StudyResult;
use super::sums::StudySums;
use crate::findings::{Comparison, Evidence};
use crate::stats::Sampling;

/// The seeds between two looks are a multiple of this.
const STEP: u32 = 50;
/// With fewer seeds, a mean of rare events is too far from bell-shaped to stop on.
const LEAST_TO_STOP: u32 = 100;

impl Study {
    /// How many seeds have been played at each look. The last is all of them. The gaps grow, so a
    /// long run has few, and they do not depend on the threads or the shards.
    pub(crate) fn looks(&self) -> impl Iterator<Item = u32> + use<> {
        let all = self.seeds();
        let first = match self.question {
            Question::Change { .. } => STEP.min(all),
            Question::Sweep { .. } | Question::Worth(_) | Question::Exploit { .. } => all,
        };
        std::iter::successors(Some(first), move |&played| {
            (played < all).then(|| all.min(played + (played / 4).next_multiple_of(STEP)))
        })
    }
}

impl StudyResult {
    /// The result of merged shards: what the whole run would have had when it stopped.
    pub(crate) fn at_first_stop(study: Study, mut sums: StudySums) -> Self {
        let (looks, all) = (std::mem::take(&mut sums.looks), std::mem::take(&mut sums.usual));
        let mut result = Self { study, sums };
        for usual in looks.into_iter().chain([all]) {
            result.sums.usual = usual;
            if result.may_stop() {
                break;
            }
        }
        result
    }

    /// Whether usual play ended before its most matches, or has not ended yet.
    pub fn is_early(&self) -> bool {
        self.matches() < self.study.conditions.matches
    }

    pub(crate) fn sampling(&self) -> Sampling {
        match (self.is_early(), self.study.stops_early) {
            (true, _) => Sampling::Early,
            (false, true) => Sampling::AfterLooks,
            (false, false) => Sampling::Fixed,
        }
    }

    /// Whether more usual play could not change the verdict: each range is surely met or surely broken,
    /// the match has surely changed, and goals are not left as a "maybe". If nothing has changed, it
    /// takes every match to say how small a change could have been missed.
    pub(crate) fn may_stop(&self) -> bool {
        if !self.study.stops_early || !self.is_early() || self.matches() < LEAST_TO_STOP {
            return false;
        }
        let is_known = |comparison: &Comparison| {
            let figures = || comparison.changes.iter().filter(|it| it.is_of_match());
            comparison.identical
                || figures().any(|it| it.is_clear())
                    && !figures().any(|it| {
                        it.metric == Metric::Match(Figure::Goals)
                            && matches!(it.evidence, Evidence::Possible { .. })
                    })
        };
        self.range_checks().iter().all(|it| it.status.is_sure())
            && self.comparisons().iter().all(is_known)
    }
}
