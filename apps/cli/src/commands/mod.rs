//! One module for each command, with its `Args` and its `run`.

pub mod admin;
pub mod bots;
pub mod build;
pub mod check;
pub mod completions;
pub mod demo;
pub mod diff;
pub mod duel;
pub mod explain;
pub mod export;
pub mod import;
pub mod lab;
pub mod new;
pub mod replay;
pub mod report;
pub mod schema;
pub mod serve;
pub mod simulate;
pub mod snapshot;
pub mod watch;

use std::path::PathBuf;

use clap::builder::{PathBufValueParser, TypedValueParser};

/// Parses `-o FILE`, where a slip of the shell's completion could overwrite a designer's source.
fn output_file() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| match crate::source::is_toml(&path) {
        true => Err("a `.toml` file is source, and is never overwritten"),
        false => Ok(path),
    })
}
