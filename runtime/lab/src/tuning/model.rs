//! What the matches so far say of one measure at any point: a Gaussian process (Rasmussen and
//! Williams, 2006) over the root of the measure, whose noise is then the same at any level.
//!
//! It is a sum of a curve for each axis, a term for how they act together, and one for what is
//! peculiar to a point. The size of each is learnt, so an axis that does nothing costs few matches.
//! All arithmetic is in a fixed order and through `libm`, so every machine chooses the same points.

use std::sync::OnceLock;

use super::space::{Axis, Point, today};
use crate::dot_product::dot;
use crate::stats::Sample;

/// The length over which an axis's curve bends, where its ends are 1 apart.
const BEND: f64 = 0.8;
/// How fast the joint term changes along the axes that matter.
const JOINT_RATE: f64 = 3.0;
/// The share of a match's noise that is its own, and not shared with other points' matches on that
/// seed: at first, and at the least and most. Those have the same styles, and the same play until the
/// first touch that differs, which for a value that is seldom in play may be the whole match.
const OWN_NOISE: [f64; 3] = [0.85, 0.1, 0.95];
/// The observations that the first of those counts for.
const OWN_NOISE_WEIGHT: f64 = 3.0;
/// What each term's deviation is taken to be before any match, as a share of the measure's root: an
/// axis's curve, the joint term, and a point's own.
const PRIOR: [f64; 3] = [0.05, 0.03, 0.005];
/// Updates of the terms' sizes in a first fit, and in each later one.
const UPDATES: [usize; 2] = [10, 2];

/// Some matches at one point.
#[derive(Clone, Debug)]
pub(super) struct Observation<'a> {
    pub point: &'a Point,
    pub sample: Sample,
    /// Whether they were the first of the seeds that all points share.
    pub on_common_seeds: bool,
}

/// For each axis, the covariance of its curve between each two values.
pub(super) struct Curves<'a> {
    axes: &'a [Axis],
    tables: Vec<Vec<Vec<f64>>>,
}

impl<'a> Curves<'a> {
    pub fn new(axes: &'a [Axis]) -> Self {
        let table = |axis: &Axis| {
            let values = 0..axis.values.len();
            // Matérn's 3/2, which allows the kinks that a cooldown has where it starts to bite.
            let matern = |one, other| {
                let apart = 3f64.sqrt() * axis.apart(one, other) / BEND;
                (1.0 + apart) * libm::exp(-apart)
            };
            values
                .clone()
                .map(|one| values.clone().map(|other| matern(one, other)).collect())
                .collect()
        };
        Self { axes, tables: axes.iter().map(table).collect() }
    }

    /// Each term's covariance between two points, for a size of 1. The axes' come first.
    fn terms(&self, sizes: &[f64], [one, other]: [&Point; 2], mut each: impl FnMut(usize, f64)) {
        let (count, mut apart, mut all) = (self.axes.len(), 0.0, 0.0);
        for (index, table) in self.tables.iter().enumerate() {
            let covariance = table[one[index]][other[index]];
            each(index, covariance);
            apart += sizes[index] * (1.0 - covariance);
            all += sizes[index];
        }
        each(count, libm::exp(-JOINT_RATE * apart / all));
        each(count + 1, f64::from(one == other));
    }

    fn covariance(&self, sizes: &[f64], points: [&Point; 2]) -> f64 {
        let mut sum = 0.0;
        self.terms(sizes, points, |term, covariance| sum += sizes[term] * covariance);
        sum
    }
}

/// The root of one measure, as far as it is known.
pub(super) struct Model<'a> {
    curves: &'a Curves<'a>,
    points: Vec<Point>,
    /// The variance of each term, and last, the share of the noise that is a match's own.
    pub sizes: Vec<f64>,
    /// The average root. It is also the deviation of the level that all points share.
    pub level: f64,
    /// The variance of the root over one match.
    pub noise: f64,
    /// The inverse of the lower Cholesky factor of the observations' covariance, by rows.
    whitening: Vec<Vec<f64>>,
    /// The observations' departures from the level, times that.
    whitened: Vec<f64>,
    /// How today's values are like each observation's.
    likeness_today: Likeness,
    /// For each axis and value, how a move there from today's changes that. A search asks about
    /// thousands of points, which each move only a few axes.
    likeness_steps: Vec<Vec<OnceLock<Likeness>>>,
}

/// For each observation, the sum of the axes' covariances with it, and the joint term's.
#[derive(Clone, Default)]
struct Likeness {
    curves: Vec<f64>,
    joint: Vec<f64>,
}

