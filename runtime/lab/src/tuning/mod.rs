//! The tuner: looks for the smallest edit to some values that makes play meet its expectations.
//!
//! A survey tries the values over their whole ranges. A model of each measure is fitted to it, and
//! each round then plays the smallest edit that the models give a fair chance. The edit that they
//! become sure of is tried on fresh seeds and searched for an exploit. A tactic that wins too often
//! becomes one more measure, and the rounds go on.

mod model;
mod outlook;
mod requirements;
mod run;
mod search;
mod space;
mod survey;

use std::sync::Arc;

pub use requirements::{Measure, Requirement};
use setpiece_playbook::Playbook;
pub use space::{Axis, AxisValue, Point, edit_size};
pub(crate) use survey::FORMAT as SURVEY_FORMAT;
pub use survey::{Survey, SurveyShard};

use crate::stats::Estimate;
use crate::study::{LabelledPlaybook, MatchConditions, StudyExpectations, StudyResult};

/// Gives the playbook at a point, unless it does not compile.
pub type PlaybookAt<'a> = dyn Fn(&[usize]) -> Option<Arc<Playbook>> + Sync + 'a;

/// What to tune, and toward what.
pub struct Tuning<'a> {
    /// The playbook as it is.
    pub today: LabelledPlaybook,
    /// The values that may move. There must be at least one.
    pub axes: Vec<Axis>,
    /// Its playbooks must all have the same moves and categories.
    pub playbook_at: Box<PlaybookAt<'a>>,
    /// Whether only the few axes that bear most on what is broken may move.
    pub chooses: bool,
    /// What the answer must meet. They must be for the size of team that is played.
    pub expectations: StudyExpectations,
    /// The search's matches are shares of these. A confirmation plays them all, or more if the
    /// expectations ask for more.
    pub conditions: MatchConditions,
    /// The matches of the survey, in place of its usual share.
    pub survey_matches: Option<u32>,
    /// Whether an answer is searched for an exploit.
    pub searches: bool,
}

/// What a tuning is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TuningStage {
    /// Playing the playbook as it is.
    Today,
    /// Trying each value over its range.
    Survey,
    /// Narrowing down to one edit.
    Search,
    /// Playing that on fresh seeds.
    Confirming,
    /// Searching it for an exploit.
    Exploits,
    /// Playing it without each of its lines.
    Contributions,
}

/// What a tuning found.
#[derive(Clone, Debug)]
pub struct TuningResult {
    /// Whether fresh seeds confirmed the point. If not, it is the nearest that was found.
    pub passed: bool,
    /// The values that it could try.
    pub axes: Vec<Axis>,
    /// Those that it ended on.
    pub point: Point,
    /// The playbook as it is against the one with those values, on fresh seeds.
    pub confirmation: StudyResult,
    /// The axes that were free to move. There are none if nothing needed to.
    pub varied: Vec<usize>,
    /// For each edit, each requirement that is broken today, without that edit, or with all.
    pub contributions: Vec<Contribution>,
    /// If it did not pass, the requirements that no values meet together. There are none if the
    /// matches do not show that.
    pub conflict: Vec<Requirement>,
    /// The matches that led to the proposals.
    pub search_matches: u64,
    /// The matches of usual play in which proposals were tried.
    pub confirming_matches: u64,
    /// How many were tried.
    pub proposals: u32,
    /// The lines of source that change, for the reader. The lab leaves this and the rest empty.
    pub patch: Vec<String>,
    /// What those lines do to the playbook's values, formulas included.
    pub effects: Vec<String>,
    /// The compiler's warnings that the edit brings.
    pub warnings: Vec<String>,
}

impl TuningResult {
    /// Each axis that moves, and its new value.
    pub fn edits(&self) -> impl Iterator<Item = (&Axis, &AxisValue)> {
        let moved = self.axes.iter().zip(&self.point).filter(|(axis, at)| axis.today != **at);
        moved.map(|(axis, &at)| (axis, &axis.values[at]))
    }
}

/// What one edit does to one measure, beside the other edits.
#[derive(Clone, Debug)]
pub struct Contribution {
    /// The axis that is edited.
    pub axis: usize,
    /// The measure, and its range.
    pub requirement: Requirement,
    /// Its value with every other edit.
    pub without: f64,
    /// Its value with all of them.
    pub with: f64,
    /// The second less the first, with a 95% interval.
    pub difference: Estimate,
}
