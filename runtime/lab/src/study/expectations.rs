//! The ranges of `expect.toml`, in the form that a study stores.

use serde::{Deserialize, Serialize};
use setpiece_playbook::expect::{Expectations, Metric};

/// [`Expectations`] as a study stores them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StudyExpectations {
    /// The ranges.
    #[serde(rename = "limits")]
    pub ranges: Vec<ExpectedRange>,
    /// The ticks of the match that counts are given for.
    pub ticks: Option<u32>,
    /// The only size of team that it is for.
    pub team_size: Option<u8>,
    /// With fewer matches, only a whole interval outside a range breaks it.
    pub enough_matches: u32,
    /// What the old playbook's ranges asked that these do not, for the reader.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub loosened: Vec<String>,
    /// The most that a tactic may win against usual play.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exploit: Option<ExploitLimit>,
}

/// The limit on the win rate of the best tactic that a search finds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ExploitLimit {
    millionths: u32,
    /// The line of `expect.toml` that asks for it.
    pub line: usize,
    /// That file's path from the playbook's folder, if a variant inherits it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inherited_from: Option<String>,
}

impl ExploitLimit {
    /// The greatest win rate that passes.
    pub fn max(&self) -> f64 {
        f64::from(self.millionths) / 1e6
    }

    /// The limit for matches of `ticks`, if it was stated for another length. A better team's lead
    /// grows with the time and chance with its root, so the excess over a half follows the root.
    pub(crate) fn for_length(self, ticks: u32, stated_for: Option<u32>) -> Self {
        let Some(stated_for) = stated_for.filter(|&it| it != ticks && self.max() > 0.5) else {
            return self;
        };
        let scale = (f64::from(ticks) / f64::from(stated_for)).sqrt();
        let max = (0.5 + (self.max() - 0.5) * scale).min(1.0);
        Self { millionths: (max * 1e3).round() as u32 * 1000, ..self }
    }
}

/// The range of one metric.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExpectedRange {
    /// The metric's name.
    pub metric: String,
    /// The least and the most, in millionths, so that they are stored exactly.
    millionths: [Option<u64>; 2],
    /// The line of `expect.toml` that asks for it.
    pub line: usize,
    /// That file's path from the playbook's folder, if a variant inherits it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inherited_from: Option<String>,
    /// Whether that line asks the same of every move.
    pub of_every_move: bool,
}

impl ExpectedRange {
    /// Whether a share with nothing to measure breaks it.
    pub(crate) fn needs_a_value(&self) -> bool {
        !self.of_every_move && self.ends()[0] > Some(0.0)
    }

    /// The least and the most that the metric may be.
    pub fn ends(&self) -> [Option<f64>; 2] {
        self.millionths.map(|end| Some(end? as f64 / 1e6))
    }
}

impl StudyExpectations {
    /// What a metric from matches of `ticks` is multiplied by, to be held to its range.
    pub(crate) fn scale(&self, metric: &Metric, ticks: u32) -> f64 {
        if metric.is_share() {
            1.0
        } else {
            f64::from(self.ticks.unwrap_or(ticks)) / f64::from(ticks)
        }
    }

    /// Whether matches between teams of this size are held to it.
    pub fn is_for(&self, team_size: u8) -> bool {
        self.team_size.is_none_or(|size| size == team_size)
    }
}

impl From<&Expectations> for StudyExpectations {
    fn from(stated: &Expectations) -> Self {
        let ranges = stated.ranges.iter().map(|range| ExpectedRange {
            metric: range.metric.to_string(),
            millionths: [range.min, range.max].map(|end| Some((end? * 1e6).round() as u64)),
            line: range.line,
            inherited_from: range.inherited_from.clone(),
            of_every_move: range.of_every_move,
        });
        Self {
            ranges: ranges.collect(),
            ticks: stated.length.map(|length| length.0),
            team_size: stated.team_size,
            enough_matches: stated.enough_matches,
            loosened: Vec::new(),
            exploit: stated.exploit.as_ref().map(|limit| ExploitLimit {
                millionths: (limit.max_win_rate * 1e6).round() as u32,
                line: limit.line,
                inherited_from: limit.inherited_from.clone(),
            }),
        }
    }
}
