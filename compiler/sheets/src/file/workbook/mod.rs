//! Reads an xlsx workbook's tab as it is shown: with its number formats, merges and hidden parts.

mod format;
mod hidden;

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Cursor, Read};

use calamine::{DataRef, Dimensions, Reader, SheetType, SheetVisible, Xlsx};
use setpiece_analysis::Truncated;
use setpiece_playbook::fold_case;
use setpiece_playbook::limits::MAX_SOURCE_BYTES;
use zip::ZipArchive;

use self::format::CellFormat;
use crate::file::grid::{CellBudget, CellGrid, GridCell, GridRow, SAVE_AS, past_limit};
use crate::file::header::{self, HeadedGrid};
use crate::remark::{Remark, some_of};

type XlsxArchive<'a> = ZipArchive<Cursor<&'a [u8]>>;

const RETYPE: &str = "format it as a number or as text, and type the value again";

pub(crate) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

/// The tab that is `wanted`, or else the one visible tab that lists moves.
pub(crate) fn read(bytes: &[u8], wanted: Option<&str>) -> Result<HeadedGrid, Remark> {
    if bytes.windows(12).take(100).any(|window| window == b"opendocument") {
        return Err(Remark::new("this is an OpenDocument (.ods) file").help(SAVE_AS));
    }
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    if unpacked_size(&mut archive).map_err(damaged)? > MAX_SOURCE_BYTES as u64 {
        return Err(past_limit("unpacked, the workbook"));
    }
    let parts = hidden::parts(&mut archive).map_err(damaged)?;
    let workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut tabs = workbook.sheets_metadata().to_vec();
    tabs.retain(|tab| tab.typ == SheetType::WorkSheet);
    let all = listed(tabs.iter().map(|tab| &tab.name));
    tabs.retain(|tab| match wanted {
        Some(wanted) => fold_case(&tab.name) == fold_case(wanted),
        None => tab.visible == SheetVisible::Visible,
    });
    if let (Some(wanted), []) = (wanted, &tabs[..]) {
        return Err(Remark::new(format!("there is no tab `{wanted}`; the tabs are {all}")));
    }

    let mut reader = TabReader { workbook, formats: HashMap::new(), budget: CellBudget::default() };
    let (mut found, mut others, mut room) = (Vec::new(), Vec::new(), MAX_SOURCE_BYTES as u64);
    for tab in &tabs {
        let part = parts.get(&tab.name).ok_or_else(|| damaged("a tab has no contents"))?;
        let xml = hidden::part(&mut archive, part).map_err(damaged)?;
        // Any number of tabs could name one part.
        room = room.checked_sub(xml.len() as u64).ok_or_else(|| past_limit("the tabs' text"))?;
        let mut grid = reader.grid(&tab.name)?;
        hidden::mark(&xml, &mut grid).map_err(damaged)?;
        match header::find(&grid) {
            Some(header) => found.push((&tab.name, HeadedGrid { grid, header })),
            None => others.push(grid),
        }
    }
    if found.len() > 1 {
        let message = format!("several tabs list moves: {}", listed(found.iter().map(|it| it.0)));
        return Err(Remark::new(message).help("choose one with `--tab NAME`"));
    }
    found.pop().map(|(_, grid)| grid).ok_or_else(|| header::missing(&others))
}

struct TabReader<'a> {
    workbook: Xlsx<Cursor<&'a [u8]>>,
    /// By the style's number, for those in use.
    formats: HashMap<usize, CellFormat>,
    budget: CellBudget,
}

impl TabReader<'_> {
    /// Cell by cell: a range would be as large as the distance between its far corners.
    fn grid(&mut self, tab: &str) -> Result<CellGrid, Remark> {
        let mut styles = HashMap::new();
        let mut reader = self.workbook.worksheet_cells_reader(tab).map_err(damaged)?;
        while let Some((row, column, style)) = reader.next_style_id().map_err(damaged)? {
            styles.insert((row, column), style);
            self.formats.entry(style).or_insert_with(|| CellFormat::of(reader.styles().get(style)));
        }
        let plain = CellFormat::of(reader.styles().first());
        drop(reader);

        let mut rows = BTreeMap::<u32, GridRow>::new();
        let mut reader = self.workbook.worksheet_cells_reader(tab).map_err(damaged)?;
        while let Some(stored) = reader.next_cell_with_formula_metadata().map_err(damaged)? {
            let (row, column) = stored.pos;
            let format = styles.get(&stored.pos).map_or(&plain, |style| &self.formats[style]);
            if let Some(cell) = cell(&stored.value, stored.formula.is_some(), format) {
                self.budget.spend(cell.legible().unwrap_or_default())?;
                let blank = || GridRow { number: row.saturating_add(1), ..GridRow::default() };
                rows.entry(row).or_insert_with(blank).cells.insert(column, cell);
            }
        }
        drop(reader);

        for merge in self.workbook.merge_cells_by_sheet_name(tab).map_err(damaged)? {
            spread(merge, &mut rows, &mut self.budget)?;
        }
        let rows = rows.into_values().filter(|row| !row.cells.is_empty());
        Ok(CellGrid { rows: rows.collect(), ..CellGrid::default() })
    }
}

fn cell(value: &DataRef<'_>, is_formula: bool, format: &CellFormat) -> Option<GridCell> {
    let unusable = |what: &str| Some(GridCell::Unusable { what: what.to_owned(), help: RETYPE });
    match value {
        DataRef::String(text) => format.text(text),
        DataRef::SharedString(text) => format.text(text),
        DataRef::Int(number) => Some(format.number(*number as f64)),
        DataRef::Float(number) => Some(format.number(*number)),
        DataRef::Bool(truth) => format.text(if *truth { "TRUE" } else { "FALSE" }),
        DataRef::Error(error) => unusable(&format!("the error {error}")),
        DataRef::Empty if is_formula => unusable("a formula that was saved without its result"),
        DataRef::Empty => None,
        _ => unusable("a date or a time of day"),
    }
}

/// Shows a merge's first cell in each of its rows, over whatever the others held before.
fn spread(
    Dimensions { start: (top, left), end: (bottom, right) }: Dimensions,
    rows: &mut BTreeMap<u32, GridRow>,
    budget: &mut CellBudget,
) -> Result<(), Remark> {
    if top > bottom || left > right {
        return Err(damaged("a merge ends before it starts"));
    }
    let first = rows.get(&top).and_then(|row| row.cells.get(&left)).cloned();
    for row in rows.range_mut(top..=bottom).map(|(_, row)| row) {
        budget.spend(first.as_ref().and_then(GridCell::legible).unwrap_or_default())?;
        row.cells.extract_if(left..=right, |_, _| true).for_each(drop);
        if let Some(first) = &first {
            row.cells.insert(left, first.clone());
            row.merges.insert(left, right);
        }
    }
    Ok(())
}

fn listed<'a>(tabs: impl Iterator<Item = &'a String>) -> String {
    some_of(tabs.map(|name| format!("`{}`", Truncated(name))))
}

fn damaged(error: impl std::fmt::Display) -> Remark {
    Remark::new(format!("this is not an .xlsx workbook, or it is damaged: {error}")).help(SAVE_AS)
}

/// Measured by unpacking, since the sizes that an archive states may be false. It stops at the limit.
fn unpacked_size(archive: &mut XlsxArchive<'_>) -> io::Result<u64> {
    let mut size = 0;
    for index in 0..archive.len() {
        let room = MAX_SOURCE_BYTES as u64 + 1 - size;
        size += io::copy(&mut archive.by_index(index)?.take(room), &mut io::sink())?;
    }
    Ok(size)
}
