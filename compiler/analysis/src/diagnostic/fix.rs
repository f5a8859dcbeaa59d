//! Fixes: what a pass records when it finds a problem, and the edit that is made of it afterwards.

use super::SourcePlace;
use crate::source_change::SourceChange;
use crate::timing::TimingField;

/// An edit that removes a diagnostic.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    /// What it does, as an item of a menu.
    pub title: String,
    /// The edit.
    pub change: SourceChange,
    /// Whether it may be applied without asking: it says what the source already meant, and
    /// makes no guess or choice.
    pub is_certain: bool,
}

/// How to remove a problem. It is cheap to record, and only an analysis turns it into edits.
pub(crate) enum Remedy {
    /// Respell a key, in every header and dotted key that repeats it.
    RespellKey { key: SourcePlace, meant: String, is_certain: bool },
    /// Put `text` at `place`, which is a string or part of one.
    RespellText { place: SourcePlace, text: String, meant: String, is_certain: bool },
    /// Add the move to a category's `moves`.
    ListMove { name: String },
    /// Take `key` out of the move, and give its value to `balance.toml`.
    MoveTiming {
        name: String,
        key: String,
        field: TimingField,
        value: SourcePlace,
        is_literal: bool,
        /// The move's category, unless an error hides it.
        category: Option<String>,
        /// Whether the move now takes `field` from that category.
        is_inherited: bool,
    },
}

impl Remedy {
    /// The same respelling, for one whose certainty does not follow from its letters.
    pub fn with_certainty(mut self, certainty: bool) -> Self {
        if let Self::RespellKey { is_certain, .. } | Self::RespellText { is_certain, .. } =
            &mut self
        {
            *is_certain = certainty;
        }
        self
    }
}
