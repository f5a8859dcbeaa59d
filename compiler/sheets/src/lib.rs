//! Spreadsheets as a way in and out: the CSV export, an edited export applied to a playbook, and a
//! team's own list made into one.
//!
//! This crate is internal. Use it through `setpiece-compiler`, as `sheet` and `export::csv`.
#![cfg_attr(not(test), warn(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

mod amount;
mod columns;
mod escaping;
mod export;
mod exported_row;
mod field_cell;
mod file;
mod import;
mod remark;
mod shared_timing;
mod start;
mod table;

pub use columns::{ColumnHeading, SheetColumn};
pub use export::csv;
pub use field_cell::{to_word, words};
pub use import::{Import, import};
pub use remark::{Refusal, Remark, some_of};
pub use start::{Start, game, start, start_from_code};
pub use table::{Sheet, encoding_named};
