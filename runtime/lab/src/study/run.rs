//! Plays a study, or one part of it, and adds its matches up into sums.

use std::num::NonZero;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use setpiece_bots::Style;
use setpiece_sim::SetupError;

use super::budget::{FOLLOW_UP, search_and_trial};
use super::definition::{Question, Study};
use super::exploit::{clearly_wins, tactic_style};
use super::progress::{Progress, Workers};
use super::shard_index::ShardIndex;
use super::sums::StudySums;
use crate::matches::{BatchError, MatchStats, ShotMap, Sides, thread_pool};
use crate::scenarios::{ScenarioResult, ScenarioSums};
use crate::stats::{MetricReading, PairedSums};

/// A study whose matches have all been played.
#[derive(Clone, Debug)]
pub struct StudyResult {
    pub(crate) study: Study,
    pub(crate) sums: StudySums,
}

impl StudyResult {
    /// What was asked.
    pub fn study(&self) -> &Study {
        &self.study
    }

    /// Where the shots came from, on each playbook.
    pub fn shots(&self) -> &[ShotMap] {
        &self.sums.shots
    }

    /// How each scenario went, if they were played.
    pub fn scenarios(&self) -> Vec<ScenarioResult> {
        self.sums.scenarios.iter().flat_map(ScenarioSums::results).collect()
    }

    /// The matches that each playbook or subject played, or the effort of a search alone.
    pub fn matches(&self) -> u32 {
        match self.study.question {
            Question::Worth(_) => 2 * self.study.seeds(),
            Question::Change { .. } | Question::Sweep { .. } | Question::Exploit { .. } => {
                self.study.conditions.matches
            }
        }
    }
}

impl Study {
    /// Plays every match on up to `threads` threads, and tells `progress` of each.
    pub fn run(
        self,
        threads: NonZero<usize>,
        progress: impl Fn(Progress) + Sync,
    ) -> Result<StudyResult, BatchError> {
        let sums = self.play(ShardIndex::WHOLE, Workers { threads, progress: &progress })?;
        Ok(StudyResult { sums, study: self })
    }

    /// The most matches that a part of it plays. Each is later told of as played or as skipped.
    pub fn size(&self, part: ShardIndex) -> u64 {
        let seeds = |part: ShardIndex| u64::from(part.seed_count(self.seeds()));
        let search = self.is_searched_by(part).then(|| search_and_trial(self.effort()));
        let rest = match &self.question {
            Question::Worth(subjects) => {
                let adapting = if self.searches { self.adapting_size() } else { 0 };
                let dealt = (0..subjects.len()).filter_map(|row| self.seeds_of_subject(row, part));
                dealt.map(|it| 2 * seeds(it) + adapting).sum()
            }
            Question::Change { .. } => {
                2 * seeds(part) + search.map_or(0, |_| self.follow_up_size(part))
            }
            Question::Sweep { .. } => seeds(part) * self.playbooks.len() as u64,
            Question::Exploit { .. } => 0,
        };
        search.unwrap_or(0) + rest
    }

    /// Whether this part plays the search against usual play. The first does, and so does any other
    /// that has a subject, since both teams may adopt what it finds.
    pub(crate) fn is_searched_by(&self, part: ShardIndex) -> bool {
        match &self.question {
            Question::Change { .. } => self.searches && part.has(0),
            Question::Exploit { .. } => part.has(0),
            Question::Worth(all) => self.searches && part.seed_count(all.len() as u32) > 0,
            Question::Sweep { .. } => false,
        }
    }

    /// The matches that follow a tactic's win. Those in which both teams use it are paired with
    /// usual play, which a shard must play again for the seeds of other shards.
    fn follow_up_size(&self, part: ShardIndex) -> u64 {
        let each = FOLLOW_UP.of(self.effort());
        let on_old = if self.has_one_playbook() { 0 } else { each };
        u64::from(on_old) + u64::from(each) + u64::from(each - part.seed_count(each))
    }

