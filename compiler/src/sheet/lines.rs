//! Matches a sheet's rows to a playbook's moves, and tells the edited cells from the rest.

use std::collections::{HashMap, HashSet};

use setpiece_playbook::{Category, Kind, Move, Named, Playbook};

use super::amount::{Amount, Exported, show, value_of};
use super::balance::{BalanceFile, Slot, Written};
use super::columns::Column;
use super::grid::Row;
use super::names::unguard;
use super::problem::some_of;
use super::{Refusal, Remark, Sheet};
use crate::diagnostic::{Report, Shown};
use crate::files::name_key;
use crate::read::Field;

/// What a sheet asks of one move.
#[derive(Clone, Debug)]
pub(super) struct Line<'a> {
    pub each: &'a Move,
    /// Its row, unless the sheet leaves it out.
    pub row: Option<u32>,
    pub category: Category,
    /// By field, the value in a cell that was edited.
    pub edits: [Option<Amount>; 3],
}

impl Line<'_> {
    pub fn edit(&self, field: Field) -> Option<&Amount> {
        self.edits[field.index()].as_ref()
    }

    pub fn changes_category(&self) -> bool {
        self.category != self.each.category
    }

    fn asks(&self) -> (Category, [Option<f64>; 3]) {
        (self.category, self.edits.each_ref().map(|edit| edit.as_ref().map(|it| it.value)))
    }
}

/// Why a cell that differs from the playbook was taken as it was.
#[derive(Clone, Copy, PartialEq)]
enum Doubt {
    Blank,
    Rounded,
    Derived,
    Outdated,
}

const DOUBTS: [(Doubt, &str); 4] = [
    (Doubt::Blank, "blank cells change nothing"),
    (Doubt::Rounded, "these only show a value rounded, and change nothing (a unit forces one)"),
    (Doubt::Derived, "these are as exported, and now follow a formula or a new category"),
    (Doubt::Outdated, "balance.toml has changed since the export, and these cells change it back"),
];

struct Reader<'a> {
    sheet: &'a Sheet,
    playbook: &'a Playbook,
    balance: &'a BalanceFile,
    by_name: HashMap<String, usize>,
    /// By field, whether the column was saved with a fixed number of decimals.
    fixed: [bool; 3],
    speller: Report,
    doubts: Vec<(Doubt, String)>,
    problems: Vec<Remark>,
}

/// One line for each of the playbook's moves, in its order.
pub(super) fn read<'a>(
    sheet: &'a Sheet,
    playbook: &'a Playbook,
    balance: &'a BalanceFile,
    notes: &mut Vec<Remark>,
) -> Result<Vec<Line<'a>>, Refusal> {
    let moves = playbook.moves();
    let mut reader = Reader {
        sheet,
        playbook,
        balance,
        by_name: moves.iter().enumerate().map(|(at, each)| (name_key(&each.name), at)).collect(),
        fixed: [false; 3],
        speller: Report::default(),
        doubts: Vec::new(),
        problems: Vec::new(),
    };
    reader.fixed = std::array::from_fn(|at| reader.has_fixed_decimals(Field::ALL[at]));
    let unedited =
        |each| Line { each, row: None, category: each.category, edits: [const { None }; 3] };
    let mut lines: Vec<_> = moves.iter().map(unedited).collect();
    for row in &sheet.rows {
        let found = reader.find(row, notes);
        let Some(at) = reader.passed(found) else { continue };
        let line = reader.line(row, &moves[at]);
        match lines[at].row {
            None => lines[at] = line,
            Some(_) if lines[at].asks() == line.asks() => {}
            Some(first) => {
                let message =
                    format!("row {first} gives `{}` other values", Shown(&line.each.name));
                let problem = Remark::new(message).help("keep one row for each move");
                reader.problems.push(sheet.at(row.number, Column::Move, problem));
            }
        }
    }
    Refusal::if_any(&mut reader.problems)?;

    let absent: Vec<_> = lines.iter().filter(|line| line.row.is_none()).collect();
    if absent.len() == lines.len() {
        return Err(Remark::new("the sheet lists no moves under its header").into());
    }
    if !absent.is_empty() {
        let names = some_of(absent.iter().map(|line| Shown(&line.each.name)));
        notes.push(Remark::new(format!("moves with no row stay in the playbook: {names}")));
    }
    for (doubt, message) in DOUBTS {
        let cells = reader.doubts.iter().filter(|it| it.0 == doubt).map(|it| &it.1);
        if cells.clone().next().is_some() {
            notes.push(Remark::new(format!("{message}: {}", some_of(cells))));
        }
    }
    Ok(lines)
}

impl<'a> Reader<'a> {
    /// Keeps a problem for later, so that one run finds them all.
    fn passed<T>(&mut self, outcome: Result<Option<T>, Remark>) -> Option<T> {
        outcome.map_err(|problem| self.problems.push(problem)).ok()?
    }

    fn find(&mut self, row: &Row, notes: &mut Vec<Remark>) -> Result<Option<usize>, Remark> {
        let Some(cell) = self.sheet.move_cell(row)? else { return Ok(None) };
        if let Some(at) = self.named(cell) {
            return Ok(Some(at));
        }
        let name = unguard(cell);
        let name = Shown(&name);
        if self.sheet.is_caption(row) {
            let note = Remark::new(format!("`{name}` is not a move, so the row is passed over"));
            notes.push(note.in_row(row.number));
            return Ok(None);
        }
        let names = self.playbook.moves().iter().map(|each| each.name.as_str());
        let help = match self.speller.closest(name.0, names) {
            Some(meant) => format!("did you mean `{}`?", Shown(meant)),
            None => "a sheet changes timing only; add or rename a move in `movesets`".to_owned(),
        };
        let problem = Remark::new(format!("the playbook has no move `{name}`")).help(help);
        Err(self.sheet.at(row.number, Column::Move, problem))
    }

