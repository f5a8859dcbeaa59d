//! A study: a question about some playbooks, and the playing of the matches that answer it.

mod definition;
mod expectations;
mod run;
mod shard_index;

pub use definition::{
    LabelledPlaybook, MAX_MATCHES, MAX_SWEEP_STEPS, MatchConditions, Question, Study, WorthSubject,
};
pub use expectations::{ExpectedRange, StudyExpectations};
pub use run::StudyResult;
pub(crate) use run::StudySums;
pub use shard_index::ShardIndex;
