//! Finds the row that names a sheet's columns, and says what is wrong if none does.

use setpiece_analysis::Truncated;

use crate::columns::{ColumnHeading, SheetColumn};
use crate::field_cell::HEADING_START;
use crate::file::grid::{CellGrid, GridCell, GridRow};
use crate::remark::{Remark, some_of};

/// The header is among this many rows, blank ones aside.
pub(crate) const MAX_TITLE_ROWS: usize = 50;

/// A grid, with the position of its header among its rows.
pub(crate) struct HeadedGrid {
    pub grid: CellGrid,
    pub header: usize,
}

/// A row's cells that name a column, with where they are and what they say.
pub(crate) fn headings(row: &GridRow) -> impl Iterator<Item = (u32, &GridCell, ColumnHeading)> {
    row.cells
        .iter()
        .filter_map(|(&at, cell)| Some((at, cell, ColumnHeading::read(cell.legible()?)?)))
}

/// The header is the row near the top that names the most columns, `move` and another among them.
pub(crate) fn find(grid: &CellGrid) -> Option<usize> {
    let score = |row: &GridRow| {
        let (moves, others): (Vec<_>, Vec<_>) =
            headings(row).partition(|(_, _, heading)| heading.column == SheetColumn::Move);
        let texts = row.cells.values().filter_map(GridCell::legible);
        let others = others.len() + texts.filter(|it| it.starts_with(HEADING_START)).count();
        (!moves.is_empty() && others > 0).then_some((!row.is_hidden, others))
    };
    let rows = grid.rows.iter().enumerate().take(MAX_TITLE_ROWS).rev();
    let scored = rows.filter_map(|(at, row)| Some((at, score(row)?)));
    scored.max_by_key(|&(_, score)| score).map(|(at, _)| at)
}

/// Names the headings of the likeliest row in `grids`, none of which has a header.
pub(crate) fn missing(grids: &[CellGrid]) -> Remark {
    let rows = grids.iter().flat_map(|grid| grid.rows.iter().take(MAX_TITLE_ROWS));
    let Some(row) = rows.rev().max_by_key(|row| (headings(row).count(), row.cells.len())) else {
        return Remark::new("the sheet is empty");
    };
    if let Some(cell @ GridCell::Undecoded { .. }) =
        row.cells.values().find(|it| it.text().is_err())
        && let Err(problem) = cell.text()
    {
        return problem.in_row(row.number);
    }
    let found =
        row.cells.values().filter_map(GridCell::legible).map(|it| format!("`{}`", Truncated(it)));
    let lacks = match headings(row).any(|(_, _, heading)| heading.column == SheetColumn::Move) {
        true => "none but the move's name is a column that a playbook takes",
        false => "none is the column of the moves' names",
    };
    let known = SheetColumn::ALL
        .iter()
        .filter(|it| !matches!(it, SheetColumn::AsExported | SheetColumn::BaseCategory))
        .map(|it| it.headings());
    let known = known.collect::<Vec<_>>().join(", ");
    Remark::new(format!("the headings are {}, and {lacks}", some_of(found)))
        .help(format!("use `move` and one more of these headings: {known}"))
        .in_row(row.number)
}
