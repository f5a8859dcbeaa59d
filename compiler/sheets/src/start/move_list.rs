//! Reads a team's own sheet as a list of moves, with a field for each column that is not one of ours.

use std::collections::{HashMap, HashSet};

use setpiece_analysis::{Speller, TimingField, Truncated, known_unit, name_key};
use setpiece_playbook::limits::{MAX_FIELDS, MAX_MOVES};
use setpiece_playbook::{Category, FieldValue, Named, Playbook, check};

use super::game::{ListedGame, ListedMove, ListedTime};
use super::past_limit;
use crate::columns::SheetColumn;
use crate::escaping::unescape_name;
use crate::field_cell;
use crate::file::grid::GridRow;
use crate::remark::{Refusal, Remark, letters};
use crate::table::Sheet;
use crate::table::captions::CaptionDetector;
use crate::table::others::{OtherColumn, not_read};

pub(super) fn read(
    sheet: &mut Sheet,
    captions: &CaptionDetector,
    shipped: &Playbook,
    notes: &mut Vec<Remark>,
) -> Result<ListedGame, Refusal> {
    let (mut problems, mut speller) = (Vec::new(), Speller::default());
    // A column headed `Type` need not hold our kinds.
    if !sheet.rows.iter().any(|row| matches!(sheet.kind(row, &mut speller), Ok(Some(_)))) {
        sheet.demote(SheetColumn::Kind);
    }
    let (mut game, mut rows) =
        (ListedGame { source: "sheet", ..ListedGame::default() }, Vec::new());
    let mut by_name = HashMap::new();
    for row in &sheet.rows {
        let each = match read_row(sheet, captions, row, shipped, &mut speller) {
            Ok(Some(each)) => each,
            Ok(None) => {
                notes.push(Remark::new("this is no move, so it is passed over").in_row(row.number));
                continue;
            }
            Err(problem) => {
                problems.push(problem);
                continue;
            }
        };
        if let Some(first) = by_name.insert(name_key(&each.name), row.number) {
            let problem = Remark::new(format!("row {first} is `{}` too", Truncated(&each.name)))
                .help("rename one; a name is unique in a playbook, whatever its letter case");
            problems.push(sheet.at(row.number, SheetColumn::Move, problem));
        }
        if game.moves.len() == MAX_MOVES {
            return Err(past_limit("moves", MAX_MOVES).in_row(row.number).into());
        }
        game.moves.push(each);
        rows.push(row);
    }
    let has_decimal_commas = field_cell::has_decimal_commas(sheet);
    let is_left_out = |it: &&OtherColumn| it.is_hidden || it.heading.starts_with('#');
    notes.extend(not_read(sheet.others.iter().filter(is_left_out)));
    for column in sheet.others.iter().filter(|it| !is_left_out(it) && !sheet.gives_units(it)) {
        if game.fields.len() == MAX_FIELDS {
            let problem =
                past_limit("fields", MAX_FIELDS).help("put `#` before a heading to leave it out");
            return Err(problem.in_column(column.index, &column.heading).into());
        }
        let cells =
            rows.iter().map(|row| column.texts(sheet, row).map_err(|it| problems.push(it)).ok()?);
        notes.extend(add_field(&mut game, column, cells.collect(), has_decimal_commas));
    }
    Refusal::if_any(&mut problems)?;
    if game.moves.is_empty() {
        return Err(Remark::new("the sheet lists no moves under its header").into());
    }
    Ok(game)
}

fn read_row(
    sheet: &Sheet,
    captions: &CaptionDetector,
    row: &GridRow,
    shipped: &Playbook,
    speller: &mut Speller,
) -> Result<Option<ListedMove>, Remark> {
    let Some(name) = sheet.move_cell(row)?.map(unescape_name) else { return Ok(None) };
    let is_shipped = shipped.find(&name.replace([' ', '_', '-'], "")).is_some();
    if !is_shipped && !captions.lists_move(sheet, row, &name)? {
        return Ok(None);
    }
    let (is_external, kind) = sheet.kind(row, speller)?.unwrap_or_default();
    let mut each = ListedMove {
        place: row.number,
        name,
        moveset: sheet.text(row, SheetColumn::Moveset)?.map(unescape_name),
        kind,
        is_external,
        class: sheet.text(row, SheetColumn::Category)?.map(unescape_name),
        base: sheet.choice::<Category>(row, SheetColumn::BaseCategory, speller)?,
        input: sheet.text(row, SheetColumn::Input)?.map(str::to_owned),
        ..ListedMove::default()
    };
    let exported = sheet.exported(row)?;
    for (time, &field) in each.timing.iter_mut().zip(TimingField::ALL) {
        let Some(amount) = sheet.amount(row, field)? else { continue };
        let before = exported.as_ref().map(|it| it.values[field.index()]);
        let amount = sheet.checked(row, field, amount, before)?;
        let unit = amount.unit.as_ref().or(sheet.scale(field));
        let radians = unit.filter(|it| it.spelling.contains("rad")).map(|_| amount.number);
        let is_bare = unit.is_none() && exported.is_none();
        *time = Some(ListedTime { value: amount.value, radians, is_bare, comment: None });
    }
    Ok(Some(each))
}