    fn line(&mut self, row: &Row, each: &'a Move) -> Line<'a> {
        let moveset = &self.playbook[each.moveset];
        let named = self.passed(self.sheet.text(row, Column::Moveset));
        let is_same = |name: String| name_key(&name) == name_key(moveset);
        if named.is_some_and(|it| !is_same(unguard(it)) && !is_same(it.to_owned())) {
            self.read_only(row, each, Column::Moveset, moveset);
        }
        let kind = self.sheet.choice::<Kind>(row, Column::Kind, &mut self.speller);
        if self.passed(kind).is_some_and(|kind| kind != each.kind()) {
            self.read_only(row, each, Column::Kind, each.kind().name());
        }
        let category = self.sheet.choice(row, Column::Category, &mut self.speller);
        let category = self.passed(category).unwrap_or(each.category);
        let edits = std::array::from_fn(|at| {
            let edit = self.edit(row, each, Field::ALL[at]);
            self.passed(edit)
        });
        Line { each, row: Some(row.number), category, edits }
    }

    fn read_only(&mut self, row: &Row, each: &Move, column: Column, value: &str) {
        let (name, what, value) = (Shown(&each.name), column.name(), Shown(value));
        let file = Shown(&self.playbook[each.moveset]);
        let problem = Remark::new(format!("a sheet cannot change the {what} of `{name}`"))
            .help(format!("put `{value}` back, and make the change in movesets/{file}.toml"));
        self.problems.push(self.sheet.at(row.number, column, problem));
    }

    fn edit(&mut self, row: &Row, each: &Move, field: Field) -> Result<Option<Amount>, Remark> {
        let (column, now) = (Column::Timing(field), value_of(each.timing, field));
        let doubt = |doubt| {
            let (name, now) = (Shown(&each.name), show(field, now));
            (doubt, format!("{name}'s {} of {now} in row {}", field.name(), row.number))
        };
        let Some(amount) = self.sheet.amount(row, field)? else {
            self.doubts.extend(self.sheet.has(column).then(|| doubt(Doubt::Blank)));
            return Ok(None);
        };
        if amount.value == now {
            return Ok(None);
        }
        if self.is_rounding(&amount, field, now) {
            self.doubts.push(doubt(Doubt::Rounded));
            return Ok(None);
        }
        let exported = self.sheet.text(row, Column::AsExported).ok().flatten();
        if let Some(Exported { category, values }) = exported.and_then(Exported::read)
            && let then = values[field.index()]
            && (amount.value == then || self.is_rounding(&amount, field, then))
        {
            let slot = match field == Field::Cooldown && each.overridden {
                true => Slot::Cooldown(&each.name),
                false => Slot::Timing(each.category, field),
            };
            let was_moved = category != each.category && matches!(slot, Slot::Timing(..));
            if was_moved || matches!(self.balance.written(slot), Written::Formula(_)) {
                self.doubts.push(doubt(Doubt::Derived));
                return Ok(None);
            }
            // A plain number cannot show whether the cell is stale or an edit being undone.
            self.doubts.push(doubt(Doubt::Outdated));
            return Ok(Some(Amount { value: then, ..amount }));
        }
        amount.within_range(field).map(Some).map_err(|it| self.sheet.at(row.number, column, it))
    }

    /// Whether a cell is `value` as a spreadsheet displayed it. Someone who changes 0.25 to 0.3
    /// means it, so fewer decimals are not enough: the column or the value must explain them.
    fn is_rounding(&self, amount: &Amount, field: Field, value: f64) -> bool {
        let step = self.step(amount, field);
        let recurs = (value * 1e6).round() % 1e3 != 0.0;
        let explained = self.fixed[field.index()] || step < 0.002 || (recurs && step < 0.02);
        amount.unit.is_none() && explained && self.rounds_to(value, amount, field)
    }

    /// What a cell's last digit is worth.
    fn step(&self, amount: &Amount, field: Field) -> f64 {
        let size = self.sheet.scale(field).map_or(1.0, |scale| scale.size);
        size / 10_f64.powi(amount.decimals.len().min(12) as i32)
    }

    fn rounds_to(&self, value: f64, amount: &Amount, field: Field) -> bool {
        (amount.value - value).abs() <= self.step(amount, field) * 0.500_001
    }

    /// Whether a column's bare numbers all have the same decimals, and not by chance: some are
    /// padded, as `0.50` is, or several values are rounded. A workbook keeps values whole.
    fn has_fixed_decimals(&self, field: Field) -> bool {
        let cell = |row: &Row| {
            let each = &self.playbook.moves()[self.named(self.sheet.move_cell(row).ok()??)?];
            let amount = self.sheet.amount(row, field).ok()??;
            (row.width.is_some() && amount.unit.is_none())
                .then(|| (amount, value_of(each.timing, field)))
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
        let spellings = [unguard(cell), unguard(&format!("'{cell}")), cell.to_owned()];
        spellings.iter().find_map(|name| self.by_name.get(&name_key(name)).copied())
    }
}
