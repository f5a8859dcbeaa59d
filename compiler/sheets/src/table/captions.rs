//! Tells a move's row from a caption, a remark or a total.

use std::collections::BTreeMap;

use setpiece_analysis::Truncated;
use setpiece_playbook::fold_case;

use crate::columns::SheetColumn;
use crate::file::grid::GridRow;
use crate::remark::Remark;
use crate::table::Sheet;

const GROUPS: [&str; 7] =
    ["attack", "offence", "offense", "defence", "defense", "keeper", "goalkeeper"];
const SUMMARIES: [&str; 6] = ["total", "totals", "sum", "average", "mean", "grand total"];

impl Sheet {
    /// The name in a row, unless the row has none, or is a banner across the columns.
    pub(crate) fn move_cell<'a>(&self, row: &'a GridRow) -> Result<Option<&'a str>, Remark> {
        let start = |column| Some(row.seen_at(self.index(column)?)?.0);
        let mut others = self.filled(row).filter(|&column| column != SheetColumn::Move);
        let Some(name) = start(SheetColumn::Move) else {
            // One cell on its own heads a group of rows, unless it is a value.
            let first = others.next();
            let is_apart = |other| first.and_then(start) != start(other);
            if matches!(first, Some(SheetColumn::Timing(_))) || others.any(is_apart) {
                let problem = Remark::new("the row has values but names no move");
                let problem = problem.help("name it, or delete it");
                return Err(self.at(row.number, SheetColumn::Move, problem));
            }
            return Ok(None);
        };
        let (is_alone, text) =
            (row.cells.len() == 1, row.cells[&name].legible().unwrap_or_default());
        if text.starts_with("# ") || (is_alone && others.next().is_some()) {
            return Ok(None);
        }
        match self.text(row, SheetColumn::Move) {
            Err(_) if is_alone && is_prose(text) => Ok(None),
            text => text,
        }
    }

    /// Whether a row has nothing in it that is read, but for a name.
    pub(crate) fn is_bare(&self, row: &GridRow) -> bool {
        self.filled(row).all(|column| column == SheetColumn::Move)
    }

    /// Whether a row sums up the rows above it.
    pub(crate) fn is_total(&self, row: &GridRow, name: &str) -> bool {
        SUMMARIES.contains(&fold_case(name).trim_end_matches(':'))
            && self.filled(row).all(|it| matches!(it, SheetColumn::Move | SheetColumn::Timing(_)))
    }

    /// The columns but for the name's that most rows with values fill in, read or not.
    fn usual_columns(&self) -> Vec<u32> {
        let (mut counts, mut rows) = (BTreeMap::<u32, usize>::new(), 0);
        for row in self.rows.iter().filter(|row| !self.is_bare(row)) {
            row.cells.keys().for_each(|&index| *counts.entry(index).or_default() += 1);
            rows += 1;
        }
        counts.retain(|&index, count| {
            *count * 2 > rows && Some(index) != self.index(SheetColumn::Move)
        });
        counts.into_keys().collect()
    }
}

/// What a sheet's rows usually look like, which shows whether a name alone is a caption.
pub(crate) struct CaptionDetector {
    /// Whether any row has more in it that is read than a name.
    has_full_rows: bool,
    /// The columns that a move's row usually fills in.
    usual_columns: Vec<u32>,
    /// Whether any name has a small letter.
    has_lower_case: bool,
}

impl CaptionDetector {
    pub fn new(sheet: &Sheet) -> Self {
        let mut names =
            sheet.rows.iter().filter_map(|row| sheet.text(row, SheetColumn::Move).ok()?);
        Self {
            has_full_rows: sheet.rows.iter().any(|row| !sheet.is_bare(row)),
            usual_columns: sheet.usual_columns(),
            has_lower_case: names.any(|name| name.contains(char::is_lowercase)),
        }
    }

    /// Whether the row that has `name` lists a move, judging by the sheet alone.
    pub(crate) fn lists_move(
        &self,
        sheet: &Sheet,
        row: &GridRow,
        name: &str,
    ) -> Result<bool, Remark> {
        if sheet.is_total(row, name) {
            return Ok(false);
        }
        let is_like_others = self.usual_columns.iter().any(|index| row.cells.contains_key(index));
        if !sheet.is_bare(row) || is_like_others {
            return Ok(true);
        }
        if row.cells.len() == 1 && is_prose(name) {
            return Ok(false);
        }
        // In two columns, a name alone is how any move with a blank looks.
        let is_first = sheet.rows.first().is_some_and(|first| first.number == row.number);
        let above = sheet.rows.binary_search_by_key(&(row.number - 1), |it| it.number);
        let stands_out = (above.is_err() && !is_first)
            || (self.has_lower_case && !name.contains(char::is_lowercase))
            || names_a_group(name);
        if !self.has_full_rows || (sheet.heading_count <= 2 && !stands_out) {
            return Ok(true);
        }
        let message =
            format!("`{}` has no values, so it may be a move or a caption", Truncated(name));
        let help = "for a move, give its kind or a time; for a caption, put `# ` before it";
        Err(sheet.at(row.number, SheetColumn::Move, Remark::new(message).help(help)))
    }
}

/// Whether a name is like `Defending`, `Shots` or `Keeper`.
fn names_a_group(name: &str) -> bool {
    let name = fold_case(name);
    let is_plural = name.ends_with('s') && !name.ends_with("ss");
    is_plural || name.ends_with("ing") || GROUPS.contains(&name.as_str())
}

/// Whether a piece of text is written as a remark is, and as no name is.
fn is_prose(text: &str) -> bool {
    text.starts_with(['#', '*', '(']) || text.contains(':') || text.split_whitespace().count() > 4
}