/// Takes a cell, alone and with any unit that its format shows, as one type of value.
type CellReading<'a> = &'a dyn Fn([&str; 2]) -> Option<FieldValue>;

/// Makes a field of a column, which has one of `cells` for each move. It holds text unless every
/// cell is a number, a switch or a list, so that nothing in any of them is lost.
///
/// It gives a note if a few cells keep it from holding numbers, or are taken as blank so that it can.
fn add_field(
    game: &mut ListedGame,
    column: &OtherColumn,
    mut cells: Vec<Option<[&str; 2]>>,
    has_decimal_commas: bool,
) -> Option<Remark> {
    let number = |text: &str| field_cell::number_among(text, has_decimal_commas);
    let is_placeholder = |text: &str| ["-", "–", "—", "n/a"].contains(&&*text.to_lowercase());
    let filled =
        cells.iter().zip(&game.moves).filter_map(|(it, each)| Some((each.place, (*it)?[1])));
    let (numbers, others): (Vec<_>, Vec<_>) = filled.partition(|it| number(it.1).is_some());
    let odd = others.iter().find(|it| !is_placeholder(it.1));
    let note = match (odd, others.first()) {
        _ if numbers.is_empty() => None,
        (Some(&(row, text)), _) => (numbers.len() >= others.len()).then(|| {
            let note = Remark::new(format!(
                "`{}` is not a plain number, so its field holds text",
                Truncated(text)
            ));
            column.at(row, note.help("for a field of numbers, correct the cell and start again"))
        }),
        (None, first) => first.map(|&(row, text)| {
            cells.iter_mut().for_each(|cell| _ = cell.take_if(|it| is_placeholder(it[1])));
            column.at(row, Remark::new(format!("among numbers, `{text}` is taken as blank")))
        }),
    };
    let (first, [_, example]) =
        cells.iter().zip(&game.moves).find_map(|(it, each)| Some((each.place, (*it)?)))?;
    let letters = letters(column.index);
    let (name, unit, description) = match field_cell::name_and_unit(&column.heading) {
        _ if column.heading.is_empty() => (
            format!("column_{}", letters.to_lowercase()),
            "",
            format!("Column {letters} of the sheet."),
        ),
        (name, unit) => {
            (name, unit, format!("The sheet's column \"{}\".", Truncated(&column.heading)))
        }
    };
    let suffix =
        example.trim_start_matches(|c: char| c.is_ascii_digit() || "-.,".contains(c)).trim_start();
    let suffix = if known_unit(suffix).is_some() { suffix } else { "" };
    let readings: [CellReading; 4] = [
        &|[_, it]| number(it.strip_suffix(suffix)?.trim_end()).map(FieldValue::Number),
        &|[it, _]| field_cell::boolean(it).map(FieldValue::Boolean),
        &|[it, _]| field_cell::list(it).map(|items| FieldValue::List(items.into())),
        &|[it, _]| Some(FieldValue::Text(unescape_name(it).into())),
    ];
    let is_uniform = |values: &Vec<Option<FieldValue>>| {
        let items = values.iter().flatten().filter_map(FieldValue::as_list).flatten();
        items.map(std::mem::discriminant).collect::<HashSet<_>>().len() <= 1
    };
    let read_all = |read: CellReading| {
        cells
            .iter()
            .map(|cell| cell.map_or(Some(None), |it| read(it).map(Some)))
            .collect::<Option<Vec<_>>>()
    };
    let values = readings.into_iter().filter_map(read_all).find(is_uniform).unwrap_or_default();

    let at = game.add_field(&name, first, description);
    let unit = if suffix.is_empty() { unit } else { suffix };
    game.fields[at].unit = if check::is_unit_spelling(unit) { unit } else { "" }.to_owned();
    for (each, value) in game.moves.iter_mut().zip(values) {
        each.fields.extend(value.map(|value| (at, value)));
    }
    note
}
