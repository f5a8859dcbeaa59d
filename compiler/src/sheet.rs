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

#[doc(inline)]
pub use setpiece_luau::start_from_luau;
#[doc(inline)]
pub use setpiece_sheets::{Import, Refusal, Remark, Sheet, Start, import, start};
