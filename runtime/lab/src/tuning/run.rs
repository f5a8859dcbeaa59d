//! Plays a tuning to its end: proposes values, confirms them on fresh seeds, and measures each edit.

use std::sync::Arc;

use setpiece_playbook::{Playbook, Ticks};
use setpiece_sim::PlayerId;
use setpiece_sim::internal::PlayerRng;

use super::model::Curves;
use super::requirements::Requirement;
use super::search::TuningSearch;
use super::space::{Point, today};
use super::survey::Survey;
use super::{Contribution, Tuning, TuningResult, TuningStage};
use crate::matches::BatchError;
use crate::stats::{ALPHA, ConfidenceLevel, PairedSums};
use crate::study::{LabelledPlaybook, MatchConditions, Question, ShardIndex, Study, StudyResult};
use crate::workers::{Progress, Workers};

/// The most proposals that are tried on fresh seeds.
const MAX_PROPOSALS: u32 = 4;
/// Where `expect.toml` sets no limit, an edit may not bring a tactic to win more than this.
const USUAL_LIMIT: f64 = 0.6;

/// Why a proposal is not the answer.
enum Objection {
    Range,
    /// With the tactic's points in its trial.
    Exploit(Requirement, PairedSums),
}

impl Tuning<'_> {
    /// Looks for the smallest edit that meets the expectations. A `survey` from shards saves playing
    /// that, and changes nothing in the result.
    pub fn run(
        &self,
        mut survey: Option<Survey>,
        workers: Workers<'_>,
    ) -> Result<TuningResult, BatchError> {
        let (curves, today) = (Curves::new(&self.axes), today(&self.axes));
        let mut search = TuningSearch::new(self, &curves, workers);
        let (mut proposal, mut is_surveyed) =
            (search.seems_met_today()?.then(|| today.clone()), false);
        let (mut proposals, mut confirming_matches) = (0, 0);
        loop {
            if proposal.is_none() {
                if !std::mem::replace(&mut is_surveyed, true) {
                    survey.take().into_iter().for_each(|it| search.take_survey(it.0));
                    search.play_survey()?;
                }
                proposal = search.narrow()?;
            }
            proposals += 1;
            let is_last = proposal.is_none() || proposals == MAX_PROPOSALS;
            let point = match proposal.take() {
                Some(point) => point,
                None => search.look(|outlook| outlook.nearest())?,
            };
            let (point, playbook) = match search.playbook(&point) {
                Some(playbook) => (point, playbook),
                None => (today.clone(), Arc::clone(&self.today.playbook)),
            };
            let (confirmation, objection) = self.confirm(&playbook, proposals, workers)?;
            confirming_matches += u64::from(confirmation.matches());
            search.learn(&point, &confirmation.sums.usual.rows[0]);
            // One run in several may land inside by luck. So a later proposal, or one that the search
            // had no faith in, must also be inside by all of the matches together.
            let is_first = proposals == 1 && !is_last;
            let passed =
                objection.is_none() && (is_first || search.look(|it| it.is_inside(&point))?);
            if let Some(Objection::Exploit(requirement, points)) = objection {
                search.require(requirement, &point, &points);
                is_surveyed = false;
            }
            if passed || is_last {
                let conflict = if passed { Vec::new() } else { search.look(|it| it.conflict())? };
                return Ok(TuningResult {
                    passed,
                    contributions: self.contributions(
                        &mut search,
                        &point,
                        &confirmation,
                        workers,
                    )?,
                    conflict: conflict
                        .iter()
                        .map(|&at| search.requirements.all[at].clone())
                        .collect(),
                    varied: search.free,
                    search_matches: search.matches,
                    confirming_matches,
                    proposals,
                    point,
                    axes: self.axes.clone(),
                    patch: Vec::new(),
                    effects: Vec::new(),
                    warnings: Vec::new(),
                    confirmation,
                });
            }
        }
    }

    /// However short the search, a confirmation has the matches that make a range count.
    pub(super) fn confirming_matches(&self) -> u32 {
        self.conditions.matches.max(self.expectations.enough_matches)
    }

    /// Runs the lab on a proposal, on seeds of its own. Only one that meets the ranges is searched.
    fn confirm(
        &self,
        playbook: &Arc<Playbook>,
        number: u32,
        workers: Workers<'_>,
    ) -> Result<(StudyResult, Option<Objection>), BatchError> {
        // It is short enough to type after `--seed`, and for any reader of JSON.
        let seed =
            PlayerRng::new(self.conditions.seed, Ticks(number), PlayerId(u8::MAX)).bits() >> 32;
        let (expectations, matches) = (self.expectations.clone(), self.confirming_matches());
        let tuned = LabelledPlaybook::new("tuned".to_owned(), Arc::clone(playbook));
        let usual_play = Study {
            question: Question::Change { new_seed: seed, expectations, scenario_trials: 0 },
            playbooks: vec![self.today.clone(), tuned],
            conditions: MatchConditions { matches, seed, ..self.conditions },
            edits: Vec::new(),
            searches: false,
            stops_early: true,
        };
        let run = |stage, study: Study| {
            (workers.progress)(Progress::Stage(stage, study.size(ShardIndex::WHOLE)));
            study.run(workers)
        };
        let result = run(TuningStage::Confirming, usual_play)?;
        if result.range_checks().iter().any(|it| it.status.fails()) {
            return Ok((result, Some(Objection::Range)));
        }
        if !self.searches {
            return Ok((result, None));
        }
        let result = run(TuningStage::Exploits, Study { searches: true, ..result.study })?;
        let objection = exploit_objection(&result);
        Ok((result, objection))
    }

    /// Plays the answer without each of its edits in turn, on the confirmation's seeds.
    fn contributions(
        &self,
        search: &mut TuningSearch<'_>,
        point: &Point,
        confirmation: &StudyResult,
        workers: Workers<'_>,
    ) -> Result<Vec<Contribution>, BatchError> {
        let (today, seed) = (today(&self.axes), confirmation.study.conditions.seed);
        let edited: Vec<_> = (0..point.len()).filter(|&axis| point[axis] != today[axis]).collect();
        if edited.is_empty() {
            return Ok(Vec::new());
        }
        let matches = confirmation.matches();
        let size = u64::from(matches) * ((edited.len() + 2) * search.matches_a_seed()) as u64;
        (workers.progress)(Progress::Stage(TuningStage::Contributions, size));
        let level = ConfidenceLevel::new(ALPHA, matches.into());
        let mut measure = |point: &Point| {
            let Some(playbook) = search.playbook(point) else { return Ok(Vec::new()) };
            let (mut sums, all) = (Vec::new(), &search.requirements);
            all.top_up(self, (&playbook, seed), matches, &mut sums, workers)?;
            let found = all.all.iter().zip(sums).map(|(it, sums)| {
                let found = sums.value(0, it.is_share(), level);
                (it.clone(), found.map(|found| found.times(it.scale)))
            });
            Ok::<Vec<_>, BatchError>(found.collect())
        };
        let (before, after, mut contributions) = (measure(&today)?, measure(point)?, Vec::new());
        for axis in edited {
            let mut undone = point.clone();
            undone[axis] = today[axis];
            for (at, (requirement, without)) in measure(&undone)?.into_iter().enumerate() {
                let is_outside = |found: Option<crate::Estimate>| {
                    found.is_some_and(|it| !requirement.holds(it.value))
                };
                if let Some((without, with)) = without.zip(after[at].1)
                    && [before[at].1, Some(without), Some(with)].into_iter().any(is_outside)
                {
                    let difference = with.less(without);
                    let (without, with) = (without.value, with.value);
                    contributions.push(Contribution {
                        axis,
                        requirement,
                        without,
                        with,
                        difference,
                    });
                }
            }
        }
        Ok(contributions)
    }
}

/// The tactic that rules a proposal out, if the search found one.
fn exploit_objection(result: &StudyResult) -> Option<Objection> {
    let (exploit, found) = result.exploit().zip(result.sums.search.as_ref())?;
    let limit = match &exploit.check {
        Some((limit, status)) => status.fails().then(|| limit.max())?,
        None => {
            let on_old = exploit.winner?.on_old.filter(|it| it.origin.blames_the_change())?;
            Some(on_old.win_rate.high.max(USUAL_LIMIT)).filter(|&it| exploit.win_rate.value > it)?
        }
    };
    Some(Objection::Exploit(
        Requirement::win_rate(found.tactic.clone(), limit),
        found.trial.points(),
    ))
}
