//! The table of moves in a file: what each column means, and its cells read by that.

pub(crate) mod captions;
mod missing_units;
pub(crate) mod others;

use encoding_rs::{Encoding, UTF_8};
use setpiece_analysis::{Speller, TimingField, Truncated, WrittenUnit, one_of};
use setpiece_playbook::limits::MAX_SOURCE_BYTES;
use setpiece_playbook::{Kind, Named, fold_case};

use self::missing_units::ColumnScale;
use self::others::OtherColumn;
use crate::amount::Amount;
use crate::columns::{ColumnHeading, SheetColumn};
use crate::exported_row::ExportedRow;
use crate::file::grid::{self, CellGrid, GridCell, GridRow};
use crate::file::header::{self, HeadedGrid};
use crate::file::{delimited, workbook};
use crate::remark::{Refusal, Remark, letters, some_of};

/// A table of moves, found in a CSV file or an xlsx workbook.
#[derive(Clone, Debug, Default)]
pub struct Sheet {
    columns: Vec<HeadedColumn>,
    pub(crate) others: Vec<OtherColumn>,
    /// The rows under the header, hidden ones too.
    pub(crate) rows: Vec<GridRow>,
    /// How many headings there are, known or not.
    heading_count: usize,
    /// Whether a filter may be what hides a row.
    is_filtered: bool,
    /// A column that gives each row's unit of time.
    units: Option<u32>,
    /// By field, how its times are written.
    column_scales: [Option<ColumnScale>; TimingField::COUNT],
    /// What was passed over or assumed in reading it.
    pub(crate) notes: Vec<Remark>,
}

#[derive(Clone, Debug)]
struct HeadedColumn {
    column: SheetColumn,
    index: u32,
    heading: String,
    scale: Option<WrittenUnit>,
    is_hidden: bool,
    is_exact: bool,
}

impl Sheet {
    /// Reads a file's bytes, as a workbook or as CSV in UTF-8 or with a byte order mark. `tab`
    /// chooses among a workbook's tabs, and is needed only if several list moves.
    pub fn read(bytes: &[u8], tab: Option<&str>) -> Result<Self, Refusal> {
        Self::read_encoded(bytes, tab, UTF_8.name())
    }

    /// The same, where CSV with no byte order mark is in the encoding of that
    /// [label](https://encoding.spec.whatwg.org/#names-and-labels), such as `windows-1252`.
    pub fn read_encoded(bytes: &[u8], tab: Option<&str>, encoding: &str) -> Result<Self, Refusal> {
        let encoding = encoding_named(encoding)?;
        if bytes.len() > MAX_SOURCE_BYTES {
            return Err(grid::past_limit("the sheet").into());
        }
        let HeadedGrid { mut grid, header } = match workbook::is_workbook(bytes) {
            true => workbook::read(bytes, tab)?,
            false => delimited::read(bytes, encoding)?,
        };
        let header = grid.rows.drain(..=header).next_back().unwrap_or_default();
        let (heading_count, is_filtered) = (header.cells.len(), grid.is_filtered);
        let mut sheet = Self { heading_count, is_filtered, ..Self::default() };
        let mut problems = sheet.find_columns(&header, &grid);
        let is_units =
            |cell: &GridCell| matches!(&*fold_case(cell.legible().unwrap_or("")), "unit" | "units");
        sheet.units = header.cells.iter().find(|(_, cell)| is_units(cell)).map(|(&at, _)| at);
        // A long sheet may repeat its header, for printing.
        sheet.rows = grid.rows.drain(..).filter(|row| row.cells != header.cells).collect();
        sheet.take_units_row();
        problems.extend(sheet.rows.iter().filter_map(|row| too_many_cells(row, &header)));
        problems.extend(sheet.find_others(&header, &grid));
        Refusal::if_any(&mut problems)?;

        sheet.column_scales =
            std::array::from_fn(|at| ColumnScale::of(&sheet, TimingField::ALL[at]));
        Ok(sheet)
    }

    /// Of two columns that give the same, one that is shown wins, and then the export's own word.
    fn find_columns(&mut self, header: &GridRow, grid: &CellGrid) -> Vec<Remark> {
        let mut problems = Vec::new();
        let mut headings: Vec<_> = header::headings(header).collect();
        headings.sort_by_cached_key(|(at, _, heading)| (grid.hides_column(*at), !heading.exact));
        for (index, cell, ColumnHeading { column, scale, exact: is_exact }) in headings {
            let (text, is_hidden) = (cell.legible().unwrap_or_default(), grid.hides_column(index));
            let outranks =
                |it: &HeadedColumn| (it.is_hidden, !it.is_exact) < (is_hidden, !is_exact);
            let problem = match (self.found(column), cell.text(), scale) {
                (Some(first), ..) if is_hidden || outranks(first) => continue,
                (_, Err(problem), _) => problem,
                (Some(first), ..) => {
                    let (letter, name) = (letters(first.index), column.name());
                    Remark::new(format!("column {letter} gives the {name} too"))
                        .help("rename or delete one of them")
                }
                (None, _, Err(_)) if is_hidden => continue,
                (None, _, Err(word)) => {
                    Remark::new(format!("`{word}` is not a unit of {}", column.name()))
                        .help("use s, ms or ticks (60 to a second) for times, and Hz for frequency")
                }
                (None, _, Ok(scale)) => {
                    let heading = text.to_owned();
                    self.columns.push(HeadedColumn {
                        column,
                        index,
                        heading,
                        scale,
                        is_hidden,
                        is_exact,
                    });
                    continue;
                }
            };
            problems.push(problem.in_row(header.number).in_column(index, text));
        }
        problems
    }

