//! The Luau export: a typed ModuleScript for Roblox.

use setpiece_playbook::{Category, Kind, Micros, Named, Playbook, Timing};

use super::{literal, phases};

/// A ModuleScript that returns `moves`, `categories`, `hash` and `apply`.
pub fn luau(playbook: &Playbook) -> String {
    let mut out = format!(
        "--!strict\n\
         -- Written by `setpiece export --to luau`. Edit the playbook and export it again.\n\
         -- Times are in seconds, frequency in hertz, and angularFrequency in radians a second.\n\n\
         export type Category ={}\n\n\
         export type Kind ={}\n\n\
         {}\n\
         local hash = \"{}\"\n\n\
         local categories: {{ [string]: Timing }} = {{}}\n",
        union(Category::NAMES),
        union(Kind::NAMES),
        include_str!("luau/types.luau"),
        playbook.hash(),
    );
    for &category in Category::ALL {
        let timing = timing(playbook.timing(category), playbook.shared_cooldown(category));
        out += &format!("categories.{category} = {{ {timing} }}\n");
    }
    // One statement each: the type checker gives up on a single table of thousands.
    out += "\nlocal moves: { [string]: Move } = {}\n";
    for each in playbook.moves() {
        let [windup, active, recovery] = phases(each);
        out += &format!(
            "moves[{}] = {{\n\
             \tmoveset = {}, kind = \"{}\", category = \"{}\",\n\
             \t{},\n\
             \twindup = {windup}, active = {active}, recovery = {recovery},\n\
             }}\n",
            quoted(&each.name),
            quoted(&playbook[each.moveset]),
            each.kind(),
            each.category,
            timing(each.timing, playbook.shared_cooldown(each.category)),
        );
    }
    out + "\n" + include_str!("luau/apply.luau")
}

fn union(names: &[&str]) -> String {
    names.iter().map(|name| format!("\n\t| \"{name}\"")).collect::<String>().replacen("| ", "", 1)
}

fn timing(Timing { cooldown, duration, frequency }: Timing, shared: Micros) -> String {
    format!(
        "cooldown = {}, duration = {}, frequency = {}, angularFrequency = {}, sharedCooldown = {}",
        cooldown.seconds(),
        duration.seconds(),
        frequency.get(),
        frequency.angular(),
        shared.seconds(),
    )
}

fn quoted(text: &str) -> String {
    literal::quoted(text, |code| format!("\\u{{{code:X}}}"))
}
