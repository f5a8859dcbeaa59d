//! Interval arithmetic on matches that are paired by seed.
//!
//! The match is the unit: passes in one match are not independent of each other, but matches are.

use distrs::{Normal, StudentsT};
use serde::{Deserialize, Serialize};

/// The chance of a false alarm that a whole report allows itself.
pub(crate) const ALPHA: f64 = 0.05;
/// The chance with which "enough matches" finds a change that is there.
const POWER: f64 = 0.8;
/// A total below which Student's interval is too short at its upper end.
const FEW_EVENTS: f64 = 30.0;

/// A measured value, and the interval that the true one is in.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Estimate {
    /// What the matches gave.
    pub value: f64,
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

impl Estimate {
    /// The same in another unit. `factor` must be positive.
    #[must_use]
    pub fn times(self, factor: f64) -> Self {
        Self { value: self.value * factor, low: self.low * factor, high: self.high * factor }
    }

    /// Whether the interval is all on one side of zero.
    pub fn excludes_zero(self) -> bool {
        self.low > 0.0 || self.high < 0.0
    }

    /// This less another, which was measured apart from it or whose errors go the same way.
    pub(crate) fn less(self, other: Self) -> Self {
        newcombe(other, self, 0.0)
    }

    /// How far the interval reaches from the value toward zero.
    pub(crate) fn margin(self) -> f64 {
        if self.value > 0.0 { self.value - self.low } else { self.high - self.value }
    }
}

/// The share of a false alarm's chance that is spent on the looks before a run's end.
const SPENT_EARLY: f64 = 0.2;
/// Robbins's mixing constant, in pairs. It makes an early interval tightest at a few hundred.
const MIXTURE: f64 = 20.0;

/// How the number of pairs came to be what it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sampling {
    /// It was chosen beforehand.
    Fixed,
    /// It is one look of any number, at which the run may stop because of what it sees.
    Early,
    /// The run could have stopped early, and did not.
    AfterLooks,
}

impl Sampling {
    /// The level at which, over all of a run's looks, an interval is wrong with a chance of `alpha`.
    pub fn level(self, alpha: f64, pairs: u64) -> ConfidenceLevel {
        let at_this_look = match self {
            Self::Fixed => alpha,
            Self::AfterLooks => alpha * (1.0 - SPENT_EARLY),
            // The normal mixture's confidence sequence (Robbins, 1970), which a mean stays inside
            // at every number of pairs at once.
            Self::Early => {
                let (grown, alpha) = (1.0 + pairs as f64 / MIXTURE, alpha * SPENT_EARLY);
                let errors = (grown / (grown - 1.0) * libm::log(grown / alpha / alpha)).sqrt();
                2.0 * Normal::cdf(-errors, 0.0, 1.0)
            }
        };
        // Advice on how many matches to play is for a run of a set length.
        ConfidenceLevel { alpha, ..ConfidenceLevel::new(at_this_look, pairs) }
    }
}

/// How sure an interval is, for a number of pairs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ConfidenceLevel {
    alpha: f64,
    pairs: f64,
    /// The standard errors that chance exceeds, in either direction, with probability `alpha`.
    pub t: f64,
}

impl ConfidenceLevel {
    /// `pairs` must be at least two.
    pub fn new(alpha: f64, pairs: u64) -> Self {
        let pairs = pairs as f64;
        Self { alpha, pairs, t: StudentsT::ppf(1.0 - alpha / 2.0, pairs - 1.0) }
    }

    /// The smallest change that this run was likely to find, if its interval has this `margin`.
    pub fn detectable(self, margin: f64) -> f64 {
        margin / self.t * (self.t + Normal::ppf(POWER, 0.0, 1.0))
    }

    /// The pairs that are likely to find a change of `size`, if this run's interval has this `margin`.
    pub fn pairs_to_find(self, size: f64, margin: f64) -> u64 {
        let z = Normal::ppf(1.0 - self.alpha / 2.0, 0.0, 1.0);
        let errors = z + Normal::ppf(POWER, 0.0, 1.0);
        // The last term is Guenther's (1981), for using t where this uses z.
        let pairs = self.pairs * (errors * margin / self.t / size).powi(2) + z * z / 2.0;
        // Rounded up to two significant figures, since the spread is itself only an estimate.
        let step = 10f64.powf((pairs.log10().floor() - 1.0).max(0.0));
        ((pairs / step).ceil() * step) as u64
    }
}