    /// Reads the row under the header as units, if it has some and no numbers.
    fn take_units_row(&mut self) {
        let Some(row) = self.rows.first() else { return };
        let unit = |found: &HeadedColumn| match (found.column, self.text(row, found.column)) {
            (SheetColumn::Timing(field), Ok(Some(text))) => {
                WrittenUnit::named(text.trim_matches(['(', ')', '[', ']']), field.range().unit)
            }
            _ => None,
        };
        let units: Vec<_> = self.columns.iter().map(unit).collect();
        let has_number = |&field| matches!(self.amount(row, field), Ok(Some(_)));
        if units.iter().any(Option::is_some) && !TimingField::ALL.iter().any(has_number) {
            for (found, unit) in self.columns.iter_mut().zip(units) {
                found.scale = unit.or(found.scale.take());
            }
            self.rows.remove(0);
        }
    }

    /// The same table without its hidden rows and columns.
    pub(crate) fn visible(&self) -> Result<Self, Remark> {
        let mut sheet = self.clone();
        let rows: Vec<_> = sheet.rows.extract_if(.., |row| row.is_hidden).collect();
        if let Some(row) = rows.first().filter(|_| self.is_filtered) {
            let help = "show every row, and delete those that are not meant";
            let problem = Remark::new("this row is hidden, perhaps only by a filter").help(help);
            return Err(problem.in_row(row.number));
        }
        let is_left = |it: &mut HeadedColumn| {
            it.is_hidden && !matches!(it.column, SheetColumn::Move | SheetColumn::AsExported)
        };
        let columns = sheet.columns.extract_if(.., is_left);
        let hidden: Vec<_> = columns
            .map(|found| format!("column {}", letters(found.index)))
            .chain(rows.iter().map(|row| format!("row {}", row.number)))
            .collect();
        if !hidden.is_empty() {
            sheet.notes.push(Remark::new(format!("hidden, so left out: {}", some_of(hidden))));
        }
        Ok(sheet)
    }

    fn found(&self, column: SheetColumn) -> Option<&HeadedColumn> {
        self.columns.iter().find(|found| found.column == column)
    }

    pub(crate) fn has(&self, column: SheetColumn) -> bool {
        self.found(column).is_some()
    }

    pub(crate) fn index(&self, column: SheetColumn) -> Option<u32> {
        self.found(column).map(|found| found.index)
    }

    pub(crate) fn hides(&self, row: &GridRow, column: SheetColumn) -> bool {
        row.is_hidden || self.found(column).is_some_and(|found| found.is_hidden)
    }

    /// The columns that are read and have something in `row`.
    pub(crate) fn filled(&self, row: &GridRow) -> impl Iterator<Item = SheetColumn> {
        self.columns.iter().filter(|it| row.seen_at(it.index).is_some()).map(|it| it.column)
    }

    /// Places `remark` at one cell.
    pub(crate) fn at(&self, row: u32, column: SheetColumn, remark: Remark) -> Remark {
        match self.found(column) {
            Some(found) => remark.in_row(row).in_column(found.index, &found.heading),
            None => remark.in_row(row),
        }
    }

