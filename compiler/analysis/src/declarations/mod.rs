//! Gathers what the files name, before any value is worked out: moves, categories and rules.

mod balance;
mod moves;
mod rules;

pub(crate) use balance::Balance;
pub(crate) use moves::{DeclaredMove, DeclaredMoves};
pub(crate) use rules::StatedRules;
