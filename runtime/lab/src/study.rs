//! A question for the lab, the matches that answer it, and the sums that they leave.

use std::num::NonZero;
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use setpiece_playbook::{Playbook, Ticks};
use setpiece_sim::{Game, Pitch, Setup, SetupError, Team};

use crate::batch::pool;
use crate::record::Record;
use crate::stats::Paired;
use crate::{Batch, BatchError, Gate, Metrics, Part, ShotMap, Subject, worth};

/// Matches on one playbook. The squares of their ticks then add up within 64 bits.
pub const MAX_MATCHES: u32 = 10_000_000;
/// Values in a sweep.
pub const MAX_STOPS: usize = 32;

/// The matches that each playbook of a study plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Conditions {
    /// How many: from two to [`MAX_MATCHES`].
    pub matches: u32,
    /// Players in each team.
    pub team_size: u8,
    /// How long each lasts.
    pub ticks: u32,
    /// What each match's own seed is drawn from.
    pub seed: u64,
}

/// A playbook in a study.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Book {
    /// What to call it.
    pub label: String,
    /// The playbook.
    #[serde(with = "crate::shard::binary")]
    pub playbook: Arc<Playbook>,
}

/// What a study asks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Question {
    /// How the second playbook plays differently from the first.
    Change {
        /// The second playbook's seed.
        new_seed: u64,
        /// What the second playbook must meet.
        gate: Gate,
    },
    /// How play follows one value. The first playbook has it as it is, and the rest are the stops.
    Sweep {
        /// The value's name.
        key: String,
        /// The value in each playbook, in millionths, as the playbook has it.
        millionths: Vec<i64>,
        /// The names of the metrics to draw. With none, the report chooses.
        curves: Vec<String>,
    },
    /// What a team loses without some of the one playbook's moves.
    Worth(Vec<Subject>),
}

/// A question, and all that is needed to answer it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Study {
    /// What is asked.
    pub question: Question,
    /// Of which playbooks.
    pub books: Vec<Book>,
    /// In which matches.
    pub conditions: Conditions,
    /// What differs between the playbooks, for the reader.
    pub edits: Vec<String>,
}

/// All that is kept of a study's matches.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Sums {
    /// A row of metrics for each playbook after the first, paired with it; or one for each subject.
    /// A sweep has one more: its last value, paired with its first.
    pub rows: Vec<Vec<Paired>>,
    /// For each playbook.
    pub shots: Vec<ShotMap>,
}

/// A study whose matches have all been played.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub(crate) study: Study,
    pub(crate) sums: Sums,
}

impl Outcome {
    /// What was asked.
    pub fn study(&self) -> &Study {
        &self.study
    }

    /// Where the shots came from, on each playbook.
    pub fn shots(&self) -> &[ShotMap] {
        &self.sums.shots
    }
}

impl Study {
    /// Plays every match on up to `threads` threads, and calls `progress` as each one ends.
    pub fn run(
        self,
        threads: NonZero<usize>,
        progress: impl Fn() + Sync,
    ) -> Result<Outcome, BatchError> {
        Ok(Outcome { sums: self.play(Part::WHOLE, threads, progress)?, study: self })
    }

    /// How many matches a part of it plays, on all playbooks together.
    pub fn size(&self, part: Part) -> u64 {
        let each = match &self.question {
            Question::Worth(subjects) => 2 * subjects.len(),
            _ => self.books.len(),
        };
        u64::from(part.share(self.seeds())) * each as u64
    }

    /// The pitch that the playbook at `side` is played on.
    pub fn pitch(&self, side: usize) -> Result<Pitch, SetupError> {
        Ok(*self.batch(side).game(0)?.pitch())
    }

    /// How many seeds it plays. A subject plays each from both ends.
    pub(crate) fn seeds(&self) -> u32 {
        match self.question {
            Question::Worth(_) => self.conditions.matches.div_ceil(2).max(2),
            _ => self.conditions.matches,
        }
    }

    /// The playbooks that each row of the sums compares.
    pub(crate) fn pairs(&self) -> Vec<[usize; 2]> {
        let last = self.books.len() - 1;
        let ends = matches!(self.question, Question::Sweep { .. }).then_some([1, last]);
        (1..=last).map(|side| [0, side]).chain(ends).collect()
    }

    /// Sums of the right shape, with nothing in them.
    pub(crate) fn blank(&self) -> Sums {
        let (rows, width) = match &self.question {
            Question::Worth(subjects) => (subjects.len(), worth::WIDTH),
            _ => (self.pairs().len(), Metrics::of(&self.books).all().len()),
        };
        let shots = vec![ShotMap::default(); self.books.len()];
        Sums { rows: vec![vec![Paired::default(); width]; rows], shots }
    }

    /// The matches of the playbook at `side`.
    pub(crate) fn batch(&self, side: usize) -> Batch {
        let Conditions { matches, team_size, ticks, seed } = self.conditions;
        let mut setup = Setup::even(team_size);
        setup.length = Ticks(ticks);
        setup.seed = match self.question {
            Question::Change { new_seed, .. } if side > 0 => new_seed,
            _ => seed,
        };
        Batch { playbook: Arc::clone(&self.books[side].playbook), setup, matches }
    }

    /// Whether two playbooks play the very same matches.
    pub(crate) fn are_alike(&self, sides: [usize; 2]) -> bool {
        let [one, other] = sides.map(|side| self.batch(side));
        one.playbook.hash() == other.playbook.hash() && one.setup == other.setup
    }

    pub(crate) fn play(
        &self,
        part: Part,
        threads: NonZero<usize>,
        progress: impl Fn() + Sync,
    ) -> Result<Sums, BatchError> {
        let (sums, metrics) = (Mutex::new(self.blank()), Metrics::of(&self.books));
        let lock = || sums.lock().unwrap_or_else(PoisonError::into_inner);
        let record = |game: Game| {
            let record = Record::of(&game);
            progress();
            record
        };
        let pairs = self.pairs();
        let compare = |number| {
            let (mut first, mut readings) = (None, Vec::new());
            for (side, book) in self.books.iter().enumerate() {
                let played = match &first {
                    Some(played) if self.are_alike([0, side]) => {
                        progress();
                        Record::clone(played)
                    }
                    _ => record(self.batch(side).game(number)?),
                };
                readings.push(metrics.read(side, &book.playbook, &played));
                let shots = &mut lock().shots[side];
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
        let deny = |number, row: usize, subject: &Subject| {
            let moves = subject.moves(&self.books[0].playbook);
            let [home, away] = Team::BOTH.map(|team| {
                let mut batch = self.batch(0);
                batch.setup.denied[team.index()].clone_from(&moves);
                batch.game(number).map(record)
            });
            worth::record(&mut lock().rows[row], &moves, [home?, away?]);
            Ok(())
        };

        let subjects =
            if let Question::Worth(subjects) = &self.question { &subjects[..] } else { &[] };
        let each = subjects.len().max(1);
        let jobs = part.share(self.seeds()) as usize * each;
        pool(threads, jobs)?.install(|| {
            (0..jobs).into_par_iter().with_max_len(1).try_for_each(|job| {
                let (number, row) = (part.nth((job / each) as u32), job % each);
                subjects.get(row).map_or_else(|| compare(number), |it| deny(number, row, it))
            })
        })?;
        Ok(sums.into_inner().unwrap_or_else(PoisonError::into_inner))
    }
}
