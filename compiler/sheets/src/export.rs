//! The CSV export: the sheet that `import` reads back.

use setpiece_analysis::TimingField;
use setpiece_playbook::{Category, Named, Playbook};

use crate::amount::ExportedTiming;
use crate::columns::SheetColumn;
use crate::escaping::escape_name;

/// One row a move, in seconds and hertz, with each category's moves together. It has a column
/// for the shared cooldown only if a category has one.
pub fn csv(playbook: &Playbook) -> String {
    let mut moves: Vec<_> = playbook.moves().iter().collect();
    moves.sort_by_key(|each| each.category.index());
    let has_shared = Category::ALL.iter().any(|&it| playbook.shared_cooldown(it).0 > 0);
    let columns = SheetColumn::EXPORTED.into_iter();
    let columns =
        columns.filter(|&it| has_shared || it != SheetColumn::Timing(TimingField::SharedCooldown));
    let mut out = columns.map(SheetColumn::name).collect::<Vec<_>>().join(",") + "\n";
    for each in moves {
        let shared = playbook.shared_cooldown(each.category).seconds();
        let shared = if has_shared { format!("{shared},") } else { String::new() };
        out += &format!(
            "{},{},{},{},{},{},{},{shared}{}\n",
            text(&each.name),
            text(&playbook[each.moveset]),
            each.kind(),
            each.category,
            each.timing.cooldown.seconds(),
            each.timing.duration.seconds(),
            each.timing.frequency.get(),
            ExportedTiming::of(playbook, each),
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
