//! The Luau export: a typed ModuleScript for Roblox.

mod types;

use setpiece_playbook::Playbook;

use super::literal;
use super::values::{self, Literal, Table};

const KEYWORDS: &str = "and break do else elseif end false for function if in local nil not or \
    repeat return then true until while";

/// A ModuleScript that returns `moves`, `categories`, `rules`, `hash`, `find` and `apply`.
pub fn luau(playbook: &Playbook) -> String {
    let mut out = format!(
        "--!strict\n\
         -- Written by `setpiece export --to luau`. Edit the playbook and export it again.\n\
         -- Times are in seconds, frequency in hertz, and angularFrequency in radians a second.\n\
         -- Lengths are in studs, and angles in degrees.\n\n\
         {}\n\
         local hash = \"{}\"\n\n\
         local categories: {{ [string]: Timing }} = {{}}\n",
        types::declarations(playbook),
        playbook.hash(),
    );
    for category in playbook.categories() {
        let values = Literal::Table(values::category(category, camel_case));
        out += &format!("categories[{}] = {}\n", quoted(&category.name), inline(&values));
    }
    out += "\nlocal rules: Rules = {\n";
    for (name, _, section) in playbook.rules().sections() {
        out += &format!("\t{name} = {},\n", inline(&Literal::Table(values::keys(section))));
    }
    // One statement each: the type checker gives up on a single table of thousands.
    out += "}\n\nlocal moves: { [string]: Move } = {}\n";
    for each in playbook.entries() {
        let groups = values::of_move(playbook, &each, camel_case);
        let lines: String = groups.iter().map(lines).collect();
        out += &format!("moves[{}] = {{\n{lines}}}\n", quoted(each.name));
    }
    out + "\n" + include_str!("luau/apply.luau")
}

/// A group on one line, and then each of its lists of rows with a line for each row.
fn lines(group: &Table) -> String {
    let (mut plain, mut lists) = (Vec::new(), String::new());
    for (name, value) in group {
        match value {
            Literal::List(rows) if matches!(rows[..], [Literal::Table(_), ..]) => {
                let rows: String =
                    rows.iter().map(|row| format!("\t\t{},\n", inline(row))).collect();
                lists += &format!("\t{} = {{\n{rows}\t}},\n", key(name));
            }
            _ => plain.push(format!("{} = {},", key(name), inline(value))),
        }
    }
    if plain.is_empty() { lists } else { format!("\t{}\n{lists}", plain.join(" ")) }
}

fn inline(value: &Literal) -> String {
    let items: Vec<_> = match value {
        Literal::Float(number) => return number.to_string(),
        Literal::Integer(number) => return number.to_string(),
        Literal::Boolean(switch) => return switch.to_string(),
        Literal::Text(text) => return quoted(text),
        Literal::List(items) => items.iter().map(inline).collect(),
        Literal::Table(table) => {
            table.iter().map(|(name, value)| format!("{} = {}", key(name), inline(value))).collect()
        }
    };
    if items.is_empty() { "{}".to_owned() } else { format!("{{ {} }}", items.join(", ")) }
}

/// `word` as the key of a table or of a table's type.
fn key(word: &str) -> String {
    match word.is_ascii() && !KEYWORDS.split(' ').any(|keyword| keyword == word) {
        true => word.to_owned(),
        false => format!("[{}]", quoted(word)),
    }
}

fn camel_case(snake_case: &str) -> String {
    match snake_case.split_once('_') {
        Some((first, rest)) => format!("{first}{}{}", rest[..1].to_uppercase(), &rest[1..]),
        None => snake_case.to_owned(),
    }
}

fn quoted(text: &str) -> String {
    literal::quoted(text, |code| format!("\\u{{{code:X}}}"))
}
