//! Plays batches of matches between bots, with no network, and says what they show.
//!
//! A [`Batch`] adds up what happened on one playbook. A [`Study`] asks a question of several: what
//! a change does, what a move is worth, how play follows one value, or what beats usual play. A
//! [`Tuning`] looks for the values that make play meet its expectations.
//!
//! A match depends only on the seed and its own number, and all that is kept of it is whole numbers
//! that add up in any order. So a result is the same on any number of threads or machines, and its
//! size does not grow with the number of matches.
//!
//! This crate is internal to Setpiece and is not a stable interface.
#![cfg_attr(not(test), warn(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

mod dot_product;
mod findings;
mod matches;
mod metrics;
mod scenarios;
mod search;
mod shard;
mod stats;
mod study;
mod tuning;
mod workers;

pub use findings::{
    Comparison, Coverage, Evidence, Exploit, ExploitOrigin, KeyMove, MetricChange, NEGLIGIBLE,
    OnOldPlaybook, RangeCheck, RangeStatus, SELDOM, TacticPlay, TypicalPlay, WinningTactic, Worth,
    WorthVerdict, tactic_play, typical_plays,
};
pub use matches::{Batch, BatchError, MatchTotals, MoveTotals, ShotMap, Sides, TeamTotals, play};
pub use metrics::{MetricList, is_compared, is_compared_for_each_move, is_of_whole_match};
pub use scenarios::{DEFAULT_SCENARIO_TRIALS, ScenarioResult, ScenarioSums};
pub use search::{Adjustment, Contest, Search, Tactic, TacticTrial, average_style};
pub use shard::{MAX_SHARD_BYTES, Shard, ShardError};
pub use stats::Estimate;
pub use study::{
    Adaptation, DEFAULT_MATCHES, DEFAULT_MATCHES_EACH, EditedMove, ExpectedRange, ExploitLimit,
    LabelledPlaybook, MAX_MATCHES, MAX_SWEEP_STEPS, MatchConditions, MoveEdit, PlaybookEdits,
    Question, ScenarioStudy, ShardIndex, Study, StudyExpectations, StudyResult, WorthSubject,
};
pub use tuning::{
    Axis, AxisValue, Contribution, Measure, PlaybookAt, Point, Requirement, Survey, SurveyShard,
    Tuning, TuningResult, TuningStage, edit_size,
};
pub use workers::{Progress, ResultKey, ResultStore, Workers};