/// One match's reading of a metric: a count, and for a share, what it is out of.
pub(crate) type MetricReading = [u64; 2];

/// The sums and products of pairs of readings. Being whole numbers, they add up exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct PairedSums([u64; 15]);

/// Where the sum of the products of two of `[1, part, whole, other part, other whole]` is kept.
const fn product(a: usize, b: usize) -> usize {
    let (low, high) = if a < b { (a, b) } else { (b, a) };
    high * (high + 1) / 2 + low
}

/// One metric over some matches.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample {
    pub matches: f64,
    /// The total count, and what it is out of: the tries for a share, and otherwise the matches.
    pub part: f64,
    pub tries: f64,
    /// An estimate of the variance of `part`.
    pub scatter: f64,
}

/// Weights for `[part, whole, other part, other whole]`.
type Weights = [f64; 4];

impl PairedSums {
    pub fn record(&mut self, [a, b]: MetricReading, [c, d]: MetricReading) {
        let terms = [1, a, b, c, d];
        for high in 0..terms.len() {
            for low in 0..=high {
                let sum = &mut self.0[product(low, high)];
                *sum = sum.saturating_add(terms[low] * terms[high]);
            }
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(sum, more)| *sum = sum.saturating_add(more));
    }

    pub fn pairs(&self) -> u64 {
        self.0[0]
    }

    /// The sum of the first (0) or the second (1) reading of every pair.
    pub fn total(&self, side: usize) -> MetricReading {
        [1, 2].map(|term| self.0[product(0, 2 * side + term)])
    }

    /// The sum of the products of two weighted sums' deviations from their means.
    fn scatter(&self, x: Weights, y: Weights) -> f64 {
        let sum = |a, b| u128::from(self.0[product(a, b)]);
        let centred = |a, b| {
            let (raw, means) = (sum(0, 0) * sum(a, b), sum(0, a) * sum(0, b));
            (raw.abs_diff(means) as f64).copysign(if raw < means { -1.0 } else { 1.0 })
        };
        let terms = (0..16).map(|at| (at / 4, at % 4));
        terms.map(|(a, b)| x[a] * y[b] * centred(a + 1, b + 1)).sum::<f64>() / self.pairs() as f64
    }

    /// Student's interval for the mean of a weighted sum. Matches that all agree do not prove that the
    /// next would, so the scatter is taken as at least that of one event that is `stray` in size.
    fn student(&self, sum: f64, weights: Weights, stray: f64, level: ConfidenceLevel) -> Estimate {
        let pairs = self.pairs() as f64;
        let margin = level.t
            * (self.scatter(weights, weights).max(stray * stray) / pairs / (pairs - 1.0)).sqrt();
        let value = sum / pairs;
        Estimate { value, low: value - margin, high: value + margin }
    }

    /// One side's count a match.
    pub fn mean(&self, side: usize, level: ConfidenceLevel) -> Estimate {
        let mut weights = Weights::default();
        weights[2 * side] = 1.0;
        let (events, t) = (self.total(side)[0] as f64, level.t);
        let mean = self.student(events, weights, 1.0, level);
        // The spread of a few events is uncertain, so the upper end is at least Poisson's score bound.
        let poisson =
            (events + t * t / 2.0 + t * (events + t * t / 4.0).sqrt()) / self.pairs() as f64;
        let high = if events < FEW_EVENTS { mean.high.max(poisson) } else { mean.high };
        Estimate { low: mean.low.max(0.0), high, ..mean }
    }

    /// The second side's count a match, less the first's.
    pub fn mean_difference(&self, level: ConfidenceLevel) -> Estimate {
        self.mean_difference_in_steps(1.0, level)
    }

