//! A file's bytes as grids of text: a workbook's tabs, or each way of splitting a CSV file.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, Xlsx, XlsxError};
use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use setpiece_playbook::limits::MAX_SOURCE_BYTES;

use super::Remark;

/// Cells with something in them, in one file. A sheet of the most moves there can be needs 33,000.
const MAX_CELLS: usize = 500_000;
const SAVE_AS: &str = "save the sheet as .xlsx or as CSV";

/// The cells that are not blank.
#[derive(Default)]
pub(super) struct Grid {
    /// The tab's name, in a workbook.
    pub tab: Option<String>,
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug)]
pub(super) struct Row {
    /// From 1, counting blank rows as a spreadsheet does.
    pub number: u32,
    /// How many fields its line has, blank or not. A workbook has no lines.
    pub width: Option<usize>,
    /// By column, from 0.
    pub cells: BTreeMap<u32, Cell>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Cell {
    /// Without the space around it. A number is written out.
    Text(String),
    /// What is there instead of a value, to follow "the cell holds".
    Unusable(String),
}

pub(super) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

pub(super) fn past_limit(what: &str) -> Remark {
    Remark::new(format!("{what} is over the limit of {} MiB", MAX_SOURCE_BYTES >> 20))
        .help("save only the tab that lists the moves, as CSV")
}

/// The text of a CSV file, with `\n` line ends.
pub(super) fn decode(bytes: &[u8], notes: &mut Vec<Remark>) -> Result<String, Remark> {
    if bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        let message = "this is an old .xls workbook, or one with a password";
        return Err(Remark::new(message).help(format!("{SAVE_AS}, with no password")));
    }
    // Excel's plain "CSV" is in the computer's code page.
    let unmarked = if str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 };
    let (text, encoding, damaged): (_, &Encoding, _) = unmarked.decode(bytes);
    if damaged || text.contains('\0') {
        return Err(Remark::new("this is neither a workbook nor text in a known encoding")
            .help(format!("{SAVE_AS} UTF-8")));
    }
    if encoding == WINDOWS_1252 {
        notes.push(Remark::new("the file is not UTF-8, so it was read as Windows-1252"));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// `text` split at `separator`.
pub(super) fn split(text: &str, separator: u8) -> Result<Grid, Remark> {
    let mut options = csv::ReaderBuilder::new();
    options.has_headers(false).flexible(true).delimiter(separator);
    let (mut grid, mut budget, mut number) = (Grid::default(), Budget::default(), 0);
    for record in options.from_reader(text.as_bytes()).records() {
        let record = record.map_err(|error| Remark::new(format!("this is not CSV: {error}")))?;
        // The reader passes over empty lines, which a spreadsheet counts.
        let start = record.position().map_or(0, |position| position.byte() as usize);
        let skipped = text.bytes().skip(start).take_while(|&byte| byte == b'\n').count();
        number += 1 + skipped as u32;
        let mut cells = BTreeMap::new();
        for (column, field) in (0..).zip(&record) {
            cells.extend(budget.text(field)?.map(|cell| (column, cell)));
        }
        if !cells.is_empty() {
            grid.rows.push(Row { number, width: Some(record.len()), cells });
        }
    }
    Ok(grid)
}

/// Every tab of an xlsx file.
pub(super) fn tabs(bytes: &[u8]) -> Result<Vec<Grid>, Remark> {
    if bytes.windows(12).take(100).any(|window| window == b"opendocument") {
        return Err(Remark::new("this is an OpenDocument (.ods) file").help(SAVE_AS));
    }
    if unpacked_size(bytes).map_err(damaged)? > MAX_SOURCE_BYTES as u64 {
        return Err(past_limit("unpacked, the workbook"));
    }
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let (mut grids, mut budget) = (Vec::new(), Budget::default());
    for tab in workbook.sheet_names() {
        // Cell by cell: a range would be as large as the distance between its far corners.
        let mut reader = match workbook.worksheet_cells_reader(&tab) {
            Err(XlsxError::NotAWorksheet(_)) => continue,
            reader => reader.map_err(damaged)?,
        };
        let mut rows = BTreeMap::<u32, BTreeMap<_, _>>::new();
        while let Some(stored) = reader.next_cell_with_formula().map_err(damaged)? {
            let (row, column) = stored.pos;
            if let Some(cell) = budget.value(&stored.value, stored.formula.is_some())? {
                rows.entry(row.saturating_add(1)).or_default().insert(column, cell);
            }
        }
        let rows = rows.into_iter().map(|(number, cells)| Row { number, width: None, cells });
        grids.push(Grid { tab: Some(tab), rows: rows.collect() });
    }
    Ok(grids)
}

fn damaged(error: impl std::fmt::Display) -> Remark {
    Remark::new(format!("this is not an .xlsx workbook, or it is damaged: {error}")).help(SAVE_AS)
}

/// Measured by unpacking, since the sizes that an archive states may be false. It stops at the limit.
fn unpacked_size(bytes: &[u8]) -> io::Result<u64> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes))?;
    let mut size = 0;
    for index in 0..archive.len() {
        let room = MAX_SOURCE_BYTES as u64 + 1 - size;
        size += io::copy(&mut archive.by_index(index)?.take(room), &mut io::sink())?;
    }
    Ok(size)
}

/// Counts what has been read. One long string in a workbook can fill any number of cells.
#[derive(Default)]
struct Budget {
    cells: usize,
    bytes: usize,
}

impl Budget {
    fn text(&mut self, text: &str) -> Result<Option<Cell>, Remark> {
        self.bytes += text.len();
        let text = text.trim_matches(|c: char| c.is_whitespace() || "\u{feff}\u{200b}".contains(c));
        self.cells += usize::from(!text.is_empty());
        if self.cells > MAX_CELLS {
            return Err(Remark::new(format!("there are more cells than the limit of {MAX_CELLS}")));
        }
        if self.bytes > MAX_SOURCE_BYTES {
            return Err(past_limit("the text in the cells"));
        }
        Ok((!text.is_empty()).then(|| Cell::Text(text.replace("\r\n", "\n"))))
    }

    fn value(&mut self, value: &DataRef<'_>, is_formula: bool) -> Result<Option<Cell>, Remark> {
        let unusable = |what: &str| Ok(Some(Cell::Unusable(what.to_owned())));
        match value {
            DataRef::String(text) => self.text(text),
            DataRef::SharedString(text) => self.text(text),
            DataRef::Int(number) => self.text(&number.to_string()),
            // `=0.1 * 3.5` is stored with noise in its last digits.
            DataRef::Float(number) => self.text(&((number * 1e9).round() / 1e9).to_string()),
            DataRef::Bool(truth) => self.text(if *truth { "TRUE" } else { "FALSE" }),
            DataRef::Error(error) => unusable(&format!("the error {error}")),
            DataRef::Empty if is_formula => unusable("a formula that was saved without its result"),
            DataRef::Empty => Ok(None),
            _ => unusable("a date or a time of day"),
        }
    }
}
