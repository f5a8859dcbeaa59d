//! The CSV export: the sheet that `import` reads back.

use setpiece_analysis::TimingField;
use setpiece_playbook::{Category, MoveEntry, Named, Playbook};

use crate::columns::SheetColumn;
use crate::escaping::escape_name;
use crate::exported_row::ExportedRow;
use crate::field_cell;

/// One row a move, in seconds and hertz, with each category's moves together. It has a column for
/// the shared cooldown if any is set. A playbook with categories or fields of its own gets all that
/// a team's sheet would have held: base categories, inputs and fields.
pub fn csv(playbook: &Playbook) -> String {
    let mut moves = playbook.entries();
    moves.sort_by_key(|each| each.category);
    let has_categories = playbook.categories().len() > Category::COUNT;
    let is_needed = |column: &SheetColumn| match column {
        SheetColumn::Timing(TimingField::SharedCooldown) => {
            playbook.categories().iter().any(|it| it.shared_cooldown.0 > 0)
        }
        SheetColumn::BaseCategory => has_categories,
        SheetColumn::Input => has_inputs(playbook),
        SheetColumn::AsExported => false,
        SheetColumn::Move
        | SheetColumn::Moveset
        | SheetColumn::Kind
        | SheetColumn::Category
        | SheetColumn::Timing(_) => true,
    };
    let columns: Vec<_> = SheetColumn::ALL.into_iter().filter(is_needed).collect();

    let fields =
        playbook.fields().iter().map(|it| format!("{}{}", field_cell::HEADING_START, it.name));
    let names = columns.iter().map(|column| column.name().to_owned());
    let mut out = line(names.chain(fields).chain([SheetColumn::AsExported.name().to_owned()]));
    for each in &moves {
        let fields = playbook.fields().iter().map(|field| each.fields.get(&field.name));
        let fields = fields.map(|value| value.map(field_cell::write).unwrap_or_default());
        let cell = |&column: &SheetColumn| cell(column, playbook, each);
        out +=
            &line(columns.iter().map(cell).chain(fields).chain([cell(&SheetColumn::AsExported)]));
    }
    // Without the mark, Excel reads the file in the computer's own code page.
    if out.is_ascii() { out } else { format!("\u{feff}{out}") }
}

/// Whether the playbook's sheet has a column for inputs.
pub(crate) fn has_inputs(playbook: &Playbook) -> bool {
    playbook.categories().len() > Category::COUNT || !playbook.fields().is_empty()
}

fn cell(column: SheetColumn, playbook: &Playbook, each: &MoveEntry<'_>) -> String {
    match column {
        SheetColumn::Move => escape_name(each.name),
        SheetColumn::Moveset => escape_name(each.moveset),
        SheetColumn::Kind => kind_cell(each),
        SheetColumn::Category => escape_name(&playbook[each.category].name),
        SheetColumn::BaseCategory => playbook[each.category].base.name().to_owned(),
        SheetColumn::Timing(field) => field.of_move(playbook, each).to_string(),
        SheetColumn::AsExported => ExportedRow::of(playbook, each).to_string(),
        SheetColumn::Input => each.form.input.map(|chord| chord.to_string()).unwrap_or_default(),
    }
}

/// `shot`, `external` or `external shot`.
pub(crate) fn kind_cell(each: &MoveEntry<'_>) -> String {
    let words = [each.is_external().then_some("external"), each.kind().map(Named::name)];
    words.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// Cells are quoted for every separator that a spreadsheet may split at, and not only the comma.
fn line(cells: impl Iterator<Item = String>) -> String {
    let quoted = cells.map(|cell| match cell.contains([',', ';', '|', '"', '\n']) {
        true => format!("\"{}\"", cell.replace('"', "\"\"")),
        false => cell,
    });
    quoted.collect::<Vec<_>>().join(",") + "\n"
}
