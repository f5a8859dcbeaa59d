//! Reads a CSV file: its text, the separator that gives it a header, and its rows.

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};
use encoding_rs::Encoding;

use crate::file::grid::{CellBudget, CellGrid, GridCell, GridRow, SAVE_AS, not_decoded, trimmed};
use crate::file::header::{self, HeadedGrid, MAX_TITLE_ROWS};
use crate::remark::Remark;

/// As many as Excel has.
const MAX_COLUMNS: usize = 16_384;
/// More than the 32,767 characters that Excel allows.
const MAX_CELL_BYTES: usize = 128 * 1024;

/// The file's grid. It is in `encoding`, unless a byte order mark says otherwise.
pub(crate) fn read(bytes: &[u8], encoding: &'static Encoding) -> Result<HeadedGrid, Remark> {
    if bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        let message = "this is an old .xls workbook, or one with a password";
        return Err(Remark::new(message).help(format!("{SAVE_AS}, with no password")));
    }
    let (text, encoding, is_damaged) = encoding.decode(bytes);
    if text.contains('\0') {
        return Err(not_decoded("this is not a workbook, and it", encoding.name()));
    }
    let mut field = vec![0; MAX_CELL_BYTES];
    let (mut tops, mut first_problem) = (Vec::new(), None);
    for separator in *b",;\t|" {
        let mut lines = CsvRows {
            reader: ReaderBuilder::new().delimiter(separator).build(),
            rest: text.as_bytes(),
            field: &mut field,
            undecoded: is_damaged.then(|| encoding.name()),
            number: 0,
            budget: CellBudget::default(),
        };
        let mut grid = CellGrid::default();
        let top = lines.fill(&mut grid, MAX_TITLE_ROWS);
        let Some(at) = header::find(&grid) else {
            first_problem = first_problem.or(top.err());
            tops.push(grid);
            continue;
        };
        top.and_then(|()| lines.fill(&mut grid, usize::MAX))?;
        if let Some(problem) = swallowed_row(&grid, at, separator.into()) {
            return Err(problem);
        }
        // Its last value may have lost digits too.
        let is_cut = |row: &&GridRow| {
            !text.ends_with(['\n', '\r']) && row.cells.len() > 1 && row.width < grid.rows[at].width
        };
        if let Some(row) = grid.rows.last().filter(is_cut) {
            let problem = Remark::new("the file ends in the middle of this row");
            return Err(problem.help("save or copy it again").in_row(row.number));
        }
        return Ok(HeadedGrid { grid, header: at });
    }
    Err(first_problem.unwrap_or_else(|| header::missing(&tops)))
}

/// Text being split at one separator. It goes a field at a time, to stop at a limit and to see
/// each field's quotes, which the reader itself forgives.
struct CsvRows<'a> {
    reader: Reader,
    rest: &'a [u8],
    /// Room for the longest field that there can be.
    field: &'a mut [u8],
    /// The encoding's name, if some bytes were not in it.
    undecoded: Option<&'static str>,
    number: u32,
    budget: CellBudget,
}

impl CsvRows<'_> {
    /// Adds rows that are not blank, until there are `count` or the text ends.
    fn fill(&mut self, grid: &mut CellGrid, count: usize) -> Result<(), Remark> {
        while grid.rows.len() < count && self.reach_row() {
            let row = self.row()?;
            grid.rows.extend((!row.cells.is_empty()).then_some(row));
        }
        Ok(())
    }

    /// Counts the empty lines before the next row, which the reader would pass over unseen.
    fn reach_row(&mut self) -> bool {
        loop {
            self.number += 1;
            match self.rest {
                [b'\r', b'\n', rest @ ..] | [b'\r' | b'\n', rest @ ..] => self.rest = rest,
                rest => return !rest.is_empty(),
            }
        }
    }

    fn row(&mut self) -> Result<GridRow, Remark> {
        let mut row = GridRow { number: self.number, ..GridRow::default() };
        for column in 0..MAX_COLUMNS as u32 {
            let (outcome, read, written) = self.reader.read_field(self.rest, self.field);
            let raw;
            (raw, self.rest) = self.rest.split_at(read);
            match outcome {
                ReadFieldResult::OutputFull if raw.starts_with(b"\"") => {
                    return Err(unclosed(row.number, column));
                }
                ReadFieldResult::OutputFull => {
                    let limit = MAX_CELL_BYTES >> 10;
                    let problem = Remark::new(format!("the cell is over the limit of {limit} KiB"));
                    return Err(problem.in_row(row.number).in_column(column, ""));
                }
                _ => {}
            }
            let goes_on = outcome == ReadFieldResult::Field { record_end: false };
            if written > 0 {
                let text = String::from_utf8_lossy(&self.field[..written]);
                if is_unclosed(raw, &text, outcome == ReadFieldResult::InputEmpty) {
                    return Err(unclosed(row.number, column));
                }
                let text = trimmed(&text).replace("\r\n", "\n").replace('\r', "\n");
                if !text.is_empty() {
                    self.budget.spend(&text)?;
                    row.cells.insert(column, self.cell(text));
                }
            }
            if !goes_on {
                if let ([.., b'\r'], [b'\n', rest @ ..]) = (raw, self.rest) {
                    self.rest = rest;
                }
                row.width = Some(column as usize + 1);
                return Ok(row);
            }
        }
        let message = format!("there are more columns than the limit of {MAX_COLUMNS}");
        Err(Remark::new(message).in_row(row.number))
    }

    fn cell(&self, text: String) -> GridCell {
        match self.undecoded.filter(|_| text.contains(char::REPLACEMENT_CHARACTER)) {
            Some(encoding) => GridCell::Undecoded { text, encoding },
            None => GridCell::Text(text),
        }
    }
}

fn unclosed(row: u32, column: u32) -> Remark {
    Remark::new("a quote opens here and is not closed")
        .help("close it or delete it; as it is, it takes in the rows after it")
        .in_row(row)
        .in_column(column, "")
}

/// Finds a cell that holds a whole row, because a stray quote was closed by another, such as `6"`.
fn swallowed_row(grid: &CellGrid, header: usize, separator: char) -> Option<Remark> {
    let is_row = |line: &str| {
        let is_number = |field: &str| field.trim().starts_with(|c: char| c.is_ascii_digit());
        Some(line.split(separator).count()) == grid.rows[header].width
            && line.split(separator).skip(1).any(is_number)
    };
    let holds_row =
        |cell: &GridCell| cell.legible().is_some_and(|it| it.lines().skip(1).any(is_row));
    grid.rows.iter().find_map(|row| {
        let (&column, _) = row.cells.iter().find(|(_, cell)| holds_row(cell))?;
        Some(unclosed(row.number, column))
    })
}

/// Whether a quoted field ran on to the file's end, or over lines to some other field's quote.
fn is_unclosed(raw: &[u8], text: &str, ends_file: bool) -> bool {
    let requoted = || format!("\"{}", text.trim_end_matches(' ').replace('"', "\"\""));
    let is_closed = match text.contains(['\n', '\r']) {
        true => raw
            .strip_prefix(requoted().as_bytes())
            .is_some_and(|rest| rest.trim_ascii_start().starts_with(b"\"")),
        false => !ends_file || raw.iter().filter(|&&byte| byte == b'"').count() % 2 == 0,
    };
    raw.starts_with(b"\"") && !is_closed
}