    /// The same, where one event can move the difference by `step`.
    pub fn mean_difference_in_steps(&self, step: f64, level: ConfidenceLevel) -> Estimate {
        let sum = self.total(1)[0] as f64 - self.total(0)[0] as f64;
        self.student(sum, [-1.0, 0.0, 1.0, 0.0], step, level)
    }

    /// One side's share, and the weights that give how far a match departs from it.
    fn residual(&self, side: usize) -> Option<(f64, Weights)> {
        let [part, whole] = self.total(side).map(|sum| sum as f64);
        let (share, mut weights) = ((part / whole).min(1.0), Weights::default());
        (weights[2 * side], weights[2 * side + 1]) = (1.0 / whole, -share / whole);
        (whole > 0.0).then_some((share, weights))
    }

    /// One side's share, or its count a match. A share that is out of zero tries has no value.
    pub fn value(&self, side: usize, is_share: bool, level: ConfidenceLevel) -> Option<Estimate> {
        if is_share { self.share(side, level) } else { Some(self.mean(side, level)) }
    }

    /// One side's totals.
    pub fn sample(&self, side: usize, is_share: bool) -> Sample {
        let ([part, whole], matches) = (self.total(side).map(|it| it as f64), self.pairs() as f64);
        let mut weights = Weights::default();
        weights[2 * side] = 1.0;
        weights[2 * side + 1] = if is_share { -part / whole.max(1.0) } else { 0.0 };
        let scatter = self.scatter(weights, weights) * matches / (matches - 1.0).max(1.0);
        Sample {
            matches,
            part,
            tries: if is_share { whole } else { matches },
            scatter: scatter.max(0.0),
        }
    }

    /// One side's share over all of its matches, unless it is out of zero tries.
    ///
    /// It is Wilson's interval, for as many independent tries as would vary as much as these
    /// matches did, and no more than there were (after Korn and Graubard, 1998).
    pub fn share(&self, side: usize, level: ConfidenceLevel) -> Option<Estimate> {
        let ((value, weights), pairs) = (self.residual(side)?, self.pairs() as f64);
        let variance = self.scatter(weights, weights) * pairs / (pairs - 1.0);
        let (spread, whole) = (value * (1.0 - value), self.total(side)[1] as f64);
        let tries =
            if variance * whole > spread && spread > 0.0 { spread / variance } else { whole };
        Some(wilson(value, tries, level.t))
    }

    /// The second side's share less the first's, from their own intervals (Newcombe, 1998).
    pub fn share_difference(&self, level: ConfidenceLevel) -> Option<Estimate> {
        let ((_, x), (_, y)) = (self.residual(0)?, self.residual(1)?);
        let spreads = self.scatter(x, x) * self.scatter(y, y);
        let mut correlation = if spreads > 0.0 { self.scatter(x, y) / spreads.sqrt() } else { 0.0 };
        if correlation > 0.0 {
            // A few events can agree by luck, so the correlation is shrunk when there are few.
            let events = (0..2)
                .map(|side| self.total(side))
                .flat_map(|[part, whole]| [part, whole.saturating_sub(part)]);
            let events = events.fold(self.pairs(), u64::min) as f64;
            correlation *= events / (events + level.t * level.t);
        }
        Some(newcombe(self.share(0, level)?, self.share(1, level)?, correlation.clamp(-1.0, 1.0)))
    }
}

fn wilson(value: f64, tries: f64, z: f64) -> Estimate {
    let pull = z * z / tries;
    let centre = (value + pull / 2.0) / (1.0 + pull);
    let margin = (pull * (value * (1.0 - value) + pull / 4.0)).sqrt() / (1.0 + pull);
    let (low, high) = (centre - margin, centre + margin);
    Estimate { value, low: low.max(0.0).min(value), high: high.min(1.0).max(value) }
}

fn newcombe(old: Estimate, new: Estimate, correlation: f64) -> Estimate {
    let join = |a: f64, b: f64| (a * a + b * b - 2.0 * correlation * a * b).max(0.0).sqrt();
    let value = new.value - old.value;
    Estimate {
        value,
        low: value - join(new.value - new.low, old.high - old.value),
        high: value + join(new.high - new.value, old.value - old.low),
    }
}

#[cfg(test)]
mod tests;
