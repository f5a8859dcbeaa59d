//! The matches that a tuning has played, and the choice of the next ones.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;
use setpiece_playbook::Playbook;

use super::model::{Curves, Model, Observation};
use super::outlook::{Forecast, Outlook};
use super::requirements::{Requirement, Requirements};
use super::space::{Point, today};
use super::survey::MATCHES_A_POINT;
use super::{Tuning, TuningStage};
use crate::matches::{BatchError, thread_pool};
use crate::stats::{PairedSums, Sample};
use crate::study::budget;
use crate::workers::{Progress, Workers};

/// The chance that is asked of the first point after the survey. It is low, so that small edits are
/// tried before they are known to work.
const BOLD: f64 = 0.2;
/// The chance that is asked in the end, so that later runs of the lab pass too.
const SURE: f64 = 0.9;
/// Ranges may be too narrow for that. A point that has been played at length needs only this.
const EVEN: f64 = 0.5;
/// With less chance than this at the best point, no values will do.
const HOPELESS: f64 = 0.01;
/// A requirement is modelled once some point is within this many standard errors of breaking it.
const IN_DOUBT: f64 = 1.0;
/// The points that may be played at length once the rounds' matches are spent.
const LAST_TRIES: u32 = 2;
const MAX_MODELS: usize = 24;
/// The most points that are chosen in one go, which also bounds the models.
const MAX_ROUNDS: usize = 120;

/// Matches at one point that were not on the common seeds, by requirement.
type FreshSamples = (Point, Vec<Option<Sample>>);

pub(super) struct TuningSearch<'a> {
    tuning: &'a Tuning<'a>,
    workers: Workers<'a>,
    curves: &'a Curves<'a>,
    pub requirements: Requirements,
    /// For each point and requirement, the sums of the first so many of the common seeds.
    common: BTreeMap<Point, Vec<PairedSums>>,
    fresh: Vec<FreshSamples>,
    refused: BTreeSet<Point>,
    /// The axes that may move. There are none before the survey.
    pub free: Vec<usize>,
    may_choose_again: bool,
    /// The sizes of each requirement's last model, from which its next is fitted.
    sizes: BTreeMap<usize, Vec<f64>>,
    /// The matches so far, and those of them that each point played in the rounds.
    pub matches: u64,
    in_rounds: u32,
}

impl<'a> TuningSearch<'a> {
    pub fn new(tuning: &'a Tuning<'a>, curves: &'a Curves<'a>, workers: Workers<'a>) -> Self {
        Self {
            tuning,
            workers,
            curves,
            requirements: Requirements::of(tuning),
            common: BTreeMap::new(),
            fresh: Vec::new(),
            refused: BTreeSet::new(),
            free: Vec::new(),
            may_choose_again: tuning.chooses,
            sizes: BTreeMap::new(),
            matches: 0,
            in_rounds: 0,
        }
    }

    fn share(&self, share: budget::Share) -> u32 {
        share.of(self.tuning.conditions.matches)
    }

    fn played_at(&self, point: &Point) -> u32 {
        self.common.get(point).and_then(|sums| sums.first()).map_or(0, |sums| sums.pairs() as u32)
    }

    /// The playbook at a point, if it compiles.
    pub fn playbook(&mut self, point: &Point) -> Option<Arc<Playbook>> {
        let playbook = (self.tuning.playbook_at)(point);
        self.refused.extend(playbook.is_none().then(|| point.clone()));
        playbook
    }

    /// Brings a point up to this many of the common seeds.
    fn play(&mut self, point: &Point, matches: u32) -> Result<(), BatchError> {
        let Some(playbook) = self.playbook(point) else { return Ok(()) };
        let (sums, at) = (
            self.common.entry(point.clone()).or_default(),
            (&playbook, self.tuning.conditions.seed),
        );
        self.matches += self.requirements.top_up(self.tuning, at, matches, sums, self.workers)?;
        Ok(())
    }

    fn start(&self, stage: TuningStage, matches: u32, requirements: usize) {
        (self.workers.progress)(Progress::Stage(stage, u64::from(matches) * requirements as u64));
    }

    /// How many matches one seed takes: one of usual play, and one for each tactic.
    pub fn matches_a_seed(&self) -> usize {
        let ranges = self.requirements.columns.len();
        self.requirements.all.len() - ranges + ranges.min(1)
    }

