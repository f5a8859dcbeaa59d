//! The GDScript export: constants and three helpers for Godot 4.

use setpiece_playbook::Playbook;

use super::literal;
use super::values::{self, Literal, Table};

/// A script with the constants `HASH`, `CATEGORIES`, `RULES` and `MOVES`, and the static functions
/// `find`, `timing` and `apply`.
pub fn gdscript(playbook: &Playbook) -> String {
    let categories = playbook.categories().iter();
    let categories = categories.map(|it| entry(&it.name, &values::category(it, str::to_owned)));
    let sections = playbook.rules().sections().into_iter();
    let rules = sections.map(|(name, _, section)| entry(name, &values::keys(section)));
    let moves = playbook.entries().into_iter().map(|each| {
        let groups = values::of_move(playbook, &each, str::to_owned);
        entry(each.name, &groups.into_iter().flatten().collect())
    });
    format!(
        "# gdlint: disable=max-file-lines, max-line-length\n\
         extends RefCounted\n\
         ## Written by `setpiece export --to gdscript`. Edit the playbook and export it again.\n\
         ##\n\
         ## Times are in seconds, frequency in hertz, and angular_frequency in radians a second.\n\
         ## Lengths are in studs, and angles in degrees.\n\n\
         const HASH: String = \"{}\"\n\n\
         const CATEGORIES: Dictionary = {{\n{}}}\n\n\
         const RULES: Dictionary = {{\n{}}}\n\n\
         const MOVES: Dictionary = {{\n{}}}\n\n\n{}",
        playbook.hash(),
        categories.collect::<String>(),
        rules.collect::<String>(),
        moves.collect::<String>(),
        include_str!("gdscript/apply.gd"),
    )
}

fn entry(name: &str, table: &Table) -> String {
    let lines =
        table.iter().map(|(key, value)| format!("\t\t{}: {},\n", quoted(key), inline(value)));
    format!("\t{}:\n\t{{\n{}\t}},\n", quoted(name), lines.collect::<String>())
}

fn inline(value: &Literal) -> String {
    match value {
        // Never a whole number, which GDScript would divide as an integer.
        Literal::Float(number) if number.fract() == 0.0 => format!("{number:.1}"),
        Literal::Float(number) => number.to_string(),
        Literal::Integer(number) => number.to_string(),
        Literal::Boolean(switch) => switch.to_string(),
        Literal::Text(text) => quoted(text),
        Literal::List(items) => {
            format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(", "))
        }
        Literal::Table(table) => {
            let pairs =
                table.iter().map(|(key, value)| format!("{}: {}", quoted(key), inline(value)));
            format!("{{{}}}", pairs.collect::<Vec<_>>().join(", "))
        }
    }
}

fn quoted(text: &str) -> String {
    literal::quoted(text, |code| match code {
        // A string in Godot cannot hold NUL, so it gets the symbol for one.
        0 => "\\u2400".to_owned(),
        1..=0xFFFF => format!("\\u{code:04X}"),
        _ => format!("\\U{code:06X}"),
    })
}
