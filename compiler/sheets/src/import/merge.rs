//! Matches a sheet's rows to a playbook's moves, and tells the edited cells from the rest.
//!
//! It is a three-way merge, whose base is a row's `as_exported` cell, or the playbook if it has none.

use std::collections::{HashMap, HashSet};

use setpiece_analysis::{Speller, TimingField, Truncated, name_key, parse_chord};
use setpiece_playbook::{CategoryId, FieldValue, MoveEntry, Named, Playbook};

use super::fields::{FieldCell, FieldColumn};
use crate::amount::{Amount, show};
use crate::columns::SheetColumn;
use crate::escaping::unescape_name;
use crate::export::kind_cell;
use crate::exported_row::ExportedRow;
use crate::field_cell::{CellReader, to_word};
use crate::file::grid::GridRow;
use crate::remark::{Refusal, Remark, some_of};
use crate::table::{Sheet, no_such};

/// What a sheet asks of one move.
#[derive(Clone, Debug)]
pub(crate) struct MoveRequest<'a> {
    pub each: MoveEntry<'a>,
    /// By field, what the playbook has.
    pub now: [f64; TimingField::COUNT],
    /// Its row, unless the sheet leaves it out.
    pub row: Option<u32>,
    pub category: CategoryId,
    /// By field, the value in a cell that was edited.
    pub edits: [Option<Amount>; TimingField::COUNT],
    /// The fields whose cells were edited, with their new values.
    pub fields: Vec<(&'a str, FieldValue)>,
}

impl MoveRequest<'_> {
    pub fn edit(&self, field: TimingField) -> Option<&Amount> {
        self.edits[field.index()].as_ref()
    }

    pub fn changes_category(&self) -> bool {
        self.category != self.each.category
    }

    /// The columns in which it asks for something that the playbook does not have.
    pub fn changes(&self) -> impl Iterator<Item = SheetColumn> {
        let differs = |&&field: &&TimingField| {
            self.edit(field).is_some_and(|it| it.value != self.now[field.index()])
        };
        let timing =
            TimingField::ALL.iter().filter(differs).map(|&field| SheetColumn::Timing(field));
        timing.chain(self.changes_category().then_some(SheetColumn::Category))
    }

    fn asks_the_same(&self, other: &Self) -> bool {
        let values = |it: &Self| it.edits.each_ref().map(|edit| edit.as_ref().map(|it| it.value));
        (self.category, values(self), &self.fields)
            == (other.category, values(other), &other.fields)
    }
}

/// Why a cell that differs from the playbook was taken as it was.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum IgnoreReason {
    Blank,
    Rounded,
    Outdated,
}

const IGNORE_NOTES: [(IgnoreReason, &str); 3] = [
    (IgnoreReason::Blank, "blank cells change nothing"),
    (
        IgnoreReason::Rounded,
        "these only show a value rounded, and change nothing (a unit forces one, or in a field more decimals)",
    ),
    (
        IgnoreReason::Outdated,
        "the playbook has changed since the export, and keeps its newer values",
    ),
];

struct RowMerger<'a> {
    sheet: &'a Sheet,
    playbook: &'a Playbook,
    moves: Vec<MoveEntry<'a>>,
    /// By each name that a move has or has had.
    by_name: HashMap<String, usize>,
    field_columns: &'a [FieldColumn<'a>],
    cell_reader: CellReader<'a>,
    /// By field, whether the column was saved with a fixed number of decimals.
    fixed: [bool; TimingField::COUNT],
    speller: Speller,
    ignored: Vec<(IgnoreReason, String)>,
    problems: Vec<Remark>,
}

