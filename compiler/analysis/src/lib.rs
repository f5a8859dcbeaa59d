//! A playbook's source: reading it, checking it, saying what it means, and editing it.
//!
//! [`compile`] gives a playbook and diagnostics. [`Analysis`] runs the same passes and also keeps
//! each value's origin, each name's uses and each diagnostic's fixes. An edit is a
//! [`SourceChange`], which a [`TomlEditor`] makes and [`Sources::apply`] carries out.
//!
//! This crate is internal. Only what `setpiece-compiler` documents is promised.
#![cfg_attr(not(test), warn(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

mod analysis;
mod cache;
mod checks;
mod chord;
mod declarations;
mod diagnostic;
mod edit;
mod files;
mod formula;
mod read;
mod scope;
mod source_change;
mod span;
mod spelling;
mod syntax;
mod text;
mod timing;

pub use analysis::{
    Analysis, Assignment, Compilation, Notation, Reference, RenameError, Symbol, TracedValue,
    TypedValue, ValueOrigin, compile, fix_all, rename, rename_symbol,
};
pub use chord::parse_chord;
pub use declarations::FIELD_KEYS;
pub use diagnostic::{Code, Diagnostic, Fix, Label, Locator, Renderer, Severity};
pub use edit::{TomlEditor, Written, WrittenUnit, toml_row, toml_rows};
pub use files::{FileRole, FolderError, Sources, name_key};
pub use formula::{is_formula, known_unit, round, usual_units, widen};
pub use read::{RUN_KEYS, expectation_bounds};
pub use source_change::{SourceChange, SourceEditError, TextEdit};
pub use span::{FileId, Span};
pub use spelling::Speller;
pub use syntax::{OutlinePiece, PathStep, PieceRole, outline};
pub use text::{
    Truncated, code_span, could_be_thousands, is_invisible, one_of, path_from, toml_key,
    toml_string,
};
pub use timing::{TIMING, TimingField};
