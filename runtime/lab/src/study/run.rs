//! Plays a study's matches, and adds them up into sums.

use std::num::NonZero;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use setpiece_playbook::MoveId;
use setpiece_sim::{Game, SetupError, Team};

use super::definition::{Question, Study, WorthSubject};
use super::shard_index::ShardIndex;
use crate::matches::{BatchError, MatchStats, ShotMap, Sides, thread_pool};
use crate::stats::PairedSums;

/// The sums in a subject's row: points, goals and uses.
const WORTH_COLUMNS: usize = 3;

/// All that is kept of a study's matches.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct StudySums {
    /// A row of metrics for each playbook after the first, paired with it; or one for each subject.
    /// A sweep has one more: its last value, paired with its first.
    pub rows: Vec<Vec<PairedSums>>,
    /// For each playbook.
    pub shots: Vec<ShotMap>,
}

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

    /// The matches that each playbook or subject played.
    pub fn matches(&self) -> u32 {
        let ends = match self.study.question {
            Question::Worth(_) => 2,
            Question::Change { .. } | Question::Sweep { .. } => 1,
        };
        self.study.seeds() * ends
    }
}

impl Study {
    /// Plays every match on up to `threads` threads, and calls `progress` as each one ends.
    pub fn run(
        self,
        threads: NonZero<usize>,
        progress: impl Fn() + Sync,
    ) -> Result<StudyResult, BatchError> {
        Ok(StudyResult { sums: self.play(ShardIndex::WHOLE, threads, progress)?, study: self })
    }

    /// Sums of the right shape, with nothing in them.
    pub(crate) fn empty_sums(&self) -> StudySums {
        let (rows, width) = match &self.question {
            Question::Worth(subjects) => (subjects.len(), WORTH_COLUMNS),
            Question::Change { .. } | Question::Sweep { .. } => {
                (self.pairs().len(), self.metrics().all().len())
            }
        };
        let shots = vec![ShotMap::default(); self.playbooks.len()];
        StudySums { rows: vec![vec![PairedSums::default(); width]; rows], shots }
    }

    pub(crate) fn play(
        &self,
        part: ShardIndex,
        threads: NonZero<usize>,
        progress: impl Fn() + Sync,
    ) -> Result<StudySums, BatchError> {
        let (sums, metrics) = (Mutex::new(self.empty_sums()), self.metrics());
        let lock = || sums.lock().unwrap_or_else(PoisonError::into_inner);
        let usual = |index| Ok(Sides::usual(&self.batch(index).game(0)?));
        let sides = (0..self.playbooks.len()).map(usual).collect::<Result<Vec<_>, SetupError>>()?;
        let observe = |index: usize, game: Game| {
            let stats = MatchStats::of(&game, sides[index].squad(&game));
            progress();
            stats
        };
        let pairs = self.pairs();
        let compare = |number| {
            let (mut first, mut readings) = (None, Vec::new());
            for (index, labelled) in self.playbooks.iter().enumerate() {
                let played = match &first {
                    Some(played) if self.are_alike([0, index]) => {
                        progress();
                        MatchStats::clone(played)
                    }
                    _ => observe(index, self.batch(index).game(number)?),
                };
                readings.push(metrics.read(index, &labelled.playbook, &played));
                let shots = &mut lock().shots[index];
                played
                    .shots
                    .iter()
                    .for_each(|shot| shots.record(shot.square, shot.scored.is_some()));
                first.get_or_insert(played);
            }
            for (row, &[old, new]) in lock().rows.iter_mut().zip(&pairs) {
                let each = row.iter_mut().zip(readings[old].iter().zip(&readings[new]));
                each.for_each(|(sum, (&old, &new))| sum.record(old, new));
            }
            Ok::<_, SetupError>(())
        };
        let deny = |number, row: usize, subject: &WorthSubject| {
            let moves = subject.moves(&self.playbooks[0].playbook);
            let [home, away] = Team::BOTH.map(|team| {
                let mut batch = self.batch(0);
                batch.setup.denied[team.index()].clone_from(&moves);
                batch.game(number).map(|game| observe(0, game))
            });
            record_worth(&mut lock().rows[row], &moves, [home?, away?]);
            Ok(())
        };

        let subjects = match &self.question {
            Question::Worth(subjects) => &subjects[..],
            Question::Change { .. } | Question::Sweep { .. } => &[],
        };
        let each = subjects.len().max(1);
        let jobs = part.seed_count(self.seeds()) as usize * each;
        thread_pool(threads, jobs)?.install(|| {
            (0..jobs).into_par_iter().with_max_len(1).try_for_each(|job| {
                let (number, row) = (part.nth_seed((job / each) as u32), job % each);
                subjects.get(row).map_or_else(|| compare(number), |it| deny(number, row, it))
            })
        })?;
        Ok(sums.into_inner().unwrap_or_else(PoisonError::into_inner))
    }
}

/// Adds one seed's two matches: with `moves` denied to the home team, and then to the away team.
fn record_worth(row: &mut [PairedSums], moves: &[MoveId], ends: [MatchStats; 2]) {
    // Each is for the team that has the moves, and then the team that does not.
    let (mut points, mut goals, mut uses) = ([0; 2], [0; 2], [0; 2]);
    for (denied, MatchStats { totals, .. }) in ends.iter().enumerate() {
        let teams = [totals.teams[1 - denied], totals.teams[denied]];
        for side in 0..2 {
            points[side] += 1 + teams[side].wins - teams[1 - side].wins;
            goals[side] += teams[side].goals;
        }
        uses[0] += moves.iter().map(|id| totals.moves[usize::from(id.0)].uses).sum::<u64>();
    }
    for (sums, [with, without]) in row.iter_mut().zip([points, goals, uses]) {
        sums.record([with, 0], [without, 0]);
    }
}