/// One request for each of the playbook's moves, in its order.
pub(crate) fn read<'a>(
    sheet: &'a Sheet,
    playbook: &'a Playbook,
    field_columns: &'a [FieldColumn<'a>],
    notes: &mut Vec<Remark>,
) -> Result<Vec<MoveRequest<'a>>, Refusal> {
    let moves = playbook.entries();
    let names = moves
        .iter()
        .enumerate()
        .flat_map(|(at, it)| it.names().map(move |name| (name_key(name), at)));
    let mut merger = RowMerger {
        sheet,
        playbook,
        moves: moves.clone(),
        by_name: names.collect(),
        field_columns,
        cell_reader: CellReader::new(sheet, playbook),
        fixed: [false; TimingField::COUNT],
        speller: Speller::default(),
        ignored: Vec::new(),
        problems: Vec::new(),
    };
    merger.fixed = std::array::from_fn(|at| merger.has_fixed_decimals(TimingField::ALL[at]));
    let unedited = |&each: &MoveEntry<'a>| MoveRequest {
        each,
        now: ExportedRow::of(playbook, &each).values,
        row: None,
        category: each.category,
        edits: [const { None }; TimingField::COUNT],
        fields: Vec::new(),
    };
    let mut requests: Vec<_> = moves.iter().map(unedited).collect();
    let (hidden, shown): (Vec<_>, Vec<_>) = sheet.rows.iter().partition(|row| row.is_hidden);
    for row in shown.into_iter().chain(hidden) {
        let found = merger.find(row, notes);
        // A hidden row of no move, or of one that is shown too, has been put away.
        if row.is_hidden && !matches!(found, Ok(Some(at)) if requests[at].row.is_none()) {
            continue;
        }
        let Some(at) = merger.passed(found) else { continue };
        let request = merger.request(row, moves[at]);
        match requests[at].row {
            None => requests[at] = request,
            Some(_) if requests[at].asks_the_same(&request) => {}
            Some(first) => {
                let message =
                    format!("row {first} gives `{}` other values", Truncated(request.each.name));
                let problem = Remark::new(message).help("keep one row for each move");
                merger.problems.push(sheet.at(row.number, SheetColumn::Move, problem));
            }
        }
    }
    Refusal::if_any(&mut merger.problems)?;

    let absent: Vec<_> = requests.iter().filter(|request| request.row.is_none()).collect();
    if absent.len() == requests.len() {
        return Err(Remark::new("the sheet lists no moves under its header").into());
    }
    if !absent.is_empty() {
        let names = some_of(absent.iter().map(|request| Truncated(request.each.name)));
        notes.push(Remark::new(format!("moves with no row stay in the playbook: {names}")));
    }
    for (ignore, message) in IGNORE_NOTES {
        let cells = merger.ignored.iter().filter(|it| it.0 == ignore).map(|it| &it.1);
        if cells.clone().next().is_some() {
            notes.push(Remark::new(format!("{message}: {}", some_of(cells))));
        }
    }
    Ok(requests)
}

impl<'a> RowMerger<'a> {
    /// Keeps a problem for later, so that one run finds them all.
    fn passed<T>(&mut self, outcome: Result<Option<T>, Remark>) -> Option<T> {
        outcome.map_err(|problem| self.problems.push(problem)).ok()?
    }

    fn find(&mut self, row: &GridRow, notes: &mut Vec<Remark>) -> Result<Option<usize>, Remark> {
        let Some(cell) = self.sheet.move_cell(row)? else { return Ok(None) };
        if let Some(at) = self.named(cell) {
            return Ok(Some(at));
        }
        let name = unescape_name(cell);
        let name = Truncated(&name);
        if self.sheet.is_bare(row) || self.sheet.is_total(row, name.0) {
            let note = Remark::new(format!("`{name}` is not a move, so the row is passed over"));
            notes.push(note.in_row(row.number));
            return Ok(None);
        }
        let names = self.moves.iter().map(|each| each.name);
        let help = match self.speller.closest(name.0, names) {
            Some(meant) => format!("did you mean `{}`?", Truncated(meant)),
            None => "a sheet changes timing and fields only; add a move in `movesets`, or use `setpiece rename`".to_owned(),
        };
        let problem = Remark::new(format!("the playbook has no move `{name}`")).help(help);
        Err(self.sheet.at(row.number, SheetColumn::Move, problem))
    }

