//! What the models make of any point: its chance of meeting every requirement, and the best points.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::model::Model;
use super::space::{Axis, Point, descend, edit_size, today};

/// How much edit it is worth to raise a chance that falls short by a factor of e.
const WORTH_OF_CHANCE: f64 = 10.0;
/// How much it is worth to close a gap that is as large as the measure itself.
const WORTH_OF_NEARNESS: f64 = 20.0;
/// Requirements conflict if no point has this chance of meeting them together.
const CONFLICT: f64 = 0.05;
/// The fewest and the most axes that are chosen, and the standard errors by which those past the
/// fewest must help.
const CHOSEN: [usize; 2] = [3, 6];
const BEARS: f64 = 1.5;
/// One that was passed over is chosen after all if it would multiply the chance by this.
const MISSED: f64 = 2.0;

/// One requirement that is in doubt somewhere.
pub(super) struct Forecast<'a> {
    /// Its position among the requirements.
    pub index: usize,
    pub model: Model<'a>,
    /// The roots of its least and its most, which may be infinite.
    ends: [f64; 2],
    /// The variance of a whole run's result, which must land inside.
    run_noise: f64,
    /// The descents of one round come back to the same points many times.
    log_chances: Mutex<HashMap<Point, f64>>,
}

impl<'a> Forecast<'a> {
    pub fn new(index: usize, model: Model<'a>, [min, max]: [Option<f64>; 2], run: u32) -> Self {
        let run_noise = model.noise / f64::from(run);
        let root = |end: f64| (end + run_noise).sqrt();
        let ends = [min.map_or(f64::NEG_INFINITY, root), max.map_or(f64::INFINITY, root)];
        Self { index, model, ends, run_noise, log_chances: Mutex::default() }
    }

    /// The logarithm of the chance that a run at this point meets it.
    fn log_chance(&self, point: &Point) -> f64 {
        let known = || self.log_chances.lock().unwrap_or_else(PoisonError::into_inner);
        let found = known().get(point).copied();
        found.unwrap_or_else(|| {
            let chance = self.work_out_log_chance(point);
            *known().entry(point.clone()).or_insert(chance)
        })
    }

    fn work_out_log_chance(&self, point: &Point) -> f64 {
        let (mean, variance) = self.model.at(point);
        let room = [mean - self.ends[0], self.ends[1] - mean];
        let [near, far] = [f64::min, f64::max]
            .map(|of| of(room[0], room[1]) / (2.0 * (variance + self.run_noise)).sqrt());
        let chance = (libm::erfc(-near) - libm::erfc(far)) / 2.0;
        // Where the chance is too small for a number, its logarithm must still lead the right way.
        if chance > 0.0 { libm::log(chance) } else { libm::log(f64::MIN_POSITIVE) - near * near }
    }

    /// How far outside the measure is expected to be, as a share of itself.
    fn gap(&self, point: &Point) -> f64 {
        let mean = self.model.at(point).0;
        2.0 * (self.ends[0] - mean).max(mean - self.ends[1]).max(0.0) / self.model.level
    }
}

pub(super) struct Outlook<'a> {
    pub axes: &'a [Axis],
    /// The axes that may move.
    pub free: &'a [usize],
    /// Points that do not compile.
    pub refused: &'a BTreeSet<Point>,
    /// Points that have been played, from which a descent may start.
    pub played: Vec<&'a Point>,
    pub forecasts: Vec<Forecast<'a>>,
}