    fn cell<'a>(&self, row: &'a GridRow, column: SheetColumn) -> Option<&'a GridCell> {
        self.cell_at(row, self.index(column)?)
    }

    fn cell_at<'a>(&self, row: &'a GridRow, index: u32) -> Option<&'a GridCell> {
        let (start, cell) = row.seen_at(index)?;
        // A name that is merged with its neighbours is not their value.
        let name = self.index(SheetColumn::Move).filter(|&name| name != index);
        name.and_then(|name| row.seen_at(name)).is_none_or(|name| name.0 != start).then_some(cell)
    }

    /// A cell's text, unless it is blank or the column is missing.
    pub(crate) fn text<'a>(
        &self,
        row: &'a GridRow,
        column: SheetColumn,
    ) -> Result<Option<&'a str>, Remark> {
        let text = self.cell(row, column).map(GridCell::text).transpose();
        text.map_err(|problem| self.at(row.number, column, problem))
    }

    /// A timing value, which is yet to be [checked](Self::checked).
    pub(crate) fn amount(
        &self,
        row: &GridRow,
        field: TimingField,
    ) -> Result<Option<Amount>, Remark> {
        let column = SheetColumn::Timing(field);
        let text = match self.cell(row, column) {
            Some(GridCell::Number { exact, .. }) => Some(exact.as_str()),
            _ => self.text(row, column)?,
        };
        let Some(text) = text else { return Ok(None) };
        let beside = self.unit_beside(row, field).map(|(_, unit)| unit);
        let amount = Amount::read(text, field, beside.as_ref().or(self.scale(field)));
        let amount = amount.map_err(|problem| self.at(row.number, column, problem))?;
        Ok(Some(Amount { unit: amount.unit.or(beside), ..amount }))
    }

    /// A value's unit and the column that has it, if that is the next one or a column of units.
    fn unit_beside(&self, row: &GridRow, field: TimingField) -> Option<(u32, WrittenUnit)> {
        let next = self.index(SheetColumn::Timing(field))?.saturating_add(1);
        let places = [next].into_iter().chain(self.units);
        let mut unread = places.filter(|&at| self.columns.iter().all(|found| found.index != at));
        unread.find_map(|at| {
            Some((at, WrittenUnit::named(row.cells.get(&at)?.legible()?, field.range().unit)?))
        })
    }

    /// What the row held when it was exported, if it was.
    pub(crate) fn exported(&self, row: &GridRow) -> Result<Option<ExportedRow>, Remark> {
        let Some(text) = self.text(row, SheetColumn::AsExported)? else { return Ok(None) };
        ExportedRow::read(text).map(Some).ok_or_else(|| {
            let problem =
                Remark::new(format!("`{}` is not what the export wrote", Truncated(text)))
                    .help("put it back, or clear the cell to have this row win over the playbook");
            self.at(row.number, SheetColumn::AsExported, problem)
        })
    }

    /// The unit that a column's heading gives.
    pub(crate) fn scale(&self, field: TimingField) -> Option<&WrittenUnit> {
        self.found(SheetColumn::Timing(field))?.scale.as_ref()
    }

    /// Whether a row's move is external, and its kind, unless the cell is blank.
    pub(crate) fn kind(
        &self,
        row: &GridRow,
        speller: &mut Speller,
    ) -> Result<Option<(bool, Option<Kind>)>, Remark> {
        let Some(text) = self.text(row, SheetColumn::Kind)? else { return Ok(None) };
        let found = match fold_case(text).strip_prefix("external").map(str::trim) {
            Some("") => Ok((true, None)),
            Some(kind) => named(kind, SheetColumn::Kind, speller).map(|kind| (true, Some(kind))),
            None => named(text, SheetColumn::Kind, speller).map(|kind| (false, Some(kind))),
        };
        found.map(Some).map_err(|problem| self.at(row.number, SheetColumn::Kind, problem))
    }

    /// One of a closed list of names, in any letter case.
    pub(crate) fn choice<T: Named>(
        &self,
        row: &GridRow,
        column: SheetColumn,
        speller: &mut Speller,
    ) -> Result<Option<T>, Remark> {
        let found = self.text(row, column)?.map(|text| named(text, column, speller));
        found.transpose().map_err(|problem| self.at(row.number, column, problem))
    }
}

fn named<T: Named>(text: &str, column: SheetColumn, speller: &mut Speller) -> Result<T, Remark> {
    T::from_name(&fold_case(text)).ok_or_else(|| no_such(text, column, T::NAMES, speller))
}

/// Refuses `text`, which is none of `known`.
pub(crate) fn no_such(
    text: &str,
    column: SheetColumn,
    known: &[&str],
    speller: &mut Speller,
) -> Remark {
    let help = match speller.closest(text, known.iter().copied()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!("use {}", one_of(known.iter().copied())),
    };
    Remark::new(format!("there is no {} `{}`", column.name(), Truncated(text))).help(help)
}

/// The encoding with this [label](https://encoding.spec.whatwg.org/#names-and-labels).
pub fn encoding_named(label: &str) -> Result<&'static Encoding, Remark> {
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
        Remark::new(format!("there is no encoding `{}`", Truncated(label)))
            .help("use a label such as `windows-1252`, `gbk`, `shift_jis` or `utf-16le`")
    })
}

/// Refuses a line with more fields than the header, whose values may be in the wrong columns.
fn too_many_cells(row: &GridRow, header: &GridRow) -> Option<Remark> {
    let (width, (&last, _)) = (header.width?, row.cells.last_key_value()?);
    (last as usize >= width).then(|| {
        Remark::new(format!("the row has more cells than the header's {width}"))
            .help("a value with a comma in it, such as \"0,35\", needs quotes around it")
            .in_row(row.number)
            .in_column(last, "")
    })
}
