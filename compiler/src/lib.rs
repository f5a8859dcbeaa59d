//! The playbook compiler: TOML source in, a checked [`Playbook`](setpiece_playbook::Playbook) and
//! diagnostics out.
//!
//! [`compile`] is a pure function of its [`Sources`], and one run reports every problem.
//! [`Sources::from_folder`] is the only code here that touches a disk.
//!
//! ```
//! use setpiece_compiler::{Code, Sources, compile};
//!
//! let mut sources = Sources::builtin();
//! let playbook = compile(&sources).playbook.expect("the shipped playbook is valid");
//! assert!(playbook.find("Rainbow").is_some());
//!
//! sources.add("movesets/Extra.toml", "[moves.Screamer]\nkind = \"voley\"\n");
//! let refused = compile(&sources);
//! assert!(refused.playbook.is_none());
//! let error = &refused.diagnostics[0];
//! assert_eq!((error.code, error.at.line), (Code::UnknownKind, 2));
//! assert_eq!(error.help.as_deref(), Some("did you mean `volley`?"));
//! ```
#![cfg_attr(not(test), warn(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

mod checks;
mod chord;
mod compile;
mod diagnostic;
mod diff;
pub mod export;
mod files;
mod formula;
mod parameter;
mod read;
mod resolved;
mod schema;
mod scope;
pub mod sheet;
mod snapshot;
mod syntax;

pub use compile::{Compilation, compile};
pub use diagnostic::{Code, Diagnostic, Label, Renderer, Severity};
pub use diff::{Diff, diff};
pub use files::{FolderError, Sources};
#[doc(hidden)]
pub use parameter::{Parameter, ParameterError};
pub use resolved::{Resolved, UnknownMove};
pub use schema::{Schema, schemas};
pub use snapshot::SNAPSHOT_FILE;
