//! Finds the table of moves in a file, and reads its cells by what their columns mean.

use setpiece_playbook::limits::MAX_SOURCE_BYTES;
use setpiece_playbook::{Named, fold_case};

use super::amount::{Amount, Scale};
use super::columns::{Column, Heading};
use super::grid::{self, Cell, Grid, Row};
use super::problem::{letters, some_of};
use super::{Refusal, Remark};
use crate::diagnostic::{Report, Shown, one_of};
use crate::read::Field;

/// A table of moves, found in a CSV file or an xlsx workbook.
#[derive(Clone, Debug)]
pub struct Sheet {
    columns: Vec<Found>,
    /// The rows under the header.
    pub(super) rows: Vec<Row>,
    /// What was passed over or assumed in reading it.
    pub(super) notes: Vec<Remark>,
}

#[derive(Clone, Debug)]
struct Found {
    column: Column,
    index: u32,
    heading: String,
    scale: Option<Scale>,
}

impl Sheet {
    /// Reads a file's bytes, whose format it tells by itself. `tab` chooses among a workbook's
    /// tabs, and is needed only if several list moves.
    pub fn read(bytes: &[u8], tab: Option<&str>) -> Result<Self, Refusal> {
        if bytes.len() > MAX_SOURCE_BYTES {
            return Err(grid::past_limit("the sheet").into());
        }
        let mut notes = Vec::new();
        let found = match grid::is_workbook(bytes) {
            true => choose_tab(grid::tabs(bytes)?, tab)?,
            false => choose_separator(&grid::decode(bytes, &mut notes)?)?,
        };
        let Some((mut rows, at)) = found else {
            let help = "one row must name the columns: `move`, and others such as `category`, \
                `cooldown`, `duration` and `frequency`";
            return Err(Remark::new("the sheet has no header row").help(help).into());
        };
        let header = rows.drain(..=at).next_back();
        let mut sheet = Self { columns: Vec::new(), rows, notes };
        header.map_or(Ok(()), |header| sheet.lay_out(&header))?;
        Ok(sheet)
    }

    fn lay_out(&mut self, header: &Row) -> Result<(), Refusal> {
        let mut problems = Vec::new();
        let mut headings: Vec<_> = headings(header).collect();
        headings.sort_by_key(|(_, _, heading)| !heading.exact);
        let mut exact = Vec::new();
        for (index, text, heading) in headings {
            let place = |it: Remark| it.in_row(header.number).in_column(index, text);
            let Heading { column, scale, .. } = heading;
            match (self.found(column), scale) {
                (Some(_), _) if exact.contains(&column) && !heading.exact => {}
                (Some(first), _) => {
                    let (letter, name) = (letters(first.index), column.name());
                    let message = format!("column {letter} gives the {name} too");
                    problems.push(place(Remark::new(message).help("rename or delete one of them")));
                }
                (None, Err(word)) => {
                    let message = format!("`{word}` is not a unit of {}", column.name());
                    let help =
                        "use s, ms or ticks (60 to a second) for times, and Hz for frequency";
                    problems.push(place(Remark::new(message).help(help)));
                }
                (None, Ok(scale)) => {
                    exact.extend(heading.exact.then_some(column));
                    self.columns.push(Found { column, index, heading: text.to_owned(), scale });
                }
            }
        }
        // A long sheet may repeat its header, for printing.
        self.rows.retain(|row| row.cells != header.cells);
        self.take_units_row();
        problems.extend(self.rows.iter().filter_map(|row| spills(row, header)));
        self.note_unread(header);
        Refusal::if_any(&mut problems)
    }

