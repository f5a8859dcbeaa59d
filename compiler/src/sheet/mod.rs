//! Spreadsheets as a way in: an edited export applied to a playbook, or a team's own list made
//! into one.
//!
//! ```
//! use setpiece_compiler::Sources;
//! use setpiece_compiler::sheet::{Sheet, import};
//!
//! let sheet = Sheet::read(b"Move;Cooldown (ms)\nPoke;900\n", None)?;
//! let balance = import(&sheet, &Sources::builtin())?.contents.expect("a change");
//! assert!(balance.ends_with(b"Poke = \"900ms\"\n"));
//! # Ok::<(), setpiece_compiler::sheet::Refusal>(())
//! ```

mod amount;
mod balance;
mod bare;
mod captions;
mod columns;
mod delimited;
mod goals;
mod grid;
mod header;
mod import;
mod lines;
mod listing;
mod names;
mod problem;
mod splice;
mod start;
mod table;
mod workbook;

pub(crate) use amount::Exported;
pub(crate) use columns::Column;
pub use import::{Import, import};
pub(crate) use names::guard;
pub use problem::{Refusal, Remark};
pub use start::{Start, start};
pub use table::Sheet;
