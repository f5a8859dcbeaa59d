//! The columns that are none of Setpiece's own, which may be a team's fields.

use std::collections::BTreeSet;

use setpiece_analysis::{TimingField, Truncated};
use setpiece_playbook::Named;

use crate::columns::SheetColumn;
use crate::file::grid::{CellGrid, GridCell, GridRow};
use crate::remark::{Remark, letters, some_of};
use crate::table::Sheet;

/// A column that has something in it, and a heading that Setpiece does not know.
#[derive(Clone, Debug)]
pub(crate) struct OtherColumn {
    pub index: u32,
    /// It is empty if there is none.
    pub heading: String,
    pub is_hidden: bool,
}

impl OtherColumn {
    /// Places `remark` at one of its cells.
    pub fn at(&self, row: u32, remark: Remark) -> Remark {
        remark.in_row(row).in_column(self.index, &self.heading)
    }

    /// Its cell in `row`: as it is shown, and with none of a number's digits rounded away.
    pub fn texts<'a>(
        &self,
        sheet: &Sheet,
        row: &'a GridRow,
    ) -> Result<Option<[&'a str; 2]>, Remark> {
        match sheet.cell_at(row, self.index) {
            None => Ok(None),
            Some(GridCell::Number { shown, exact }) => Ok(Some([shown, exact])),
            Some(cell) => cell.text().map(|it| Some([it; 2])).map_err(|it| self.at(row.number, it)),
        }
    }
}

/// A note that these columns are left out, if there are any.
pub(crate) fn not_read<'a>(columns: impl Iterator<Item = &'a OtherColumn>) -> Option<Remark> {
    let named = some_of(columns.map(|OtherColumn { index, heading, .. }| match heading.as_str() {
        "" => letters(*index),
        heading => format!("{} ({})", letters(*index), Truncated(heading)),
    }));
    (!named.is_empty()).then(|| Remark::new(format!("columns that are not read: {named}")))
}

impl Sheet {
    /// Lists the other columns, and refuses those that look meant to be one of ours.
    pub(super) fn find_others(&mut self, header: &GridRow, grid: &CellGrid) -> Vec<Remark> {
        let used = self.rows.iter().flat_map(|row| row.cells.keys().copied());
        let mut unread: BTreeSet<_> = used.collect();
        unread.retain(|&index| self.columns.iter().all(|found| found.index != index));
        let column = |index| {
            let heading = header.cells.get(&index).and_then(GridCell::legible).unwrap_or_default();
            OtherColumn { index, heading: heading.to_owned(), is_hidden: grid.hides_column(index) }
        };
        self.others = unread.into_iter().map(column).collect();
        let near_miss = |other: &OtherColumn| {
            let name = SheetColumn::nearest(&other.heading).filter(|&it| !self.has(it))?.name();
            let problem =
                Remark::new(format!("this looks like the {name}, but is not read as that"))
                    .help(format!("head it `{name}` to use it, or put `#` before its heading"));
            (!other.is_hidden).then(|| other.at(header.number, problem))
        };
        self.others.iter().filter_map(near_miss).collect()
    }

    /// Whether all that a column holds is the units of the timing beside it.
    pub(crate) fn gives_units(&self, other: &OtherColumn) -> bool {
        let is_unit = |row: &GridRow| {
            TimingField::ALL
                .iter()
                .any(|&field| self.unit_beside(row, field).is_some_and(|it| it.0 == other.index))
        };
        self.rows.iter().filter(|row| row.cells.contains_key(&other.index)).all(is_unit)
    }

    /// Takes a column for one of the team's own after all, unless it has our word for its heading.
    pub(crate) fn demote(&mut self, column: SheetColumn) {
        for found in self.columns.extract_if(.., |it| it.column == column && !it.is_exact) {
            let (index, heading, is_hidden) = (found.index, found.heading, found.is_hidden);
            self.others.push(OtherColumn { index, heading, is_hidden });
        }
    }
}
