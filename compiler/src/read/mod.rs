//! Walks each kind of file with the playbook's key tables, reporting all that does not fit.

mod balance;
mod expect;
mod moves;
mod roster;
mod rules;
mod values;

pub(crate) use balance::{Balance, Field};
pub(crate) use expect::{RUN_KEYS, bounds, read_expectations};
pub(crate) use moves::{StatedMove, read_move};
pub(crate) use roster::{Roster, duplicate_move};
pub(crate) use rules::StatedRules;