    pub(crate) fn play(
        &self,
        part: ShardIndex,
        workers: Workers<'_>,
    ) -> Result<StudySums, BatchError> {
        let mut sums = StudySums::empty(self);
        sums.search = self.is_searched_by(part).then(|| self.search(workers)).transpose()?;
        match &self.question {
            Question::Change { new_seed, .. } => {
                let [old, new] = [0, 1].map(|at| &self.playbooks[at].playbook);
                let winner = sums.search.as_ref().filter(|it| clearly_wins(&it.trial));
                let style = winner.map(|it| tactic_style(&it.tactic, new));
                match winner {
                    Some(_) if self.has_one_playbook() => {}
                    Some(winner) => sums.on_old = Some(self.try_on_old(&winner.tactic, workers)?),
                    None if sums.search.is_some() => workers.skip(self.follow_up_size(part)),
                    None => {}
                }
                self.play_pairs(part, style, workers, &mut sums)?;
                let (trials, seeds) = (self.scenario_trials(), [self.conditions.seed, *new_seed]);
                let scenarios = || ScenarioSums::play([old, new], seeds, trials, workers.threads);
                sums.scenarios = (trials > 0 && part.has(0)).then(scenarios).transpose()?;
            }
            Question::Sweep { .. } => self.play_pairs(part, None, workers, &mut sums)?,
            Question::Worth(subjects) => self.play_denials(subjects, part, workers, &mut sums)?,
            Question::Exploit { .. } => {}
        }
        Ok(sums)
    }

    /// Plays this part's seeds on every playbook. With a style that is `adopted`, the study's first
    /// seeds are also played on the last playbook with both teams in it.
    fn play_pairs(
        &self,
        part: ShardIndex,
        adopted: Option<Style>,
        workers: Workers<'_>,
        sums: &mut StudySums,
    ) -> Result<(), BatchError> {
        let (metrics, pairs, last) = (self.metrics(), self.pairs(), self.searched());
        let usual = |index| Ok(Sides::usual(&self.batch(index).game(0)?));
        let usual = (0..=last).map(usual).collect::<Result<Vec<_>, SetupError>>()?;
        let adapted =
            adopted.map(|it| Sides { styles: [vec![it.clone()], vec![it]], ..usual[last].clone() });
        let adapted_seeds = adapted.as_ref().map_or(0, |_| FOLLOW_UP.of(self.effort()));
        sums.adapted = adapted.as_ref().map(|_| vec![PairedSums::default(); metrics.all().len()]);

        let sums = Mutex::new(sums);
        let lock = || sums.lock().unwrap_or_else(PoisonError::into_inner);
        let observe = |index: usize, sides: &Sides, number| {
            let game = self.batch(index).game(number)?;
            let stats = MatchStats::of(&game, sides.squad(&game));
            workers.played();
            Ok::<_, SetupError>(stats)
        };
        let read =
            |index: usize, stats: &_| metrics.read(index, &self.playbooks[index].playbook, stats);
        let adapt = |number, in_usual_play: &[MetricReading]| {
            let Some(sides) = adapted.as_ref().filter(|_| number < adapted_seeds) else {
                return Ok(());
            };
            let readings = read(last, &observe(last, sides, number)?);
            lock().adapted.iter_mut().for_each(|row| record(row, in_usual_play, &readings));
            Ok::<_, SetupError>(())
        };
        let compare = |number| {
            let (mut first, mut readings) = (None, Vec::new());
            for (index, sides) in usual.iter().enumerate() {
                let played = match &first {
                    Some(played) if self.are_alike([0, index]) => {
                        workers.skip(1u32);
                        MatchStats::clone(played)
                    }
                    _ => observe(index, sides, number)?,
                };
                readings.push(read(index, &played));
                let shots = &mut lock().shots[index];
                played.shots.iter().for_each(|it| shots.record(it.square, it.scored.is_some()));
                first.get_or_insert(played);
            }
            for (row, &[old, new]) in pairs.iter().enumerate() {
                let mut sums = lock();
                record(&mut sums.rows[row], &readings[old], &readings[new]);
                // The final state would not do: it holds moves' numbers and what is left of their
                // cooldowns, which can differ when play does not.
                sums.differing[row] += u32::from(readings[old] != readings[new]);
            }
            adapt(number, &readings[last])
        };

        let own = part.seed_count(self.seeds());
        thread_pool(workers.threads, (own + adapted_seeds) as usize)?.install(|| {
            let seeds = (0..own).into_par_iter().with_max_len(1);
            seeds.try_for_each(|at| compare(part.nth_seed(at)))?;
            let seeds = (0..adapted_seeds).into_par_iter().with_max_len(1);
            seeds.filter(|&number| !part.has(number)).try_for_each(|number| {
                adapt(number, &read(last, &observe(last, &usual[last], number)?))
            })
        })?;
        Ok(())
    }
}

fn record(row: &mut [PairedSums], old: &[MetricReading], new: &[MetricReading]) {
    row.iter_mut().zip(old.iter().zip(new)).for_each(|(sum, (&old, &new))| sum.record(old, new));
}