    fn request(&mut self, row: &GridRow, each: MoveEntry<'a>) -> MoveRequest<'a> {
        let moveset = each.moveset;
        let named = self.passed(self.sheet.text(row, SheetColumn::Moveset));
        let is_same = |name: String| name_key(&name) == name_key(moveset);
        if named.is_some_and(|it| !is_same(unescape_name(it)) && !is_same(it.to_owned())) {
            self.read_only(row, each, SheetColumn::Moveset, moveset);
        }
        let kind = self.sheet.kind(row, &mut self.speller);
        if self.passed(kind).is_some_and(|kind| kind != (each.is_external(), each.kind())) {
            self.read_only(row, each, SheetColumn::Kind, &kind_cell(&each));
        }
        let now = ExportedRow::of(self.playbook, &each);
        let base = self.passed(self.sheet.exported(row)).unwrap_or_else(|| now.clone());
        let input = self.passed(self.sheet.text(row, SheetColumn::Input));
        let input = input.and_then(parse_chord);
        if input.is_some() && input != each.form.input && input != base.input {
            let now = each.form.input.map(|chord| chord.to_string()).unwrap_or_default();
            self.read_only(row, each, SheetColumn::Input, &now);
        }
        let fields = self.fields(row, each, &base);
        let category = self.category(row, each, &base.category);
        let category = self.passed(category).unwrap_or(each.category);
        let ignored = self.ignored.len();
        let edits = std::array::from_fn(|at| {
            let edit = self.edit(row, each, TimingField::ALL[at], base.values[at]);
            self.passed(edit)
        });
        let request =
            MoveRequest { each, now: now.values, row: Some(row.number), category, edits, fields };
        // Its timing is now another category's, whatever it was.
        if request.changes_category() {
            self.ignored.truncate(ignored);
        }
        if let Some(column) = request.changes().find(|&column| self.sheet.hides(row, column)) {
            let problem = Remark::new("this cell is hidden, and differs from the playbook")
                .help("show it to import it, or delete it");
            self.problems.push(self.sheet.at(row.number, column, problem));
        }
        request
    }

    fn read_only(&mut self, row: &GridRow, each: MoveEntry<'_>, column: SheetColumn, value: &str) {
        let (name, what, value) = (Truncated(each.name), column.name(), Truncated(value));
        let file = Truncated(each.moveset);
        let problem =
            Remark::new(format!("a sheet cannot change the {what} of `{name}`")).help(format!(
                "movesets/{file}.toml has `{value}`: change it there, or put `#` before this heading"
            ));
        self.problems.push(self.sheet.at(row.number, column, problem));
    }

    fn ignore(
        &mut self,
        ignore: IgnoreReason,
        row: &GridRow,
        each: MoveEntry<'_>,
        column: SheetColumn,
        now: &str,
    ) {
        let (name, what) = (Truncated(each.name), column.name());
        self.ignored.push((ignore, format!("{name}'s {what} of {now} in row {}", row.number)));
    }

    /// The fields that a row was edited to have, from `then`.
    fn fields(
        &mut self,
        row: &GridRow,
        each: MoveEntry<'_>,
        then: &ExportedRow,
    ) -> Vec<(&'a str, FieldValue)> {
        let mut edited = Vec::new();
        for column in self.field_columns {
            let name = column.field.name.as_str();
            match column.cell(self.sheet, row, &each, then, &self.cell_reader) {
                Ok(FieldCell::Unchanged) => {}
                Ok(FieldCell::Ignored(why)) => {
                    let cell = format!("{}'s {name} in row {}", Truncated(each.name), row.number);
                    self.ignored.push((why, cell));
                }
                Ok(FieldCell::Edited(value)) => edited.push((name, value)),
                Err(problem) => self.problems.push(problem),
            }
        }
        edited
    }

    /// The category that a row was edited to.
    fn category(
        &mut self,
        row: &GridRow,
        each: MoveEntry<'_>,
        then: &str,
    ) -> Result<Option<CategoryId>, Remark> {
        let (column, playbook) = (SheetColumn::Category, self.playbook);
        let Some(cell) = self.sheet.text(row, column)?.map(|it| to_word(&unescape_name(it))) else {
            return Ok(None);
        };
        let now = playbook[each.category].name.as_str();
        let is_same = |a: &str, b: &str| name_key(a) == name_key(b);
        if !is_same(now, then) && is_same(&cell, then) {
            self.ignore(IgnoreReason::Outdated, row, each, column, now);
            return Ok(None);
        }
        let found = playbook.find_category(&cell).ok_or_else(|| {
            let known: Vec<_> = playbook.categories().iter().map(|it| it.name.as_str()).collect();
            self.sheet.at(row.number, column, no_such(&cell, column, &known, &mut self.speller))
        })?;
        match is_same(now, then) || is_same(&cell, now) {
            true => Ok(Some(found)),
            false => Err(self.conflict(
                row,
                each,
                column,
                [then, &cell, now].map(|it| format!("`{it}`")),
            )),
        }
    }

    /// The value that a cell was edited to, from `then`.
    fn edit(
        &mut self,
        row: &GridRow,
        each: MoveEntry<'_>,
        field: TimingField,
        then: f64,
    ) -> Result<Option<Amount>, Remark> {
        let (column, now) = (SheetColumn::Timing(field), field.of_move(self.playbook, &each));
        let ignore = match self.sheet.amount(row, field)? {
            None => self.sheet.has(column).then_some(IgnoreReason::Blank),
            Some(cell) if cell.value == then => (now != then).then_some(IgnoreReason::Outdated),
            Some(cell) if cell.value == now => return Ok(Some(cell)),
            Some(cell) if self.is_rounding(&cell, field, then) => Some(IgnoreReason::Rounded),
            Some(cell) if now != then => {
                let values = [then, cell.value, now].map(|value| show(field, value));
                return Err(self.conflict(row, each, column, values));
            }
            Some(cell) => return self.sheet.checked(row, field, cell, Some(now)).map(Some),
        };
        if let Some(ignore) = ignore {
            self.ignore(ignore, row, each, column, &show(field, now));
        }
        Ok(None)
    }

    fn conflict(
        &self,
        row: &GridRow,
        each: MoveEntry<'_>,
        column: SheetColumn,
        values: [String; 3],
    ) -> Remark {
        let (name, what, [then, cell, now]) = (Truncated(each.name), column.name(), values);
        let problem = Remark::new(format!(
            "both have changed the {what} of `{name}`: it was {then} when exported, and is {cell} \
            in the sheet and {now} in the playbook"
        ))
        .help(format!(
            "write {now} to keep the playbook's; for the sheet's, export again and redo the edit"
        ));
        self.sheet.at(row.number, column, problem)
    }

    /// Whether a cell is `value` as a spreadsheet displayed it. Someone who changes 0.25 to 0.3
    /// means it, so fewer decimals are not enough: the column or the value must explain them.
    fn is_rounding(&self, amount: &Amount, field: TimingField, value: f64) -> bool {
        let step = self.step(amount, field);
        let recurs = (value * 1e6).round() % 1e3 != 0.0;
        let explained = self.fixed[field.index()] || step < 0.002 || (recurs && step < 0.02);
        amount.unit.is_none() && explained && self.rounds_to(value, amount, field)
    }

    /// What a cell's last digit is worth.
    fn step(&self, amount: &Amount, field: TimingField) -> f64 {
        let size = self.sheet.scale(field).map_or(1.0, |scale| scale.size);
        size / 10_f64.powi(amount.decimals.len().min(12) as i32)
    }

    fn rounds_to(&self, value: f64, amount: &Amount, field: TimingField) -> bool {
        (amount.value - value).abs() <= self.step(amount, field) * 0.500_001
    }

    /// Whether a column's bare numbers all have the same decimals, and not by chance: some are
    /// padded, as `0.50` is, or several values are rounded. A workbook keeps values whole.
    fn has_fixed_decimals(&self, field: TimingField) -> bool {
        let cell = |row: &GridRow| {
            let each = self.moves[self.named(self.sheet.move_cell(row).ok()??)?];
            let amount = self.sheet.amount(row, field).ok()??;
            let base = self
                .sheet
                .exported(row)
                .ok()?
                .unwrap_or_else(|| ExportedRow::of(self.playbook, &each));
            (row.width.is_some() && amount.unit.is_none())
                .then(|| (amount, base.values[field.index()]))
        };
        let cells: Vec<_> = self.sheet.rows.iter().filter_map(cell).collect();
        let rounded =
            cells.iter().filter(|(it, now)| it.value != *now && self.rounds_to(*now, it, field));
        let rounded: HashSet<_> = rounded.map(|(_, now)| now.to_bits()).collect();
        cells.len() > 1
            && cells.iter().all(|(it, _)| it.decimals.len() == cells[0].0.decimals.len())
            && (rounded.len() > 1 || cells.iter().any(|(it, _)| it.decimals.ends_with('0')))
    }

    fn named(&self, cell: &str) -> Option<usize> {
        // Some spreadsheets take the guard off a name when they save it.
        let spellings = [unescape_name(cell), unescape_name(&format!("'{cell}")), cell.to_owned()];
        spellings.iter().find_map(|name| self.by_name.get(&name_key(name)).copied())
    }
}
