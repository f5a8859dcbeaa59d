//! The GDScript export: constants and two helpers for Godot 4.

use setpiece_playbook::{Category, Micros, Named, Playbook, Timing};

use super::{literal, phases};

/// A script with the constants `HASH`, `CATEGORIES` and `MOVES`, and the static functions `timing`
/// and `apply`.
pub fn gdscript(playbook: &Playbook) -> String {
    let mut out = format!(
        "extends RefCounted\n\
         ## Written by `setpiece export --to gdscript`. Edit the playbook and export it again.\n\
         ##\n\
         ## Times are in seconds, frequency in hertz, and angular_frequency in radians a second.\n\n\
         const HASH: String = \"{}\"\n\n\
         const CATEGORIES: Dictionary = {{\n",
        playbook.hash(),
    );
    for &category in Category::ALL {
        out += &entry(
            category.name(),
            timing(playbook.timing(category), playbook.shared_cooldown(category)),
        );
    }
    out += "}\n\nconst MOVES: Dictionary = {\n";
    for each in playbook.moves() {
        let names = [
            ("moveset", &playbook[each.moveset]),
            ("kind", each.kind().name()),
            ("category", each.category.name()),
        ];
        let names = names.into_iter().map(|(key, name)| (key, quoted(name)));
        let phases = ["windup", "active", "recovery"].into_iter().zip(phases(each).map(float));
        let timing = timing(each.timing, playbook.shared_cooldown(each.category));
        out += &entry(&each.name, names.chain(timing).chain(phases));
    }
    out + "}\n\n\n" + include_str!("gdscript/apply.gd")
}

fn entry(name: &str, fields: impl IntoIterator<Item = (&'static str, String)>) -> String {
    let lines = fields.into_iter().map(|(key, value)| format!("\t\t\"{key}\": {value},\n"));
    format!("\t{}:\n\t{{\n{}\t}},\n", quoted(name), lines.collect::<String>())
}

fn timing(
    Timing { cooldown, duration, frequency }: Timing,
    shared: Micros,
) -> [(&'static str, String); 5] {
    [
        ("cooldown", float(cooldown.seconds())),
        ("duration", float(duration.seconds())),
        ("frequency", float(frequency.get())),
        ("angular_frequency", float(frequency.angular())),
        ("shared_cooldown", float(shared.seconds())),
    ]
}

/// Never a whole number, which GDScript would divide as an integer.
fn float(number: f64) -> String {
    if number.fract() == 0.0 { format!("{number:.1}") } else { number.to_string() }
}

fn quoted(text: &str) -> String {
    literal::quoted(text, |code| match code {
        // A string in Godot cannot hold NUL, so it gets the symbol for one.
        0 => "\\u2400".to_owned(),
        1..=0xFFFF => format!("\\u{code:04X}"),
        _ => format!("\\U{code:06X}"),
    })
}
