//! Plays a study, or one part of it, and adds its matches up into sums.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use setpiece_bots::Style;
use setpiece_sim::SetupError;

use super::budget::{FOLLOW_UP, search_and_trial};
use super::definition::{Question, Study};
use super::exploit::{clearly_wins, tactic_style};
use super::shard_index::ShardIndex;
use super::sums::{SeedSums, StudySums};
use crate::matches::{BatchError, MatchStats, ShotMap, Sides, thread_pool};
use crate::scenarios::{ScenarioResult, ScenarioSums};
use crate::stats::{MetricReading, PairedSums};
use crate::workers::{Progress, Workers};

/// A study, and what its matches showed.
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
        &self.sums.usual.shots
    }

    /// How each scenario went, if they were played.
    pub fn scenarios(&self) -> Vec<ScenarioResult> {
        self.sums.scenarios.iter().flat_map(ScenarioSums::results).collect()
    }

    /// The matches that each playbook or subject played, or the effort of a search alone.
    pub fn matches(&self) -> u32 {
        match self.study.question {
            Question::Worth(_) => 2 * self.study.seeds(),
            Question::Change { .. } => self.sums.usual.rows[0][0].pairs() as u32,
            Question::Sweep { .. } | Question::Exploit { .. } => self.study.conditions.matches,
        }
    }
}

impl Study {
    /// Plays all of it.
    pub fn run(self, workers: Workers<'_>) -> Result<StudyResult, BatchError> {
        Ok(StudyResult { sums: self.play(None, workers)?, study: self })
    }

    /// The most matches that a part of it plays. Each is later told of as played, recalled or
    /// skipped.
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
                2 * seeds(part) + search.map_or(0, |_| self.follow_up_size())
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
    /// usual play.
    fn follow_up_size(&self) -> u64 {
        u64::from(FOLLOW_UP.of(self.effort())) * if self.has_one_playbook() { 2 } else { 3 }
    }

    /// Plays one shard of it, or else the whole. What is quickest to give an answer comes first.
    pub(crate) fn play(
        &self,
        shard: Option<ShardIndex>,
        workers: Workers<'_>,
    ) -> Result<StudySums, BatchError> {
        let (mut sums, part) = (StudySums::empty(self), shard.unwrap_or(ShardIndex::WHOLE));
        let search = || self.is_searched_by(part).then(|| self.search(workers)).transpose();
        match &self.question {
            Question::Change { new_seed, scenario_trials, .. } => {
                if *scenario_trials > 0 && part.has(0) {
                    let playbooks = [0, 1].map(|at| &self.playbooks[at].playbook);
                    let seeds = [self.conditions.seed, *new_seed];
                    let played = ScenarioSums::play(playbooks, seeds, *scenario_trials, workers)?;
                    (workers.progress)(Progress::Scenarios(&played.results()));
                    sums.scenarios = Some(played);
                }
                self.play_pairs(shard, workers, &mut sums)?;
                sums.search = search()?;
                self.follow_up(workers, &mut sums)?;
            }
            Question::Sweep { .. } => self.play_pairs(shard, workers, &mut sums)?,
            Question::Worth(subjects) => {
                sums.search = search()?;
                self.play_denials(subjects, part, workers, &mut sums)?;
            }
            Question::Exploit { .. } => sums.search = search()?,
        }
        Ok(sums)
    }

