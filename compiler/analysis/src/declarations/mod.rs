//! Gathers what the files name, before any value is worked out: moves, categories, fields and rules.

mod balance;
mod categories;
mod fields;
mod move_names;
mod moves;
mod name_key;
mod rules;
mod variant;

pub(crate) use balance::Balance;
pub(crate) use categories::DeclaredCategories;
pub(crate) use fields::DeclaredFields;
pub use fields::FIELD_KEYS;
pub(crate) use move_names::REMOVED_HELP;
pub(crate) use moves::{DeclaredMove, DeclaredMoves};
pub(crate) use rules::StatedRules;
pub(crate) use variant::read_variant;
