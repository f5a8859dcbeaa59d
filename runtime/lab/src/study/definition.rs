//! What a study is: its question, its playbooks, and the matches that answer it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use setpiece_playbook::{MoveId, Playbook, Ticks};
use setpiece_sim::{Pitch, Setup, SetupError};

use super::edits::PlaybookEdits;
use super::expectations::StudyExpectations;
use crate::matches::Batch;
use crate::metrics::MetricList;

/// The most matches on one playbook. It keeps the sum of the squares of their ticks within 64 bits.
pub const MAX_MATCHES: u32 = 10_000_000;
/// The most values in a sweep.
pub const MAX_SWEEP_STEPS: usize = 32;

/// The matches that each playbook of a study plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MatchConditions {
    /// How many: from two to [`MAX_MATCHES`].
    pub matches: u32,
    /// Players in each team.
    pub team_size: u8,
    /// How long each lasts.
    pub ticks: u32,
    /// What each match's own seed is drawn from.
    pub seed: u64,
}

impl MatchConditions {
    /// These matches on one playbook, drawn from `seed`.
    pub(crate) fn batch(self, playbook: &Arc<Playbook>, seed: u64) -> Batch {
        let mut setup = Setup::even(self.team_size);
        (setup.length, setup.seed) = (Ticks(self.ticks), seed);
        Batch { playbook: Arc::clone(playbook), setup, matches: self.matches }
    }
}

/// A playbook in a study.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LabelledPlaybook {
    /// What to call it.
    pub label: String,
    /// The playbook.
    #[serde(with = "playbook_as_base64")]
    pub playbook: Arc<Playbook>,
    /// The hash that it had, if its moves have been given the names that a later one has for them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    hash_before_renames: Option<String>,
}

impl LabelledPlaybook {
    /// A playbook as it is.
    pub fn new(label: String, playbook: Arc<Playbook>) -> Self {
        Self { label, playbook, hash_before_renames: None }
    }

    /// The same with each move named as in `later`. A move is then compared with itself, and has
    /// the same number and luck in both.
    pub fn renamed_as_in(self, later: &Playbook) -> Self {
        match self.playbook.renamed_as_in(later) {
            Some(Ok(renamed)) => {
                Self { hash_before_renames: Some(self.hash()), playbook: renamed.into(), ..self }
            }
            // A name that clashes leaves the move as one removed and one added.
            Some(Err(_)) | None => self,
        }
    }

    /// The hash of the playbook that was given.
    pub fn hash(&self) -> String {
        self.hash_before_renames.clone().unwrap_or_else(|| self.playbook.hash().to_string())
    }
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
        #[serde(rename = "gate")]
        expectations: StudyExpectations,
        /// How often each scenario is played on each playbook.
        #[serde(default, skip_serializing_if = "is_default")]
        scenario_trials: u32,
    },
    /// What tactic best beats usual play on the one playbook.
    Exploit {
        /// What the playbook must meet. Only its limit on an exploit is checked.
        #[serde(rename = "gate")]
        expectations: StudyExpectations,
    },
    /// How play follows one value. The first playbook has it as it is, and the rest are the steps.
    Sweep {
        /// The value's name.
        key: String,
        /// The value in each playbook, in millionths, as the playbook has it.
        millionths: Vec<i64>,
        /// The names of the metrics to draw. With none, the report chooses.
        curves: Vec<String>,
    },
    /// What a team loses without some of the one playbook's moves.
    Worth(Vec<WorthSubject>),
}

/// What is denied to a team.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WorthSubject {
    /// The move with this name.
    Move(String),
    /// Every move of the category with this name.
    Category(String),
}

impl WorthSubject {
    /// The moves that it stands for.
    pub fn moves(&self, playbook: &Playbook) -> Vec<MoveId> {
        let moves = playbook.iter().filter(|(_, each)| match self {
            Self::Move(name) => each.name == *name,
            Self::Category(name) => playbook[each.listed_in].name == *name,
        });
        moves.map(|(id, _)| id).collect()
    }
}