    /// Plays the seeds on every playbook, look by look.
    fn play_pairs(
        &self,
        shard: Option<ShardIndex>,
        workers: Workers<'_>,
        sums: &mut StudySums,
    ) -> Result<(), BatchError> {
        let (metrics, pairs) = (self.metrics(), self.pairs());
        let usual = |index| Ok(Sides::usual(&self.batch(index).game(0)?));
        let usual = (0..self.playbooks.len()).map(usual).collect::<Result<Vec<_>, SetupError>>()?;
        let compare = |number, sums: &Mutex<&mut SeedSums>| {
            let lock = || sums.lock().unwrap_or_else(PoisonError::into_inner);
            let (mut first, mut readings) = (None, Vec::new());
            for (index, sides) in usual.iter().enumerate() {
                let played = match &first {
                    Some(played) if self.are_alike([0, index]) => {
                        workers.skip(1u32);
                        MatchStats::clone(played)
                    }
                    _ => MatchStats::of(&self.batch(index).game(number)?, sides, workers)?,
                };
                readings.push(metrics.read(index, &self.playbooks[index].playbook, &played));
                let shots = &mut lock().shots[index];
                played.shots.iter().for_each(|it| shots.record(it.square, it.scored));
                first.get_or_insert(played);
            }
            for (row, &[old, new]) in pairs.iter().enumerate() {
                let mut sums = lock();
                record(&mut sums.rows[row], &readings[old], &readings[new]);
                // The final state would not do: it holds moves' numbers and what is left of their
                // cooldowns, which can differ when play does not.
                sums.differing[row] += u32::from(readings[old] != readings[new]);
            }
            Ok::<_, BatchError>(())
        };

        let part = shard.unwrap_or(ShardIndex::WHOLE);
        let pool = thread_pool(workers.threads, part.seed_count(self.seeds()) as usize)?;
        let mut played = 0;
        for look in self.looks() {
            let (seeds, usual) = (played..part.seed_count(look), Mutex::new(&mut sums.usual));
            played = seeds.end;
            let seeds = seeds.into_par_iter().with_max_len(1);
            pool.install(|| seeds.try_for_each(|at| compare(part.nth_seed(at), &usual)))?;
            if shard.is_some() {
                let is_kept = self.stops_early && look < self.seeds();
                sums.looks.extend(is_kept.then(|| sums.usual.clone()));
            } else if matches!(self.question, Question::Change { .. }) {
                let so_far = StudyResult { study: self.clone(), sums: sums.clone() };
                (workers.progress)(Progress::SoFar(&so_far));
                if so_far.may_stop() {
                    workers.skip(2 * (self.seeds() - look));
                    break;
                }
            }
        }
        Ok(())
    }

    /// If the search found a tactic that clearly wins, tries that on the old playbook, and with both
    /// teams using it on the new.
    fn follow_up(&self, workers: Workers<'_>, sums: &mut StudySums) -> Result<(), BatchError> {
        let Some(found) = &sums.search else { return Ok(()) };
        if !clearly_wins(&found.trial) {
            workers.skip(self.follow_up_size());
            return Ok(());
        }
        if !self.has_one_playbook() {
            sums.on_old = Some(self.try_on_old(&found.tactic, workers)?);
        }
        let style = tactic_style(&found.tactic, &self.playbooks[self.searched()].playbook);
        sums.adapted = Some(self.play_adapted(style, workers)?);
        Ok(())
    }

    /// The first seeds of usual play on the new playbook, paired with both teams in this `style`.
    fn play_adapted(
        &self,
        style: Style,
        workers: Workers<'_>,
    ) -> Result<Vec<PairedSums>, BatchError> {
        let (metrics, last) = (self.metrics(), self.searched());
        let (batch, seeds) = (self.batch(last), FOLLOW_UP.of(self.effort()));
        let usual = Sides::usual(&batch.game(0)?);
        let adapted = Sides { styles: [vec![style.clone()], vec![style]], ..usual.clone() };
        let row = Mutex::new(vec![PairedSums::default(); metrics.all().len()]);
        thread_pool(workers.threads, seeds as usize)?.install(|| {
            (0..seeds).into_par_iter().with_max_len(1).try_for_each(|number| {
                let game = batch.game(number)?;
                let read = |sides| {
                    let stats = MatchStats::of(&game, sides, workers);
                    stats.map(|stats| metrics.read(last, &batch.playbook, &stats))
                };
                let [before, after] = [read(&usual)?, read(&adapted)?];
                record(&mut row.lock().unwrap_or_else(PoisonError::into_inner), &before, &after);
                Ok::<_, BatchError>(())
            })
        })?;
        Ok(row.into_inner().unwrap_or_else(PoisonError::into_inner))
    }
}

fn record(row: &mut [PairedSums], old: &[MetricReading], new: &[MetricReading]) {
    row.iter_mut().zip(old.iter().zip(new)).for_each(|(sum, (&old, &new))| sum.record(old, new));
}
