//! A report before it is laid out: the same words go to a terminal, a pull request and a page.
//!
//! Any text here may hold a designer's own, marked by [`name`](super::words::name).

use setpiece_lab::Estimate;

pub struct Report {
    pub title: String,
    /// The answer, in a sentence.
    pub headline: String,
    /// What was played.
    pub setting: String,
    pub sections: Vec<Section>,
    /// How to read the intervals.
    pub method: String,
}

pub struct Section {
    pub title: String,
    pub blocks: Vec<Block>,
    /// Whether it is for looking things up in, and so starts out of sight.
    pub is_detail: bool,
}

pub enum Block {
    Text(String),
    List(Vec<String>),
    Table(Table),
    /// Only a page draws it. A table beside it has its numbers.
    Curve(Curve),
}

pub struct Table {
    /// The first column is text, and the rest are numbers.
    pub head: Vec<String>,
    pub rows: Vec<Row>,
    pub axis: Option<Axis>,
}

#[derive(Default)]
pub struct Row {
    pub cells: Vec<String>,
    /// An interval to draw against the table's axis.
    pub plot: Option<Estimate>,
    pub remark: String,
    pub tone: Tone,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tone {
    #[default]
    Quiet,
    Doubtful,
    Clear,
    Failed,
}

/// The scale of a table's plots.
pub struct Axis {
    pub ends: [f64; 2],
    pub labels: [String; 2],
    /// Where "no change" is.
    pub mark: f64,
}

/// A metric against a swept value.
pub struct Curve {
    /// Each value with its label, and the metric there.
    pub points: Vec<(f64, String, Estimate)>,
    /// The value that the playbook has.
    pub today: f64,
    pub axis: Axis,
}

impl Section {
    pub fn new(title: impl Into<String>, blocks: impl IntoIterator<Item = Block>) -> Self {
        Self { title: title.into(), blocks: blocks.into_iter().collect(), is_detail: false }
    }

    /// A section of one list, unless that is empty.
    pub fn listing(title: &str, items: Vec<String>) -> Option<Self> {
        (!items.is_empty()).then(|| Self::new(title, [Block::List(items)]))
    }
}

impl Table {
    pub fn new(head: &[&str], rows: Vec<Row>, axis: Option<Axis>) -> Self {
        Self { head: head.iter().map(|&it| it.to_owned()).collect(), rows, axis }
    }
}

impl Axis {
    /// An axis about zero that holds most of these rows' intervals, in hundredths with `unit`.
    pub fn around_zero(rows: &[Row], unit: &str) -> Self {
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
