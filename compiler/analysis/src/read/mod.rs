//! Reads values by the playbook's key tables, and reports each one that does not fit.

mod expect;
mod fields;
mod moves;
mod rules;
mod values;

pub(crate) use expect::read_expectations;
pub use expect::{RUN_KEYS, expectation_bounds};
pub(crate) use fields::StatedFields;
pub(crate) use moves::{StatedMove, read_move};
pub(crate) use rules::read_rules;