impl<'a> Model<'a> {
    /// There must be an observation, and each must be of some tries. `sizes` are an earlier fit's.
    pub fn fit(curves: &'a Curves<'a>, seen: &[Observation<'_>], sizes: Option<&[f64]>) -> Self {
        let total = |of: fn(&Sample) -> f64| seen.iter().map(|it| of(&it.sample)).sum::<f64>();
        // The variance of a count over its mean. One event's worth of doubt keeps it from zero.
        let dispersion = (total(|it| it.scatter) + 1.0) / (total(|it| it.part) + 1.0);
        let noises: Vec<_> = seen.iter().map(|it| dispersion / 4.0 / it.sample.tries).collect();
        // The noise that is added undoes the bias of a root (after Anscombe, 1948).
        let root = |(it, noise): (&Observation<'_>, &f64)| {
            (it.sample.part / it.sample.tries + noise).sqrt()
        };
        let roots: Vec<_> = seen.iter().zip(&noises).map(root).collect();
        let level = roots.iter().sum::<f64>() / roots.len() as f64;
        let priors = std::iter::repeat_n(PRIOR[0], curves.axes.len()).chain([PRIOR[1], PRIOR[2]]);
        let priors: Vec<_> = priors.map(|share| share * level * share * level).collect();
        let mut model = Self {
            curves,
            points: seen.iter().map(|it| it.point.clone()).collect(),
            sizes: sizes.map_or_else(|| [&priors[..], &OWN_NOISE[..1]].concat(), <[f64]>::to_vec),
            level,
            noise: dispersion / 4.0 * total(|it| it.matches) / total(|it| it.tries),
            whitening: Vec::new(),
            whitened: Vec::new(),
            likeness_today: Likeness::default(),
            likeness_steps: curves
                .axes
                .iter()
                .map(|it| vec![OnceLock::new(); it.values.len()])
                .collect(),
        };
        let noise = |row: usize, column: usize, own: f64| {
            let [one, other] = [row, column].map(|at| &seen[at]);
            let [fewer, more] =
                [f64::min, f64::max].map(|of| of(one.sample.matches, other.sample.matches));
            let shared = f64::from(one.on_common_seeds && other.on_common_seeds) * (1.0 - own);
            let correlation = if row == column { 1.0 } else { shared * (fewer / more).sqrt() };
            correlation * (noises[row] * noises[column]).sqrt()
        };
        let departures: Vec<_> = roots.iter().map(|root| root - level).collect();
        for _ in 0..UPDATES[usize::from(sizes.is_some())] {
            model.condition(&noise, &departures);
            model.update_sizes(&priors, &noises);
        }
        model.condition(&noise, &departures);
        let today = today(curves.axes);
        let apart = |seen: &Point| {
            let axes = curves.tables.iter().zip(&model.sizes).zip(today.iter().zip(seen));
            axes.map(|((table, size), (&one, &other))| size * (table[one][other] - 1.0)).sum()
        };
        model.likeness_today = model.likeness(apart);
        model
    }

    /// What it does to each observation's covariance that the axes' own change `by` so much.
    fn likeness(&self, by: impl Fn(&Point) -> f64) -> Likeness {
        let curves: Vec<_> = self.points.iter().map(by).collect();
        let rate = JOINT_RATE / self.sizes[..self.curves.axes.len()].iter().sum::<f64>();
        Likeness { joint: curves.iter().map(|it| libm::exp(rate * it)).collect(), curves }
    }

    /// The point's [covariance](Self::covariance) with each observation.
    fn covariances(&self, point: &Point) -> Vec<f64> {
        let (Likeness { mut curves, mut joint }, axes) =
            (self.likeness_today.clone(), self.curves.axes);
        for index in (0..axes.len()).filter(|&index| point[index] != axes[index].today) {
            let [to, from] =
                [point[index], axes[index].today].map(|at| &self.curves.tables[index][at]);
            let by = |seen: &Point| self.sizes[index] * (to[seen[index]] - from[seen[index]]);
            let step = self.likeness_steps[index][point[index]].get_or_init(|| self.likeness(by));
            curves.iter_mut().zip(&step.curves).for_each(|(sum, more)| *sum += more);
            joint.iter_mut().zip(&step.joint).for_each(|(product, by)| *product *= by);
        }
        let (of_axes, others) = self.sizes.split_at(axes.len());
        let alike = self.level * self.level + of_axes.iter().sum::<f64>();
        let each = curves.iter().zip(&joint).zip(&self.points);
        let covariance = |((curves, joint), seen): ((&f64, &f64), &Point)| {
            alike + curves + others[0] * joint + others[1] * f64::from(seen == point)
        };
        each.map(covariance).collect()
    }

    fn covariance(&self, points: [&Point; 2]) -> f64 {
        self.level * self.level + self.curves.covariance(&self.sizes, points)
    }

    /// Takes in the observations one at a time, each for what the earlier ones leave unexplained.
    fn condition(&mut self, noise: &impl Fn(usize, usize, f64) -> f64, departures: &[f64]) {
        let own = self.sizes[self.sizes.len() - 1];
        self.whitening.clear();
        for (row, point) in self.points.iter().enumerate() {
            let with =
                |column| self.covariance([point, &self.points[column]]) + noise(row, column, own);
            let explained = self.whiten(&(0..row).map(with).collect::<Vec<_>>());
            let left = (with(row) - dot(&explained, &explained)).max(f64::EPSILON).sqrt();
            let mut new = vec![0.0; row + 1];
            for (weight, earlier) in explained.iter().zip(&self.whitening) {
                new.iter_mut().zip(earlier).for_each(|(sum, it)| *sum -= weight / left * it);
            }
            new[row] = 1.0 / left;
            self.whitening.push(new);
        }
        self.whitened = self.whiten(departures);
    }

    fn whiten(&self, values: &[f64]) -> Vec<f64> {
        self.whitening.iter().map(|row| dot(row, values)).collect()
    }

    /// MacKay's (1992) update toward the likeliest sizes, with each prior counting as one observation.
    fn update_sizes(&mut self, priors: &[f64], noises: &[f64]) {
        let count = self.points.len();
        let (mut weights, mut inverse) = (vec![0.0; count], vec![vec![0.0; count]; count]);
        for (row, whitened) in self.whitening.iter().zip(&self.whitened) {
            for (at, factor) in row.iter().enumerate() {
                weights[at] += factor * whitened;
                inverse[at].iter_mut().zip(&row[..=at]).for_each(|(sum, it)| *sum += factor * it);
            }
        }
        let mut sums = vec![(0.0, 0.0); self.sizes.len()];
        for (row, column) in (0..count).flat_map(|row| (0..=row).map(move |column| (row, column))) {
            let both_halves = if row == column { 1.0 } else { 2.0 };
            let points = [&self.points[row], &self.points[column]];
            self.curves.terms(&self.sizes, points, |term, covariance| {
                sums[term].0 += both_halves * covariance * weights[row] * weights[column];
                sums[term].1 += both_halves * covariance * inverse[row][column];
            });
        }
        for ((size, prior), (fitted, determined)) in self.sizes.iter_mut().zip(priors).zip(sums) {
            *size = (*size * *size * fitted.max(0.0) + prior) / (*size * determined.max(0.0) + 1.0);
        }
        let fitted: f64 = (0..count).map(|at| noises[at] * weights[at] * weights[at]).sum();
        let determined: f64 = (0..count).map(|at| noises[at] * inverse[at][at]).sum();
        let ([first, least, most], own) = (OWN_NOISE, &mut self.sizes[priors.len()]);
        let updated = (*own * *own * fitted + OWN_NOISE_WEIGHT * first)
            / (*own * determined + OWN_NOISE_WEIGHT);
        *own = updated.clamp(least, most);
    }

    /// The mean and the variance of the root at a point.
    pub fn at(&self, point: &Point) -> (f64, f64) {
        let explained = self.whiten(&self.covariances(point));
        let variance = self.covariance([point, point]) - dot(&explained, &explained);
        (self.level + dot(&explained, &self.whitened), variance.max(0.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Dice;
    use crate::tuning::space::survey;
    use crate::tuning::space::tests::axes;

    #[test]
    fn it_finds_a_bent_curve_among_axes_that_do_nothing_and_knows_how_wrong_it_is() {
        let (axes, mut dice) = (axes(4), Dice::new(5));
        let truth = |point: &Point| 2.0 + 0.15 * point[1].saturating_sub(8) as f64;
        let points = survey(&axes, 40, 1);
        let seen = points.iter().map(|point| {
            let (matches, mean) = (100.0, truth(point));
            let part = matches * mean + (matches * mean).sqrt() * dice.bell();
            let sample = Sample { matches, tries: matches, part, scatter: part };
            Observation { point, sample, on_common_seeds: false }
        });
        let curves = Curves::new(&axes);
        let model = Model::fit(&curves, &seen.collect::<Vec<_>>(), None);
        assert!([0, 2, 3].iter().all(|&idle| model.sizes[1] > 10.0 * model.sizes[idle]));
        assert!((model.noise - 0.25).abs() < 0.01);
        let errors = survey(&axes, 200, 2).into_iter().map(|point| {
            for (quick, seen) in model.covariances(&point).into_iter().zip(&model.points) {
                assert!((quick - model.covariance([&point, seen])).abs() < 1e-12);
            }
            let (mean, variance) = model.at(&point);
            assert!((mean * mean - truth(&point)).abs() < 0.35);
            (mean - truth(&point).sqrt()).powi(2) / variance / 200.0
        });
        let calibration = errors.sum::<f64>();
        assert!((0.2..2.0).contains(&calibration), "{calibration}");
    }

    #[test]
    fn points_that_all_play_the_same_few_seeds_out_alike_count_as_little_more_than_one() {
        let (axes, sample) =
            (axes(1), Sample { matches: 12.0, tries: 12.0, part: 24.0, scatter: 24.0 });
        let (points, curves) = (survey(&axes, 20, 1), Curves::new(&axes));
        let seen = points.iter().map(|point| Observation { point, sample, on_common_seeds: true });
        let model = Model::fit(&curves, &seen.collect::<Vec<_>>(), None);
        let of_one_point = model.noise / sample.matches;
        assert!(model.at(&points[0]).1 > 0.5 * of_one_point);
    }
}
