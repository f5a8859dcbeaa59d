//! Finds the row that names a sheet's columns, and says what is wrong if none does.

use super::Remark;
use super::columns::{Column, Heading};
use super::grid::{Cell, Grid, Row};
use super::problem::some_of;
use crate::diagnostic::Shown;

/// The header is among this many rows, blank ones aside.
pub(super) const MAX_TITLE_ROWS: usize = 50;

/// A row's cells that name a column, with where they are and what they say.
pub(super) fn headings(row: &Row) -> impl Iterator<Item = (u32, &Cell, Heading)> {
    row.cells.iter().filter_map(|(&at, cell)| Some((at, cell, Heading::read(cell.legible()?)?)))
}

/// The header is the row near the top that names the most columns, `move` and another among them.
pub(super) fn find(grid: &Grid) -> Option<usize> {
    let score = |row: &Row| {
        let (moves, others): (Vec<_>, Vec<_>) =
            headings(row).partition(|(_, _, heading)| heading.column == Column::Move);
        (!moves.is_empty() && !others.is_empty()).then_some((!row.is_hidden, others.len()))
    };
    let rows = grid.rows.iter().enumerate().take(MAX_TITLE_ROWS).rev();
    let scored = rows.filter_map(|(at, row)| Some((at, score(row)?)));
    scored.max_by_key(|&(_, score)| score).map(|(at, _)| at)
}

/// Names the headings of the likeliest row in `grids`, none of which has a header.
pub(super) fn missing(grids: &[Grid]) -> Remark {
    let rows = grids.iter().flat_map(|grid| grid.rows.iter().take(MAX_TITLE_ROWS));
    let Some(row) = rows.rev().max_by_key(|row| (headings(row).count(), row.cells.len())) else {
        return Remark::new("the sheet is empty");
    };
    if let Some(cell @ Cell::Undecoded { .. }) = row.cells.values().find(|it| it.text().is_err())
        && let Err(problem) = cell.text()
    {
        return problem.in_row(row.number);
    }
    let found = row.cells.values().filter_map(Cell::legible).map(|it| format!("`{}`", Shown(it)));
    let lacks = match headings(row).any(|(_, _, heading)| heading.column == Column::Move) {
        true => "none but the move's name is a column that a playbook takes",
        false => "none is the column of the moves' names",
    };
    let known =
        Column::ALL.iter().filter(|it| !matches!(it, Column::AsExported)).map(|it| it.headings());
    let known = known.collect::<Vec<_>>().join(", ");
    Remark::new(format!("the headings are {}, and {lacks}", some_of(found)))
        .help(format!("use `move` and one more of these headings: {known}"))
        .in_row(row.number)
}
