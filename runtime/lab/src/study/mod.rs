//! A study: a question about some playbooks, and the playing of the matches that answer it.

pub(crate) mod budget;
mod definition;
mod denial;
mod edits;
mod expectations;
mod exploit;
mod looks;
mod run;
mod scenario_study;
mod shard_index;
mod sums;

pub use budget::{DEFAULT_MATCHES, DEFAULT_MATCHES_EACH};
pub use definition::{
    LabelledPlaybook, MAX_MATCHES, MAX_SWEEP_STEPS, MatchConditions, Question, Study, WorthSubject,
};
pub use denial::Adaptation;
pub use edits::{EditedMove, MoveEdit, PlaybookEdits};
pub use expectations::{ExpectedRange, ExploitLimit, StudyExpectations};
pub(crate) use exploit::{TriedTactic, tactic_style};
pub use run::StudyResult;
pub use scenario_study::ScenarioStudy;
pub use shard_index::ShardIndex;
pub(crate) use sums::StudySums;
