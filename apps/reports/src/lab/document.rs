//! A report before it is laid out: the same words go to a terminal, a pull request and a page.
//!
//! Any text here may hold a designer's own, marked by [`user_text`](super::user_text::user_text).

use setpiece_lab::Estimate;

/// The warning that every format of a report on matches includes.
pub const CAVEAT: &str = "These results come from bots playing on Setpiece's physics. \
    People, and other engines, will play differently, and may find tactics that the bots do not.";
/// The same for a report on scenarios alone.
pub const SCENARIO_CAVEAT: &str = "These results come from scripted players on Setpiece's \
    physics. People, and other engines, will play differently.";

/// A study's result in sentences and tables.
pub struct LabReport {
    pub(crate) title: String,
    /// The answer, in a sentence.
    pub(crate) headline: String,
    /// What was played.
    pub(crate) setting: String,
    pub(crate) sections: Vec<ReportSection>,
    /// How to read the intervals.
    pub(crate) method: String,
    pub(crate) caveat: &'static str,
}

pub struct ReportSection {
    pub title: String,
    pub blocks: Vec<ReportBlock>,
    /// Whether it is reference material, which is hidden or collapsed at first.
    pub is_detail: bool,
    /// Whether a terminal was given it, with the title, before the matches were played.
    pub is_in_opening: bool,
}

pub enum ReportBlock {
    Text(String),
    List(Vec<String>),
    Table(ReportTable),
    /// Lines of source: where, and then each line that goes or comes, after a `-` or a `+`.
    Patch(Vec<String>),
    /// Only a page draws it. A table beside it has its numbers.
    Curve(SweepCurve),
}

pub struct ReportTable {
    /// The first column is text, and the rest are numbers.
    pub head: Vec<String>,
    pub rows: Vec<ReportRow>,
    pub axis: Option<PlotAxis>,
}

#[derive(Default)]
pub struct ReportRow {
    pub cells: Vec<String>,
    /// An interval to draw against the table's axis.
    pub plot: Option<Estimate>,
    pub remark: String,
    pub tone: RowTone,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum RowTone {
    #[default]
    Quiet,
    Doubtful,
    Clear,
    Failed,
}

/// The scale of a table's plots.
pub struct PlotAxis {
    pub ends: [f64; 2],
    pub labels: [String; 2],
    /// Where "no change" is.
    pub mark: f64,
}

/// A metric against a swept value.
pub struct SweepCurve {
    /// Each value with its label, and the metric there.
    pub points: Vec<(f64, String, Estimate)>,
    /// The value that the playbook has.
    pub today: f64,
    pub axis: PlotAxis,
}

impl LabReport {
    /// The answer, in a sentence of plain text.
    pub fn headline(&self) -> String {
        super::user_text::plain(&self.headline)
    }
}

impl ReportSection {
    pub fn new(title: impl Into<String>, blocks: impl IntoIterator<Item = ReportBlock>) -> Self {
        Self {
            title: title.into(),
            blocks: blocks.into_iter().collect(),
            is_detail: false,
            is_in_opening: false,
        }
    }

    /// A section of one list, unless that is empty.
    pub fn listing(title: &str, items: Vec<String>) -> Option<Self> {
        (!items.is_empty()).then(|| Self::new(title, [ReportBlock::List(items)]))
    }
}

impl ReportTable {
    pub fn new(head: &[&str], rows: Vec<ReportRow>, axis: Option<PlotAxis>) -> Self {
        Self { head: head.iter().map(|&it| it.to_owned()).collect(), rows, axis }
    }
}

impl PlotAxis {
    /// An axis about zero that holds most of these rows' intervals, in hundredths with `unit`.
    pub fn around_zero(rows: &[ReportRow], unit: &str) -> Self {
        let plots = rows.iter().filter_map(|row| row.plot);
        let widest = plots.map(|it| it.high.max(-it.low)).fold(0.0, f64::max);
        let end = [0.05, 0.1, 0.2, 0.3, 0.5].into_iter().find(|&end| end >= widest).unwrap_or(1.0);
        let labels = ["−", "+"].map(|sign| format!("{sign}{:.0}{unit}", end * 100.0));
        Self { ends: [-end, end], labels, mark: 0.0 }
    }

    /// How far along a value is, from 0 to 1. One that is off the axis stops at its end.
    pub fn place(&self, value: f64) -> f64 {
        let [low, high] = self.ends;
        if high > low { ((value - low) / (high - low)).clamp(0.0, 1.0) } else { 0.5 }
    }
}
