//! What the page can ask to have changed, and the source that each request gives.

mod moves;
mod rows;
mod slot;
mod values;
mod working_copy;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Map, Value as Json};
use setpiece_compiler::Sources;

pub use self::slot::{Owner, Slot, key_specs};
use self::working_copy::WorkingCopy;
use crate::version::Version;

/// Keys with their new values. A number is in its key's own unit, a string is what a designer typed,
/// and `null` takes the key out.
pub type Values = Map<String, Json>;

/// A change by names and not by places, so that it can be made to files that have moved on.
#[derive(Debug, Deserialize)]
#[serde(tag = "op", rename_all = "snake_case")]
pub enum Edit {
    /// Sets values of a category, or of a move: its keys, timing, fields, kind and category.
    Set {
        of: Owner,
        values: Values,
    },
    /// Sets one item of a field's list. One past its end is added, and `null` takes an item out.
    SetItem {
        name: String,
        key: String,
        item: usize,
        value: Json,
    },
    /// Sets cells in one row of a move's pose, touches or path.
    SetRow {
        name: String,
        key: String,
        row: usize,
        values: Values,
    },
    /// Adds a row in its place by time. It starts as a copy of the row `like`.
    AddRow {
        name: String,
        key: String,
        at: f64,
        like: Option<usize>,
    },
    RemoveRow {
        name: String,
        key: String,
        row: usize,
    },
    AddMove {
        name: String,
        moveset: String,
        kind: String,
        category: String,
        input: String,
    },
    CopyMove {
        name: String,
        new: String,
        input: String,
    },
    RenameMove {
        name: String,
        new: String,
    },
    RemoveMove {
        name: String,
    },
    /// Makes the fix with this title, of the problem with this message.
    Fix {
        file: String,
        line: usize,
        message: String,
        title: String,
    },
}

/// What an edit gives.
pub struct Edited {
    pub sources: Sources,
    pub summary: String,
    /// The formulas that it replaces with plain values.
    pub formulas: Vec<String>,
    /// The lines that a change of kind takes out.
    pub dropped: Vec<String>,
    /// The time of the row that it names by position.
    pub row_time: Option<f64>,
    /// The move to show before it, and after.
    pub moves: [Option<String>; 2],
}

impl Edit {
    pub fn make(&self, version: &Version) -> Result<Edited> {
        let mut copy = WorkingCopy::of(version);
        let same = |name: &String| [Some(name.clone()), Some(name.clone())];
        let (summary, moves) = match self {
            Self::Set { of: of @ Owner::Move(name), values } => (copy.set(of, values)?, same(name)),
            Self::Set { of: of @ Owner::Category(_), values } => {
                (copy.set(of, values)?, [None, None])
            }
            Self::SetItem { name, key, item, value } => {
                (copy.set_item(name, key, *item, value)?, same(name))
            }
            Self::SetRow { name, key, row, values } => {
                (copy.set_row(name, key, *row, values)?, same(name))
            }
            Self::AddRow { name, key, at, like } => {
                (copy.add_row(name, key, *at, *like)?, same(name))
            }
            Self::RemoveRow { name, key, row } => (copy.remove_row(name, key, *row)?, same(name)),
            Self::AddMove { name, moveset, kind, category, input } => {
                copy.add_move(name, moveset, kind, category, input)?;
                (format!("Add `{name}`"), [None, Some(name.clone())])
            }
            Self::CopyMove { name, new, input } => {
                copy.copy_move(name, new, input)?;
                (format!("Copy `{name}` as `{new}`"), [Some(name.clone()), Some(new.clone())])
            }
            Self::RenameMove { name, new } => {
                copy.sources = setpiece_compiler::rename(&version.sources, name, new)?;
                (format!("Rename `{name}` to `{new}`"), [Some(name.clone()), Some(new.clone())])
            }
            Self::RemoveMove { name } => {
                copy.remove_move(name)?;
                (format!("Remove `{name}`"), [Some(name.clone()), None])
            }
            Self::Fix { file, line, message, title } => {
                let problems = version.analysis.compilation().diagnostics.iter();
                let alike = problems.filter(|it| it.at.file == *file && it.message == *message);
                let nearest = alike.min_by_key(|it| it.at.line.abs_diff(*line));
                let fix = nearest.and_then(|it| it.fixes.iter().find(|fix| fix.title == *title));
                copy.sources.apply(&fix.context("that problem is no longer there")?.change)?;
                (title.clone(), [None, None])
            }
        };
        let WorkingCopy { sources, formulas, dropped, row_time, .. } = copy;
        Ok(Edited { sources, summary, formulas, dropped, row_time, moves })
    }
}
