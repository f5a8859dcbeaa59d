//! Exports a playbook, edits the sheet as a designer would, and imports it.

mod edits;
mod fields;
mod merging;
mod saved;
mod starting;
mod styles;
mod workbooks;

use setpiece_compiler::sheet::{self, Import, Refusal, Sheet};
use setpiece_compiler::{Sources, export};
use setpiece_playbook::Playbook;

use crate::support::{Files, built_from};

pub const CATEGORY: usize = 3;
pub const COOLDOWN: usize = 4;
pub const DURATION: usize = 5;
pub const FREQUENCY: usize = 6;
/// In the shipped playbook's sheet, which has a column for shared cooldowns before it.
pub const BASE: usize = 8;

/// An exported sheet of plain names, with its header first.
#[derive(Clone)]
pub struct Rows(pub Vec<Vec<String>>);

impl Rows {
    pub fn of(files: &Files) -> Self {
        let text = export::csv(&built_from(files.clone()));
        Self(text.lines().map(|line| line.split(',').map(str::to_owned).collect()).collect())
    }

    /// Sets a cell in the row of each move in `names`, or of each move in a category there.
    #[track_caller]
    pub fn set(mut self, names: &[&str], column: usize, value: &str) -> Self {
        for name in names {
            let rows = self.0.iter_mut().filter(|row| row[0] == *name || row[CATEGORY] == *name);
            assert_ne!(rows.map(|row| row[column] = value.to_owned()).count(), 0, "{name}");
        }
        self
    }

    /// Shows a column with a fixed number of decimals.
    pub fn fixed(mut self, column: usize, decimals: usize) -> Self {
        for row in &mut self.0[1..] {
            row[column] = format!("{:.decimals$}", row[column].parse::<f64>().unwrap() + 1e-9);
        }
        self
    }

    /// The row's number in a spreadsheet.
    pub fn number(&self, name: &str) -> usize {
        self.0.iter().position(|row| row[0] == name).unwrap() + 1
    }

    pub fn joined(&self, separator: &str) -> String {
        self.0.iter().map(|row| row.join(separator) + "\n").collect()
    }

    pub fn csv(&self) -> String {
        self.joined(",")
    }
}

pub fn import(sheet: impl AsRef<[u8]>, files: &Files) -> Result<Import, Refusal> {
    let sources: Sources = files.clone().into_iter().collect();
    sheet::import(&Sheet::read(sheet.as_ref(), None)?, &sources)
}

/// The playbook's files after the import.
#[track_caller]
pub fn imported(sheet: impl AsRef<[u8]>, files: &Files) -> Files {
    let changed = import(sheet, files).unwrap().files.into_iter();
    let mut files = files.clone();
    files.extend(changed.map(|(path, bytes)| (path, String::from_utf8(bytes).unwrap())));
    files
}

/// `files` with each piece of text in `balance.toml` replaced.
#[track_caller]
pub fn with(files: &Files, replacements: &[(&str, &str)]) -> Files {
    let mut files = files.clone();
    let text = files.get_mut("balance.toml").unwrap();
    for (old, new) in replacements {
        assert_eq!(text.matches(old).count(), 1, "{old}");
        *text = text.replace(old, new);
    }
    files
}

/// Asserts that importing `sheet` makes exactly these replacements, and that a second import of
/// it makes none.
#[track_caller]
pub fn assert_edits(sheet: impl AsRef<[u8]>, files: &Files, replacements: &[(&str, &str)]) {
    let after = imported(&sheet, files);
    assert_eq!(after["balance.toml"], with(files, replacements)["balance.toml"]);
    assert_eq!(import(&sheet, &after).unwrap().contents, None);
}

/// The playbook that `new --from` makes.
pub fn started(sheet: impl AsRef<[u8]>) -> Result<Playbook, Refusal> {
    let start = sheet::start(&Sheet::read(sheet.as_ref(), None)?)?;
    Ok(built_from(start.files.into_iter().collect()))
}

/// Each of its moves and their cooldowns, by name.
pub fn cooldowns(sheet: impl AsRef<[u8]>) -> Result<Vec<(String, f64)>, Refusal> {
    let playbook = started(sheet)?;
    let moves = playbook.entries().into_iter();
    Ok(moves.map(|it| (it.name.to_owned(), it.timing.cooldown.seconds())).collect())
}

pub fn notes(import: &Import) -> String {
    import.notes.iter().map(|note| format!("{note}\n")).collect()
}
