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

mod check_json;
mod diff;
mod explain;
pub mod export;
mod idle_cooldown;
mod json;
mod outruns_sprint;
mod parameter;
mod resolved;
mod schema;
pub mod sheet;
mod snapshot;

#[doc(hidden)]
pub use check_json::check_json;
pub use diff::{Diff, diff};
pub use explain::UnknownMove;
#[doc(hidden)]
pub use outruns_sprint::outruns_sprint;
#[doc(hidden)]
pub use parameter::{Parameter, ParameterError};
pub use resolved::Resolved;
#[doc(hidden)]
pub use resolved::shown;
#[doc(hidden)]
pub use schema::{GuideEntry, KeyGuide, NameSort, output_schemas};
pub use schema::{Schema, schemas, schemas_for};
#[doc(hidden)]
pub use setpiece_analysis as analysis;
#[doc(inline)]
pub use setpiece_analysis::{
    Code, Compilation, Diagnostic, FolderError, Label, RenameError, Renderer, Severity, Sources,
    compile, rename,
};
pub use snapshot::SNAPSHOT_FILE;