    /// Plays the playbook as it is, and says whether it seems to meet every range.
    pub fn seems_met_today(&mut self) -> Result<bool, BatchError> {
        let (today, matches) = (today(&self.tuning.axes), self.share(budget::TODAY));
        self.start(TuningStage::Today, matches, self.matches_a_seed());
        self.play(&today, matches)?;
        let mut all =
            self.requirements.all.iter().zip(self.common.get(&today).into_iter().flatten());
        Ok(all.all(|(it, sums)| it.sample(sums, 0).is_none_or(|sample| it.breach(sample) <= 0.0)))
    }

    /// Takes in the survey's usual play from shards.
    pub fn take_survey(&mut self, sums: Vec<Vec<PairedSums>>) {
        for (point, sums) in self.tuning.survey().0.into_iter().zip(sums) {
            let matches = sums.first().map_or(0, PairedSums::pairs);
            let more = matches.saturating_sub(self.played_at(&point).into());
            if more > 0 {
                self.matches += more;
                self.common.insert(point, sums);
            }
        }
    }

    /// Plays the survey for each requirement that it has not been played for, and frees the axes
    /// that may move.
    pub fn play_survey(&mut self) -> Result<(), BatchError> {
        let (points, mut each) = self.tuning.survey();
        if !self.requirements.all[self.requirements.columns.len()..].is_empty() {
            // No shard can have played a tactic, so a long survey is not repeated for one.
            each = each.min(MATCHES_A_POINT);
        }
        let of_today = self.share(budget::TODAY);
        let size = each * points.len() as u32 + of_today;
        self.start(TuningStage::Survey, size, self.matches_a_seed());
        self.play(&today(&self.tuning.axes), of_today)?;
        points.iter().try_for_each(|point| self.play(point, each))?;
        let freed = match self.tuning.chooses {
            true => self.look(|outlook| outlook.bearing())?,
            false => (0..self.tuning.axes.len()).collect(),
        };
        self.set_free(freed);
        Ok(())
    }

    fn set_free(&mut self, more: Vec<usize>) {
        self.free.extend(more);
        self.free.sort_unstable();
        self.free.dedup();
    }

    /// Tries both ends of each axis that was not chosen, from the nearest point so far, and frees
    /// those that help. A value may bear on nothing until another has been mended.
    fn choose_again(&mut self) -> Result<(), BatchError> {
        let (nearest, each) =
            (self.look(|outlook| outlook.nearest())?, self.share(budget::SURVEY).div_ceil(2));
        let held =
            self.tuning.axes.iter().enumerate().filter(|(index, _)| !self.free.contains(index));
        let ends = held.flat_map(|(index, axis)| axis.ends.map(|end| (index, end)));
        let points =
            ends.map(|(index, end)| [&nearest[..index], &[end], &nearest[index + 1..]].concat());
        let (points, known) = (points.collect::<Vec<_>>(), self.share(budget::TODAY));
        self.start(TuningStage::Survey, each * points.len() as u32 + known, self.matches_a_seed());
        self.play(&nearest, known)?;
        points.iter().try_for_each(|point| self.play(point, each))?;
        let missed = self.look(|outlook| outlook.missed(&nearest))?;
        self.in_rounds = if missed.is_empty() { self.in_rounds } else { 0 };
        self.set_free(missed);
        Ok(())
    }

    /// Adds a requirement, with what fresh seeds showed of it at one point.
    pub fn require(&mut self, requirement: Requirement, point: &Point, sums: &PairedSums) {
        let mut samples = vec![None; self.requirements.all.len()];
        samples.push(requirement.sample(sums, 0));
        self.requirements.all.push(requirement);
        self.fresh.push((point.clone(), samples));
        self.in_rounds = 0;
    }

    /// Adds what fresh seeds showed of the ranges, from the second side of a row of every metric.
    pub fn learn(&mut self, point: &Point, row: &[PairedSums]) {
        // The next proposal needs matches of its own.
        let left = self.share(budget::ALL_ROUNDS).saturating_sub(self.share(budget::AT_LENGTH));
        self.in_rounds = self.in_rounds.min(left);
        let ranges = self.requirements.all.iter().zip(&self.requirements.columns);
        self.fresh.push((point.clone(), ranges.map(|(it, &at)| it.sample(&row[at], 1)).collect()));
    }