/// A question, and all that is needed to answer it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Study {
    /// What is asked.
    pub question: Question,
    /// Of which playbooks.
    #[serde(rename = "books")]
    pub playbooks: Vec<LabelledPlaybook>,
    /// In which matches.
    pub conditions: MatchConditions,
    /// What differs between the playbooks, for the reader.
    pub edits: Vec<String>,
    /// Whether the bots search for tactics: for an exploit in a change, and to adapt to going
    /// without a subject.
    #[serde(default, skip_serializing_if = "is_default")]
    pub searches: bool,
    /// Whether a change's usual play stops as soon as its verdict is sure.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stops_early: bool,
}

/// Version 1 of the shard lacked some fields, and its check is of its text.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Study {
    /// What the last playbook must meet, if it is held to anything.
    pub fn expectations(&self) -> Option<&StudyExpectations> {
        match &self.question {
            Question::Change { expectations, .. } | Question::Exploit { expectations } => {
                Some(expectations)
            }
            Question::Sweep { .. } | Question::Worth(_) => None,
        }
    }

    /// What differs between its first playbook and its last.
    pub fn playbook_edits(&self) -> PlaybookEdits {
        let [old, new] = [0, self.searched()].map(|at| &self.playbooks[at].playbook);
        PlaybookEdits::between(old, new)
    }

    /// Whether all of its playbooks are the same.
    pub fn has_one_playbook(&self) -> bool {
        self.playbooks.iter().all(|it| it.playbook.hash() == self.playbooks[0].playbook.hash())
    }

    /// How often each scenario is played on each playbook. It is zero if they are left out.
    pub fn scenario_trials(&self) -> u32 {
        match self.question {
            Question::Change { scenario_trials, .. } => scenario_trials,
            Question::Sweep { .. } | Question::Worth(_) | Question::Exploit { .. } => 0,
        }
    }

    /// The pitch that the playbook at `index` is played on.
    pub fn pitch(&self, index: usize) -> Result<Pitch, SetupError> {
        Ok(*self.batch(index).game(0)?.pitch())
    }

    /// How many seeds it plays. A subject plays each from both ends.
    pub(crate) fn seeds(&self) -> u32 {
        match self.question {
            Question::Worth(_) => self.conditions.matches.div_ceil(2).max(2),
            Question::Change { .. } | Question::Sweep { .. } => self.conditions.matches,
            Question::Exploit { .. } => 0,
        }
    }

    /// Every metric of its playbooks.
    pub(crate) fn metrics(&self) -> MetricList {
        MetricList::of(self.playbooks.iter().map(|it| it.playbook.as_ref()))
    }

    /// The playbooks that each row of the sums compares.
    pub(crate) fn pairs(&self) -> Vec<[usize; 2]> {
        let last = self.playbooks.len() - 1;
        let ends = match self.question {
            Question::Sweep { .. } => Some([1, last]),
            Question::Change { .. } | Question::Worth(_) | Question::Exploit { .. } => None,
        };
        (1..=last).map(|index| [0, index]).chain(ends).collect()
    }

    /// The matches of the playbook at `index`.
    pub(crate) fn batch(&self, index: usize) -> Batch {
        let seed = match self.question {
            Question::Change { new_seed, .. } if index > 0 => new_seed,
            Question::Change { .. }
            | Question::Sweep { .. }
            | Question::Worth(_)
            | Question::Exploit { .. } => self.conditions.seed,
        };
        self.conditions.batch(&self.playbooks[index].playbook, seed)
    }

    /// Whether two playbooks play the very same matches.
    pub(crate) fn are_alike(&self, indices: [usize; 2]) -> bool {
        let [one, other] = indices.map(|index| self.batch(index));
        one.playbook.hash() == other.playbook.hash() && one.setup == other.setup
    }
}

/// A playbook as its binary form, in Base64.
mod playbook_as_base64 {
    use std::sync::Arc;

    use base64::prelude::{BASE64_STANDARD, Engine};
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};
    use setpiece_playbook::Playbook;

    pub fn serialize<S: Serializer>(playbook: &Arc<Playbook>, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(&BASE64_STANDARD.encode(playbook.as_bytes()))
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Arc<Playbook>, D::Error> {
        let bytes = BASE64_STANDARD.decode(String::deserialize(from)?).map_err(Error::custom)?;
        Playbook::from_bytes(&bytes).map(Arc::new).map_err(Error::custom)
    }
}
