//! Tells a move's row from a caption, a remark or a total.

use setpiece_playbook::fold_case;

use super::columns::Column;
use super::grid::Row;
use super::{Remark, Sheet};
use crate::diagnostic::Shown;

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
                return Err(self.at(
                    row.number,
                    Column::Move,
                    problem.help("name it, or delete it"),
                ));
            }
            return Ok(None);
        };
        let is_banner = others.any(|column| start(column) == Some(name));
        let is_remark = row.cells.len() == 1 && row.cells[&name].legible().is_some_and(is_prose);
        match self.text(row, Column::Move) {
            _ if is_banner => Ok(None),
            Err(_) if is_remark => Ok(None),
            text => text,
        }
    }

    /// Whether a row has nothing in it that is read, but for a name.
    pub(super) fn is_bare(&self, row: &Row) -> bool {
        self.filled(row).all(|column| column == Column::Move)
    }

    /// Whether a row sums up the rows above it.
    pub(super) fn is_total(&self, row: &Row, name: &str) -> bool {
        SUMMARIES.contains(&fold_case(name).trim_end_matches(':'))
            && self.filled(row).all(|it| matches!(it, Column::Move | Column::Timing(_)))
    }

    /// Whether the row that has `name` lists a move, where no playbook can say.
    pub(super) fn lists_move(&self, row: &Row, name: &str) -> Result<bool, Remark> {
        if self.is_total(row, name) || (self.is_bare(row) && is_prose(name)) {
            return Ok(false);
        }
        // In two columns, a name alone is how any move with a blank looks.
        let follows_gap =
            self.rows.binary_search_by_key(&(row.number - 1), |it| it.number).is_err()
                && self.rows.first().is_some_and(|first| first.number < row.number);
        let stands_out = follows_gap || !name.contains(char::is_lowercase) && self.has_lower_case;
        if row.cells.len() > 1 || !self.has_full_rows || (self.width <= 2 && !stands_out) {
            return Ok(true);
        }
        let message =
            format!("`{}` is alone in its row, so it may be a move or a caption", Shown(name));
        let help = "for a move, fill in any other cell; for a caption, put `#` before it";
        Err(self.at(row.number, Column::Move, Remark::new(message).help(help)))
    }
}

/// Whether a piece of text is written as a remark is, and as no name is.
fn is_prose(text: &str) -> bool {
    text.starts_with(['#', '*', '(']) || text.contains(':') || text.split_whitespace().count() > 4
}