impl Outlook<'_> {
    /// The chance that a run at this point meets every requirement.
    pub fn chance(&self, point: &Point) -> f64 {
        libm::exp(self.forecasts.iter().map(|it| it.log_chance(point)).sum())
    }

    /// Whether all of the matches together put a point inside every range.
    pub fn is_inside(&self, point: &Point) -> bool {
        self.forecasts.iter().all(|it| it.gap(point) == 0.0)
    }

    /// The smallest edit with this chance, or else about the likeliest.
    pub fn smallest_with(&self, chance: f64) -> Point {
        self.smallest_for(&self.forecasts.iter().collect::<Vec<_>>(), chance)
    }

    fn smallest_for(&self, forecasts: &[&Forecast<'_>], chance: f64) -> Point {
        self.least(forecasts, libm::log(chance), |it, point| -it.log_chance(point), WORTH_OF_CHANCE)
    }

    /// Of the axes that are not free, the few that would most raise a point's chance, if they clearly would.
    pub fn missed(&self, point: &Point) -> Vec<usize> {
        let loss = |point: &Point, _| -> f64 {
            self.forecasts.iter().map(|it| -it.log_chance(point)).sum()
        };
        let held = (0..self.axes.len()).filter(|index| !self.free.contains(index));
        let tried = held.map(|index| (descend(self.axes, &[index], point.clone(), &loss).0, index));
        let enough = loss(point, 0.0) - libm::log(MISSED);
        let mut helpful: Vec<_> = tried.filter(|(least, _)| *least < enough).collect();
        helpful.sort_by(|a, b| a.0.total_cmp(&b.0));
        helpful.into_iter().take(CHOSEN[0]).map(|(_, index)| index).collect()
    }

    /// The point that is expected to come nearest, for when none will do.
    pub fn nearest(&self) -> Point {
        let all: Vec<_> = self.forecasts.iter().collect();
        self.least(&all, 0.0, Forecast::gap, WORTH_OF_NEARNESS)
    }

    /// The point where the edit's size, and `worth` times any fault, is least. The fault is `start`
    /// and each forecast's own.
    fn least<'f>(
        &self,
        forecasts: &[&Forecast<'f>],
        start: f64,
        fault: impl Fn(&Forecast<'f>, &Point) -> f64 + Sync,
        worth: f64,
    ) -> Point {
        const STARTS: usize = 3;
        let loss = |point: &Point, to_beat: f64| {
            if self.refused.contains(point) {
                return f64::INFINITY;
            }
            let (size, mut sum) = (edit_size(self.axes, point), start);
            for forecast in forecasts {
                if size + worth * sum.max(0.0) >= to_beat {
                    return f64::INFINITY;
                }
                sum += fault(forecast, point);
            }
            size + worth * sum.max(0.0)
        };
        let today = today(self.axes);
        let starts = self.played.iter().map(|played| {
            let mut point = today.clone();
            self.free.iter().for_each(|&index| point[index] = played[index]);
            (loss(&point, f64::INFINITY), point)
        });
        let mut starts: Vec<_> = starts.filter(|it| it.1 != today).collect();
        starts.sort_by(|a, b| a.0.total_cmp(&b.0));
        let starts =
            [today.clone()].into_iter().chain(starts.into_iter().take(STARTS).map(|it| it.1));
        let found: Vec<_> = (starts.collect::<Vec<_>>().into_par_iter())
            .map(|start| descend(self.axes, self.free, start, &loss))
            .collect();
        found.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map_or(today, |it| it.1)
    }

    /// Requirements that no point meets together, none of which can be left out of that. There are
    /// none if the matches so far do not rule every point out.
    pub fn conflict(&self) -> Vec<usize> {
        let is_conflict = |forecasts: &[&Forecast<'_>]| {
            let best = self.smallest_for(forecasts, 1.0);
            forecasts.iter().map(|it| it.log_chance(&best)).sum::<f64>() < libm::log(CONFLICT)
        };
        let (mut kept, nearest) = (self.forecasts.iter().collect::<Vec<_>>(), self.nearest());
        if !is_conflict(&kept) {
            return Vec::new();
        }
        // Those that are met most easily are the first to be tried without.
        kept.sort_by(|a, b| a.log_chance(&nearest).total_cmp(&b.log_chance(&nearest)));
        for at in (0..kept.len()).rev() {
            let left_out = kept.remove(at);
            if !is_conflict(&kept) {
                kept.insert(at, left_out);
            }
        }
        let mut indices: Vec<_> = kept.iter().map(|it| it.index).collect();
        indices.sort_unstable();
        indices
    }

    /// The axes that most surely move a requirement that is in doubt today the right way.
    pub fn bearing(&self) -> Vec<usize> {
        let today = today(self.axes);
        let doubts = self.forecasts.iter().filter(|it| it.log_chance(&today) < libm::log(0.9));
        let doubts: Vec<_> = doubts.map(|it| (it, it.model.at(&today))).collect();
        let help = |index: usize| {
            let (mut point, mut most) = (today.clone(), 0f64);
            for at in 0..self.axes[index].values.len() {
                point[index] = at;
                for (forecast, (mean, variance)) in &doubts {
                    let is_low = mean - forecast.ends[0] < forecast.ends[1] - mean;
                    let there = forecast.model.at(&point);
                    let gain = if is_low { there.0 - mean } else { mean - there.0 };
                    most = most.max(gain / (there.1 + variance).sqrt());
                }
            }
            most
        };
        let mut ranked: Vec<_> = (0..self.axes.len()).map(|index| (help(index), index)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let ranked = ranked.into_iter().take(CHOSEN[1]).enumerate();
        ranked
            .filter(|&(rank, (help, _))| rank < CHOSEN[0] || help > BEARS)
            .map(|it| it.1.1)
            .collect()
    }
}