    /// Reads the row under the header as units, if it has some and no numbers.
    fn take_units_row(&mut self) {
        let Some(row) = self.rows.first() else { return };
        let unit = |found: &Found| match (found.column, row.cells.get(&found.index)) {
            (Column::Timing(field), Some(Cell::Text(text))) => {
                Scale::named(text.trim_matches(['(', ')', '[', ']']), field)
            }
            _ => None,
        };
        let units: Vec<_> = self.columns.iter().map(unit).collect();
        let has_number = |&field| matches!(self.amount(row, field), Ok(Some(_)));
        if units.iter().any(Option::is_some) && !Field::ALL.iter().any(has_number) {
            for (found, unit) in self.columns.iter_mut().zip(units) {
                found.scale = unit.or(found.scale.take());
            }
            self.rows.remove(0);
        }
    }

    fn note_unread(&mut self, header: &Row) {
        let used = self.rows.iter().flat_map(|row| row.cells.keys().copied());
        let mut unread: Vec<_> = used.collect();
        unread.retain(|&index| self.columns.iter().all(|found| found.index != index));
        unread.sort_unstable();
        unread.dedup();
        let named = unread.iter().map(|index| match header.cells.get(index) {
            Some(Cell::Text(heading)) => format!("{} ({})", letters(*index), Shown(heading)),
            _ => letters(*index),
        });
        if !unread.is_empty() {
            self.notes.push(Remark::new(format!("columns that are not read: {}", some_of(named))));
        }
    }

    fn found(&self, column: Column) -> Option<&Found> {
        self.columns.iter().find(|found| found.column == column)
    }

    pub(super) fn has(&self, column: Column) -> bool {
        self.found(column).is_some()
    }

    /// Places `remark` at one cell.
    pub(super) fn at(&self, row: u32, column: Column, remark: Remark) -> Remark {
        match self.found(column) {
            Some(found) => remark.in_row(row).in_column(found.index, &found.heading),
            None => remark.in_row(row),
        }
    }

    /// A cell's text, unless it is blank or the column is missing.
    pub(super) fn text<'a>(&self, row: &'a Row, column: Column) -> Result<Option<&'a str>, Remark> {
        match self.found(column).and_then(|found| row.cells.get(&found.index)) {
            Some(Cell::Text(text)) => Ok(Some(text)),
            Some(Cell::Unusable(what)) => {
                let problem = Remark::new(format!("the cell holds {what}"))
                    .help("format it as a number or as text, and type the value again");
                Err(self.at(row.number, column, problem))
            }
            None => Ok(None),
        }
    }

    /// The cell that names a row's move, unless the row is a caption or a remark on its own.
    pub(super) fn move_cell<'a>(&self, row: &'a Row) -> Result<Option<&'a str>, Remark> {
        let cell = self.text(row, Column::Move)?;
        let is_filled = |found: &&Found| row.cells.contains_key(&found.index);
        if cell.is_none() && self.columns.iter().filter(is_filled).any(|it| it.is_timing()) {
            let problem = Remark::new("the row has timing but names no move");
            return Err(self.at(row.number, Column::Move, problem.help("name it, or delete it")));
        }
        Ok(cell)
    }

    /// Whether a row is one piece of text on its own, or sums up the rows above it.
    pub(super) fn is_caption(&self, row: &Row) -> bool {
        const SUMMARIES: [&str; 6] = ["total", "totals", "sum", "average", "mean", "grand total"];
        let name = self.text(row, Column::Move).ok().flatten().unwrap_or_default();
        let sums_up = SUMMARIES.contains(&fold_case(name).trim_end_matches(':'));
        let mut filled = self.columns.iter().filter(|found| row.cells.contains_key(&found.index));
        filled.all(|found| found.column == Column::Move || (sums_up && found.is_timing()))
    }

    /// A timing value, which may yet be out of range.
    pub(super) fn amount(&self, row: &Row, field: Field) -> Result<Option<Amount>, Remark> {
        let column = Column::Timing(field);
        let read = |text| Amount::read(text, field, self.scale(field));
        let amount = self.text(row, column)?.map(read).transpose();
        amount.map_err(|problem| self.at(row.number, column, problem))
    }

    /// The unit that a column's heading gives.
    pub(super) fn scale(&self, field: Field) -> Option<&Scale> {
        self.found(Column::Timing(field))?.scale.as_ref()
    }

    /// A category or a kind, in any letter case.
    pub(super) fn choice<T: Named>(
        &self,
        row: &Row,
        column: Column,
        speller: &mut Report,
    ) -> Result<Option<T>, Remark> {
        let Some(text) = self.text(row, column)? else { return Ok(None) };
        T::from_name(&fold_case(text)).map(Some).ok_or_else(|| {
            let help = match speller.closest(text, T::NAMES.iter().copied()) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => format!("use {}", one_of(T::NAMES.iter().copied())),
            };
            let message = format!("there is no {} `{}`", column.name(), Shown(text));
            self.at(row.number, column, Remark::new(message).help(help))
        })
    }
}

