//! All that is kept of a study's matches, and how the parts of it add up.

use serde::{Deserialize, Serialize};

use super::budget::{FOLLOW_UP, TRIAL};
use super::definition::{Question, Study};
use super::denial::Adaptation;
use super::exploit::{TriedTactic, is_bounded, is_trial_of};
use super::shard_index::ShardIndex;
use crate::matches::ShotMap;
use crate::scenarios::ScenarioSums;
use crate::search::TacticTrial;
use crate::stats::PairedSums;

/// The sums in a subject's row: points, goals and uses.
pub(super) const WORTH_COLUMNS: usize = 3;

/// The sums of the matches that are dealt out by seed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct SeedSums {
    /// A row of metrics for each playbook after the first, paired with it; or one for each subject.
    /// A sweep has one more: its last value, paired with its first.
    pub rows: Vec<Vec<PairedSums>>,
    /// For each playbook.
    pub shots: Vec<ShotMap>,
    /// For each row of metrics, the seeds on which any of them differed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub differing: Vec<u32>,
}

/// All that is kept of a study's matches. What version 1 of the shard lacked is not written while it
/// is empty, since a shard's check is of its text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct StudySums {
    #[serde(flatten)]
    pub usual: SeedSums,
    /// In a shard of a study that stops early, what `usual` was at each look but the last. A shard
    /// cannot tell where the whole would stop, so the merge does.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub looks: Vec<SeedSums>,
    /// The search against usual play.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub search: Option<TriedTactic>,
    /// How a tactic that won on the new playbook did on the old.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub on_old: Option<TacticTrial>,
    /// A row of metrics on the new playbook: usual play, paired with both teams using that tactic.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub adapted: Option<Vec<PairedSums>>,
    /// For each subject, once its shard is in.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub adaptations: Vec<Option<Adaptation>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scenarios: Option<ScenarioSums>,
}

fn has_pairs(row: &[PairedSums], pairs: u32) -> bool {
    row.iter().all(|it| it.pairs() == u64::from(pairs))
}

impl SeedSums {
    fn add(&mut self, Self { rows, shots, differing }: &Self) {
        let rows = self.rows.iter_mut().flatten().zip(rows.iter().flatten());
        rows.for_each(|(sum, more)| sum.add(more));
        self.shots.iter_mut().zip(shots).for_each(|(sum, more)| sum.add(more));
        self.differing.truncate(differing.len());
        self.differing.iter_mut().zip(differing).for_each(|(sum, more)| *sum += more);
    }

    /// Whether they have the shape of `empty`, and each row has its number of `seeds`.
    fn fit(&self, empty: &Self, seeds: impl Fn(usize) -> u32) -> bool {
        self.rows.iter().map(Vec::len).eq(empty.rows.iter().map(Vec::len))
            && self.rows.iter().enumerate().all(|(at, row)| has_pairs(row, seeds(at)))
            && self.shots.len() == empty.shots.len()
            && self.shots.iter().all(ShotMap::has_every_square)
            && [0, empty.differing.len()].contains(&self.differing.len())
            && self.differing.iter().all(|&count| count <= seeds(0))
    }
}

impl StudySums {
    /// Sums of the right shape, with nothing in them.
    pub fn empty(study: &Study) -> Self {
        let (pairs, shots) = (study.pairs().len(), vec![ShotMap::default(); study.playbooks.len()]);
        let (rows, width, adapting) = match &study.question {
            Question::Worth(subjects) => (subjects.len(), WORTH_COLUMNS, study.searches),
            Question::Change { .. } | Question::Sweep { .. } | Question::Exploit { .. } => {
                (pairs, study.metrics().all().len(), false)
            }
        };
        let zeros = vec![vec![PairedSums::default(); width]; rows];
        Self {
            usual: SeedSums { rows: zeros, shots, differing: vec![0; pairs] },
            adaptations: if adapting { vec![None; rows] } else { Vec::new() },
            ..Self::default()
        }
    }

    /// Takes in another part's.
    pub fn add(&mut self, other: &Self) {
        fn fill<T: Clone>(ours: &mut Option<T>, theirs: &Option<T>) {
            *ours = ours.take().or_else(|| theirs.clone());
        }
        let Self { usual, looks, search, on_old, adapted, adaptations, scenarios } = other;
        self.usual.add(usual);
        self.looks.iter_mut().zip(looks).for_each(|(sum, more)| sum.add(more));
        fill(&mut self.search, search);
        fill(&mut self.on_old, on_old);
        fill(&mut self.adapted, adapted);
        fill(&mut self.scenarios, scenarios);
        self.adaptations.iter_mut().zip(adaptations).for_each(|(ours, theirs)| fill(ours, theirs));
    }

    /// Whether sums that were read from a file could be those of this part of the study.
    pub fn fit(&self, study: &Study, part: ShardIndex) -> bool {
        let empty = Self::empty(study);
        let seeds = |row| {
            let played = match study.question {
                Question::Worth(_) => study.seeds_of_subject(row, part),
                Question::Change { .. } | Question::Sweep { .. } | Question::Exploit { .. } => {
                    Some(part)
                }
            };
            played.map_or(0, |it| it.seed_count(study.seeds()))
        };
        let looks: Vec<_> =
            study.looks().filter(|&it| study.stops_early && it < study.seeds()).collect();
        let (effort, new) = (study.effort(), &study.playbooks[study.searched()].playbook);
        let follow_up = FOLLOW_UP.of(effort);
        let is_sound = |(row, adaptation): (usize, &Option<Adaptation>)| {
            adaptation.is_some() == (seeds(row) > 0)
                && adaptation.as_ref().and_then(Adaptation::tactic).is_none_or(is_bounded)
        };
        self.usual.fit(&empty.usual, seeds)
            && self.looks.len() == looks.len()
            && (self.looks.iter().zip(looks))
                .all(|(sums, look)| sums.fit(&empty.usual, |_| part.seed_count(look)))
            && self.search.is_some() == study.is_searched_by(part)
            && self.search.as_ref().is_none_or(|it| {
                is_bounded(&it.tactic) && is_trial_of(&it.trial, TRIAL.of(effort), new)
            })
            && (self.on_old.as_ref())
                .is_none_or(|it| is_trial_of(it, follow_up, &study.playbooks[0].playbook))
            && (self.adapted.as_ref()).is_none_or(|it| {
                it.len() == study.metrics().all().len() && has_pairs(it, follow_up)
            })
            && self.adaptations.len() == empty.adaptations.len()
            && self.adaptations.iter().enumerate().all(is_sound)
            && self.scenarios.is_some() == (study.scenario_trials() > 0 && part.has(0))
            && self.scenarios.as_ref().is_none_or(ScenarioSums::is_consistent)
    }
}
