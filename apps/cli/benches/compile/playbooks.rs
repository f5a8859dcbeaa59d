//! Large playbooks, in memory and on disk.

use std::fmt::Write;
use std::fs;
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use setpiece_playbook::{Category, Named, Playbook, football};
use tempfile::TempDir;

/// Each file's path and text.
pub type Files = Vec<(String, String)>;

/// Copies of the shipped moves whose text is `wanted`, each listed in its category and every tenth
/// with a formula for its cooldown. Each copy of a moveset is a file, so inputs do not clash.
pub fn generate(shipped: &Playbook, moves: usize, wanted: fn(&str) -> bool) -> Files {
    let mut files = Files::new();
    let (mut lists, mut cooldowns) = (vec![String::new(); Category::COUNT], String::new());
    let mut count = 0;
    for (_, moveset) in football::FILES.iter().cycle() {
        let mut text = String::new();
        let tables = moveset.split("\n[moves.").skip(1).filter(|table| wanted(table));
        for (name, keys) in tables.filter_map(|table| table.split_once(']')).take(moves - count) {
            let category = shipped.find(name).map_or(Category::Light, |id| shipped[id].category);
            let _ = write!(text, "\n[moves.{name}{count}]{keys}");
            let _ = writeln!(lists[category.index()], "  \"{name}{count}\",");
            if count % 10 == 0 {
                let _ = writeln!(cooldowns, "{name}{count} = \"{category}.cooldown * 2 + 100ms\"");
            }
            count += 1;
        }
        if !text.is_empty() {
            files.push((format!("movesets/Set{count}.toml"), text));
        }
        if count == moves {
            break;
        }
    }
    let category = |(&category, list): (&Category, &String)| {
        let timing = shipped.timing(category);
        format!(
            "[categories.{category}]\ncooldown = \"{}s\"\nduration = {}\nfrequency = \"{}Hz\"\nmoves = [\n{list}]\n",
            timing.cooldown.seconds(),
            timing.duration.seconds(),
            timing.frequency.get(),
        )
    };
    let categories: String = Category::ALL.iter().zip(&lists).map(category).collect();
    files.push(("balance.toml".to_owned(), format!("{categories}[cooldowns]\n{cooldowns}")));
    files
}

/// A folder of these source files and no others, with the schemas set up for an editor.
pub fn written(files: &Files) -> Result<TempDir> {
    let folder = tempfile::tempdir()?;
    ensure!(setpiece(&folder, "new .").status()?.success());
    football::FILES.iter().try_for_each(|(path, _)| fs::remove_file(folder.path().join(path)))?;
    files.iter().try_for_each(|(path, text)| fs::write(folder.path().join(path), text))?;
    Ok(folder)
}

pub fn setpiece(folder: &TempDir, args: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_setpiece"));
    command.args(args.split(' ')).current_dir(folder).stdout(Stdio::null());
    command
}