    /// Plays the most promising point again and again, and gives the first that is likely enough to
    /// be confirmed. It gives none if no point is, or when its matches are spent.
    pub fn narrow(&mut self) -> Result<Option<Point>, BatchError> {
        let [round, bold, most] =
            [budget::ROUND, budget::BOLD_ROUNDS, budget::ALL_ROUNDS].map(|it| self.share(it));
        let [known, at_length] = [budget::TODAY, budget::AT_LENGTH].map(|it| self.share(it));
        self.start(TuningStage::Search, most.saturating_sub(self.in_rounds), self.matches_a_seed());
        for _ in 0..MAX_ROUNDS {
            let along = (f64::from(self.in_rounds) / f64::from(bold)).min(1.0);
            let (point, chance) = self.look(|outlook| {
                let point = outlook.smallest_with(BOLD + (SURE - BOLD) * along);
                let chance = outlook.chance(&point);
                (point, chance)
            })?;
            if along >= 1.0 && chance < BOLD && std::mem::take(&mut self.may_choose_again) {
                self.choose_again()?;
                return self.narrow();
            }
            let (played, is_spent) = (self.played_at(&point), self.in_rounds >= most);
            let is_settled = played >= at_length;
            if along >= 1.0 && played >= 2 * round && chance >= if is_settled { EVEN } else { SURE }
            {
                return Ok(Some(point));
            }
            // It gives up only on a best point that it has played at length.
            let is_ending = is_spent || along >= 1.0 && played >= known && chance < HOPELESS;
            if is_ending && is_settled || self.in_rounds >= most + LAST_TRIES * at_length {
                break;
            }
            let more = match (is_ending, along < 1.0) {
                (true, _) => at_length - played,
                (false, true) => round,
                (false, false) => played.clamp(round, known.max(round)),
            };
            self.play(&point, played + more)?;
            self.in_rounds += more;
        }
        Ok(None)
    }

    fn observations(&self, index: usize) -> Vec<Observation<'_>> {
        let requirement = &self.requirements.all[index];
        let common = self.common.iter().filter_map(|(point, sums)| {
            let sample = requirement.sample(sums.get(index)?, 0)?;
            Some(Observation { point, sample, on_common_seeds: true })
        });
        let fresh = self.fresh.iter().filter_map(|(point, samples)| {
            Some(Observation { point, sample: (*samples.get(index)?)?, on_common_seeds: false })
        });
        common.chain(fresh).collect()
    }

    /// Fits a model to each requirement that is in doubt, and asks something of them.
    pub fn look<T: Send>(
        &mut self,
        ask: impl FnOnce(&Outlook<'_>) -> T + Send,
    ) -> Result<T, BatchError> {
        let (all, today) = (&self.requirements.all, today(&self.tuning.axes));
        let doubts = all.iter().enumerate().filter_map(|(index, requirement)| {
            let seen = self.observations(index);
            let breach = |it: &Observation<'_>| requirement.breach(it.sample);
            let worst = seen.iter().map(breach).max_by(f64::total_cmp)?;
            let is_tried = |it: &Observation<'_>| !it.on_common_seeds || *it.point == today;
            let is_broken = seen.iter().any(|it| is_tried(it) && breach(it) > 0.0);
            (worst > -IN_DOUBT).then_some(((is_broken, worst), index, seen))
        });
        let mut doubts: Vec<_> = doubts.collect();
        // What today's values or a proposal break comes before what only a far corner does.
        doubts.sort_by(|(a, ..), (b, ..)| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)));
        doubts.truncate(MAX_MODELS);
        let (answer, sizes) = thread_pool(self.workers.threads, MAX_MODELS)?.install(|| {
            let forecasts = doubts.par_iter().map(|(_, index, seen)| {
                let model = Model::fit(self.curves, seen, self.sizes.get(index).map(Vec::as_slice));
                Forecast::new(
                    *index,
                    model,
                    all[*index].played_ends(),
                    self.tuning.confirming_matches(),
                )
            });
            let outlook = Outlook {
                axes: &self.tuning.axes,
                free: &self.free,
                refused: &self.refused,
                played: self.common.keys().collect(),
                forecasts: forecasts.collect(),
            };
            (
                ask(&outlook),
                outlook.forecasts.into_iter().map(|it| (it.index, it.model.sizes)).collect(),
            )
        });
        self.sizes = sizes;
        Ok(answer)
    }
}
