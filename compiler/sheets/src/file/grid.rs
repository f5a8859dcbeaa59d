//! A sheet as a person sees it, whatever file it came from: rows of cells, some of them hidden.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use setpiece_analysis::is_invisible;
use setpiece_playbook::limits::MAX_SOURCE_BYTES;

use crate::remark::Remark;

/// Cells with something in them, in one file. A sheet of the most moves there can be needs 33,000.
const MAX_CELLS: usize = 500_000;
pub(crate) const SAVE_AS: &str = "save the sheet as .xlsx or as CSV UTF-8";

/// The cells that are not blank.
#[derive(Default)]
pub(crate) struct CellGrid {
    pub rows: Vec<GridRow>,
    pub hidden_columns: Vec<RangeInclusive<u32>>,
    /// Whether a filter is on, so that a row may be hidden only for the moment.
    pub is_filtered: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct GridRow {
    /// From 1, counting blank rows as a spreadsheet does.
    pub number: u32,
    /// How many fields its line has, blank or not. A workbook has no lines.
    pub width: Option<usize>,
    pub is_hidden: bool,
    /// By column, from 0.
    pub cells: BTreeMap<u32, GridCell>,
    /// The last column of each cell that is merged with those on its right, by its first.
    pub merges: BTreeMap<u32, u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum GridCell {
    /// Without the space around it.
    Text(String),
    /// A number in a workbook: as it is shown, and the same with none of its digits rounded away.
    Number { shown: String, exact: String },
    /// Text with marks in place of the bytes that are not in the named encoding.
    Undecoded { text: String, encoding: &'static str },
    /// What is there instead of a value, to follow "the cell holds", and what to do about it.
    Unusable { what: String, help: &'static str },
}

impl CellGrid {
    pub fn hides_column(&self, index: u32) -> bool {
        self.hidden_columns.iter().any(|columns| columns.contains(&index))
    }
}

impl GridRow {
    /// The cell that is seen in a column, and the column where it starts.
    pub fn seen_at(&self, index: u32) -> Option<(u32, &GridCell)> {
        let (&first, cell) = self.cells.range(..=index).next_back()?;
        (index <= self.merges.get(&first).copied().unwrap_or(first)).then_some((first, cell))
    }
}

impl GridCell {
    /// What the cell shows, or why nothing can be read from it.
    pub fn text(&self) -> Result<&str, Remark> {
        match self {
            Self::Text(text) | Self::Number { shown: text, .. } => Ok(text),
            Self::Undecoded { encoding, .. } => Err(not_decoded("the cell", encoding)),
            Self::Unusable { what, help } => {
                Err(Remark::new(format!("the cell holds {what}")).help(help))
            }
        }
    }

    /// As much of its text as can be made out.
    pub fn legible(&self) -> Option<&str> {
        match self {
            Self::Text(text) | Self::Number { shown: text, .. } | Self::Undecoded { text, .. } => {
                Some(text)
            }
            Self::Unusable { .. } => None,
        }
    }
}

pub(crate) fn not_decoded(what: &str, encoding: &str) -> Remark {
    Remark::new(format!("{what} is not {encoding} text")).help(
        "save as CSV UTF-8, or name the file's encoding, as in `--encoding windows-1252` or \
        `--encoding gbk`",
    )
}

pub(crate) fn past_limit(what: &str) -> Remark {
    Remark::new(format!("{what} is over the limit of {} MiB", MAX_SOURCE_BYTES >> 20))
        .help("save only the tab that lists the moves, as CSV")
}

/// `text` without what cannot be seen at its ends.
pub(crate) fn trimmed(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || (!c.is_alphanumeric() && is_invisible(c)))
}

/// Counts what has been read. One long string in a workbook can fill any number of cells.
#[derive(Default)]
pub(crate) struct CellBudget {
    cells: usize,
    bytes: usize,
}

impl CellBudget {
    /// Counts one cell of `text`.
    pub fn spend(&mut self, text: &str) -> Result<(), Remark> {
        self.cells += 1;
        self.bytes += text.len();
        if self.cells > MAX_CELLS {
            return Err(Remark::new(format!("there are more cells than the limit of {MAX_CELLS}")));
        }
        if self.bytes > MAX_SOURCE_BYTES {
            return Err(past_limit("the text in the cells"));
        }
        Ok(())
    }
}
