//! The CSV export: the sheet that `import` reads back.

use setpiece_playbook::{Named, Playbook};

use crate::amount::ExportedTiming;
use crate::columns::SheetColumn;
use crate::escaping::escape_name;

/// One row a move, in seconds and hertz, with each category's moves together.
pub fn csv(playbook: &Playbook) -> String {
    let mut moves: Vec<_> = playbook.moves().iter().collect();
    moves.sort_by_key(|each| each.category.index());
    let mut out = SheetColumn::EXPORTED.map(SheetColumn::name).join(",") + "\n";
    for each in moves {
        out += &format!(
            "{},{},{},{},{},{},{},{}\n",
            text(&each.name),
            text(&playbook[each.moveset]),
            each.kind(),
            each.category,
            each.timing.cooldown.seconds(),
            each.timing.duration.seconds(),
            each.timing.frequency.get(),
            ExportedTiming::of(each),
        );
    }
    // Without the mark, Excel reads the file in the computer's own code page.
    if out.is_ascii() { out } else { format!("\u{feff}{out}") }
}

/// Quoted for every separator that a spreadsheet may split at, and not only the comma.
fn text(name: &str) -> String {
    let cell = escape_name(name);
    match cell.contains([',', ';', '|', '"', '\n']) {
        true => format!("\"{}\"", cell.replace('"', "\"\"")),
        false => cell,
    }
}