impl Found {
    fn is_timing(&self) -> bool {
        matches!(self.column, Column::Timing(_))
    }
}

/// A grid's rows, and which of them is the header.
type Headed = (Vec<Row>, usize);

fn headings(row: &Row) -> impl Iterator<Item = (u32, &str, Heading)> {
    row.cells.iter().filter_map(|(&index, cell)| match cell {
        Cell::Text(text) => Some((index, text.as_str(), Heading::read(text)?)),
        Cell::Unusable(_) => None,
    })
}

/// The header is the row near the top that names the most columns, `move` and another among them.
fn header(grid: &Grid) -> Option<usize> {
    const MAX_TITLE_ROWS: usize = 50;
    let score = |row| {
        let (moves, others): (Vec<_>, Vec<_>) =
            headings(row).partition(|(_, _, heading)| heading.column == Column::Move);
        (!moves.is_empty() && !others.is_empty()).then_some(others.len())
    };
    let rows = grid.rows.iter().enumerate().take(MAX_TITLE_ROWS).rev();
    let scored = rows.filter_map(|(at, row)| Some((at, score(row)?)));
    scored.max_by_key(|&(_, score)| score).map(|(at, _)| at)
}

fn choose_separator(text: &str) -> Result<Option<Headed>, Remark> {
    for separator in *b",;\t|" {
        let grid = grid::split(text, separator)?;
        let Some(at) = header(&grid) else { continue };
        // Its last value may have lost digits too.
        let is_cut = |row: &&Row| {
            !text.ends_with('\n') && row.cells.len() > 1 && row.width < grid.rows[at].width
        };
        if let Some(row) = grid.rows.last().filter(is_cut) {
            let problem = Remark::new("the file ends in the middle of this row");
            return Err(problem.help("save or copy it again").in_row(row.number));
        }
        return Ok(Some((grid.rows, at)));
    }
    Ok(None)
}

fn choose_tab(mut grids: Vec<Grid>, wanted: Option<&str>) -> Result<Option<Headed>, Remark> {
    let name = |grid: &Grid| grid.tab.clone().unwrap_or_default();
    let list = |grids: &[Grid]| some_of(grids.iter().map(|it| format!("`{}`", Shown(&name(it)))));
    if let Some(wanted) = wanted {
        let all = list(&grids);
        grids.retain(|grid| fold_case(&name(grid)) == fold_case(wanted));
        if grids.is_empty() {
            return Err(Remark::new(format!("there is no tab `{wanted}`; the tabs are {all}")));
        }
    }
    grids.retain(|grid| header(grid).is_some());
    if grids.len() > 1 {
        let message = format!("several tabs list moves: {}", list(&grids));
        return Err(Remark::new(message).help("choose one with `--tab NAME`"));
    }
    Ok(grids.pop().and_then(|grid| header(&grid).map(|at| (grid.rows, at))))
}

/// Refuses a line with more fields than the header, whose values may be in the wrong columns.
fn spills(row: &Row, header: &Row) -> Option<Remark> {
    let (width, (&last, _)) = (header.width?, row.cells.last_key_value()?);
    (last as usize >= width).then(|| {
        Remark::new(format!("the row has more cells than the header's {width}"))
            .help("a value with a comma in it, such as \"0,35\", needs quotes around it")
            .in_row(row.number)
            .in_column(last, "")
    })
}
