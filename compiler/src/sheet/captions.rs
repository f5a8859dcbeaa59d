//! Tells a move's row from a caption, a remark or a total.

use std::collections::BTreeMap;

use setpiece_playbook::fold_case;

use super::columns::Column;
use super::grid::Row;
use super::{Remark, Sheet};
use crate::diagnostic::Shown;

const GROUPS: [&str; 7] =
    ["attack", "offence", "offense", "defence", "defense", "keeper", "goalkeeper"];
const SUMMARIES: [&str; 6] = ["total", "totals", "sum", "average", "mean", "grand total"];

impl Sheet {
    /// The name in a row, unless the row has none, or is a banner across the columns.
    pub(super) fn move_cell<'a>(&self, row: &'a Row) -> Result<Option<&'a str>, Remark> {
        let start = |column| Some(row.seen_at(self.index(column)?)?.0);
        let mut others = self.filled(row).filter(|&column| column != Column::Move);
        let Some(name) = start(Column::Move) else {
            // One cell on its own heads a group of rows, unless it is a value.
            let first = others.next();
            let is_apart = |other| first.and_then(start) != start(other);
            if matches!(first, Some(Column::Timing(_))) || others.any(is_apart) {
                let problem = Remark::new("the row has values but names no move");
                let problem = problem.help("name it, or delete it");
                return Err(self.at(row.number, Column::Move, problem));
            }
            return Ok(None);
        };
        let (is_alone, text) =
            (row.cells.len() == 1, row.cells[&name].legible().unwrap_or_default());
        if text.starts_with("# ") || (is_alone && others.next().is_some()) {
            return Ok(None);
        }
        match self.text(row, Column::Move) {
            Err(_) if is_alone && is_prose(text) => Ok(None),
            text => text,
        }
    }

    /// Whether a row has nothing in it that is read, but for a name.
    pub(super) fn is_bare(&self, row: &Row) -> bool {
        self.filled(row).all(|column| column == Column::Move)
    }

    /// The columns but for the name's that most rows with values fill in, read or not.
    pub(super) fn find_usual_columns(&self) -> Vec<u32> {
        let (mut counts, mut rows) = (BTreeMap::<u32, usize>::new(), 0);
        for row in self.rows.iter().filter(|row| !self.is_bare(row)) {
            row.cells.keys().for_each(|&index| *counts.entry(index).or_default() += 1);
            rows += 1;
        }
        counts.retain(|&index, count| *count * 2 > rows && Some(index) != self.index(Column::Move));
        counts.into_keys().collect()
    }

    /// Whether a row sums up the rows above it.
    pub(super) fn is_total(&self, row: &Row, name: &str) -> bool {
        SUMMARIES.contains(&fold_case(name).trim_end_matches(':'))
            && self.filled(row).all(|it| matches!(it, Column::Move | Column::Timing(_)))
    }

    /// Whether the row that has `name` lists a move, where no playbook can say.
    pub(super) fn lists_move(&self, row: &Row, name: &str) -> Result<bool, Remark> {
        if self.is_total(row, name) {
            return Ok(false);
        }
        let is_like_others = self.usual_columns.iter().any(|index| row.cells.contains_key(index));
        if !self.is_bare(row) || is_like_others {
            return Ok(true);
        }
        if row.cells.len() == 1 && is_prose(name) {
            return Ok(false);
        }
        // In two columns, a name alone is how any move with a blank looks.
        let is_first = self.rows.first().is_some_and(|first| first.number == row.number);
        let above = self.rows.binary_search_by_key(&(row.number - 1), |it| it.number);
        let stands_out = (above.is_err() && !is_first)
            || (self.has_lower_case && !name.contains(char::is_lowercase))
            || names_a_group(name);
        if !self.has_full_rows || (self.width <= 2 && !stands_out) {
            return Ok(true);
        }
        let message = format!("`{}` has no values, so it may be a move or a caption", Shown(name));
        let help = "for a move, give its kind or a time; for a caption, put `# ` before it";
        Err(self.at(row.number, Column::Move, Remark::new(message).help(help)))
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
