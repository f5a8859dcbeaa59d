//! Finds the edited cells in the columns of a team's fields, and gives each to its move.

use std::collections::BTreeMap;

use setpiece_analysis::{
    FileRole, SourceChange, SourceEditError, Sources, Speller, TomlEditor, Truncated, name_key,
};
use setpiece_playbook::{FieldDefinition, FieldValue, MoveEntry, Playbook};

use super::merge::IgnoreReason;
use crate::exported_row::ExportedRow;
use crate::field_cell::{self, CellReader, HEADING_START, fingerprint};
use crate::file::grid::GridRow;
use crate::remark::{Refusal, Remark};
use crate::table::Sheet;
use crate::table::others::{OtherColumn, not_read};

/// A column, and the field that it holds.
pub(super) struct FieldColumn<'a> {
    pub column: &'a OtherColumn,
    pub field: &'a FieldDefinition,
}

/// What became of one cell.
pub(super) enum FieldCell {
    Unchanged,
    /// It differs from the playbook, and is no edit.
    Ignored(IgnoreReason),
    Edited(FieldValue),
}

/// The columns that are headed `fields.stamina`, `Stamina` or the like.
pub(super) fn columns<'a>(
    sheet: &'a Sheet,
    playbook: &'a Playbook,
    notes: &mut Vec<Remark>,
) -> Result<Vec<FieldColumn<'a>>, Refusal> {
    let (mut found, mut unread, mut problems) =
        (Vec::<FieldColumn<'_>>::new(), Vec::new(), Vec::new());
    let squashed = |name: &str| name_key(name).replace('_', "");
    for column in &sheet.others {
        let (name, unit) = field_cell::name_and_unit(&column.heading);
        let mut fields = playbook.fields().iter().filter(|_| !column.heading.starts_with('#'));
        let field = fields.clone().find(|it| it.name == name);
        let field = field.or_else(|| fields.find(|it| squashed(&it.name) == squashed(&name)));
        let problem = match field {
            Some(field) if found.iter().any(|it| it.field.name == field.name) => {
                Remark::new(format!("another column gives `{}` too", field.name))
                    .help("delete one of them")
            }
            Some(field) if !unit.is_empty() && !field.unit.is_empty() && unit != field.unit => {
                Remark::new(format!(
                    "`{}` is in {}, not {}",
                    field.name,
                    field.unit,
                    Truncated(unit)
                ))
                .help("give the column in the field's unit")
            }
            Some(field) => {
                found.push(FieldColumn { column, field });
                continue;
            }
            None if column.heading.starts_with(HEADING_START) => {
                let meant =
                    Speller::default().closest(&name, playbook.fields().iter().map(|it| &*it.name));
                let help = meant.map(|meant| format!("did you mean `{HEADING_START}{meant}`?"));
                Remark::new(format!("the playbook has no field `{}`", Truncated(&name))).help(
                    help.unwrap_or(
                        "declare it in fields.toml, or put `#` before this heading".into(),
                    ),
                )
            }
            None => {
                unread.push(column);
                continue;
            }
        };
        problems.push(problem.in_column(column.index, &column.heading));
    }
    notes.extend(not_read(unread.into_iter()));
    Refusal::if_any(&mut problems).map(|()| found)
}

impl FieldColumn<'_> {
    /// Its cell in the row of the move `each`, which held `then` when it was exported.
    pub fn cell(
        &self,
        sheet: &Sheet,
        row: &GridRow,
        each: &MoveEntry<'_>,
        then: &ExportedRow,
        reader: &CellReader<'_>,
    ) -> Result<FieldCell, Remark> {
        let Some([shown, exact]) = self.column.texts(sheet, row)? else {
            let has_value = each.fields.get(&self.field.name).is_some();
            return Ok(if has_value {
                FieldCell::Ignored(IgnoreReason::Blank)
            } else {
                FieldCell::Unchanged
            });
        };
        let (name, place) = (&self.field.name, |problem| self.column.at(row.number, problem));
        let text = if self.field.field_type.is_numeric() { exact } else { shown };
        let value = reader.read(text, self.field).map_err(place)?;
        let (cell, now, then) =
            (fingerprint(&value), each.fields.get(name).map(fingerprint), then.field(name));
        if Some(&cell) == now.as_ref() {
            Ok(FieldCell::Unchanged)
        } else if Some(&*cell) == then {
            Ok(FieldCell::Ignored(IgnoreReason::Outdated))
        } else if row.width.is_some() && then.is_some_and(|then| is_rounded(text, then)) {
            Ok(FieldCell::Ignored(IgnoreReason::Rounded))
        } else if then != now.as_deref() {
            let now = each.fields.get(name).map_or("nothing".to_owned(), field_cell::write);
            let (owner, now) = (Truncated(each.name), Truncated(&now));
            let message =
                format!("both the sheet and the playbook have changed `{name}` of `{owner}`");
            Err(place(Remark::new(message).help(format!(
                "write {now} to keep the playbook's; for the sheet's, export again and redo the edit"
            ))))
        } else if row.is_hidden || self.column.is_hidden {
            let problem = Remark::new("this cell is hidden, and differs from the playbook");
            Err(place(problem.help("show it to import it, or delete it")))
        } else {
            Ok(FieldCell::Edited(value))
        }
    }
}

/// Whether `cell` is how a spreadsheet shows `exact`, which has more decimals than anyone types.
fn is_rounded(cell: &str, exact: &str) -> bool {
    let decimals = |text: &str| text.split_once(['.', ',']).map_or(0, |(_, it)| it.len());
    let step = 10_f64.powi(-(decimals(cell).min(12) as i32));
    let apart = field_cell::number(cell).zip(field_cell::number(exact)).map(|(a, b)| (a - b).abs());
    decimals(exact) > 3
        && decimals(cell) >= 2
        && apart.is_some_and(|apart| apart <= step * 0.500_001)
}

/// The edit that sets these fields on their moves, in the playbook's own movesets.
pub(super) fn change<'a>(
    sources: &Sources,
    edits: impl Iterator<Item = (&'a MoveEntry<'a>, &'a [(&'a str, FieldValue)])>,
) -> Result<SourceChange, SourceEditError> {
    let mut by_moveset = BTreeMap::<_, Vec<_>>::new();
    for (each, fields) in edits.filter(|(_, fields)| !fields.is_empty()) {
        by_moveset.entry(each.moveset).or_default().push((each, fields));
    }
    let mut change = SourceChange::default();
    for (moveset, moves) in by_moveset {
        let editor =
            TomlEditor::open(sources, &sources.own_path(&FileRole::Moveset(moveset.to_owned())))?;
        let headers: BTreeMap<_, _> =
            editor.keys(&["moves"]).map(|key| (name_key(key), key)).collect();
        for (each, fields) in moves {
            let header = each.names().find_map(|it| headers.get(&name_key(it)).copied());
            let values: Vec<_> =
                fields.iter().map(|(name, it)| (*name, field_cell::toml(it))).collect();
            change.merge(editor.set(&["moves", header.unwrap_or(each.name), "fields"], &values)?);
        }
    }
    Ok(change)
}
