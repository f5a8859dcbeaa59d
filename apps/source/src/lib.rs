//! Turns a `SOURCE` argument into a playbook, follows it as it is saved, and replaces its files.
//!
//! This crate is internal, and its API may change in any release.

mod find;
mod git;
mod load;
pub mod terminal;
pub mod watch;
pub mod write;

pub use find::{
    FoundSource, binary, find, find_or_builtin, is_builtin, is_same_folder, is_toml, prefix,
    read_folder,
};
pub use git::LastCommit;
pub use load::{Warnings, analysed, builtin, compiled, compiled_quietly, load, load_or_builtin};
