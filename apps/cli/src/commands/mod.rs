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
pub mod lsp;
pub mod new;
pub mod rename;
pub mod replay;
pub mod report;
pub mod schema;
pub mod serve;
pub mod simulate;
pub mod snapshot;
pub mod store;
pub mod studio;
pub mod watch;

use std::path::PathBuf;

use clap::builder::{PathBufValueParser, TypedValueParser};
use setpiece_compiler::SNAPSHOT_FILE;

/// Parses `-o FILE`, where a slip of the shell's completion could overwrite a designer's source.
fn output_file() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| {
        // A link is written through.
        let names = [path.clone(), crate::output::destination(&path)];
        let is_snapshot = |it: &PathBuf| {
            it.file_name().is_some_and(|name| name.eq_ignore_ascii_case(SNAPSHOT_FILE))
        };
        if names.iter().any(|it| crate::source::is_toml(it)) {
            Err("a `.toml` file is source, and is never overwritten")
        } else if names.iter().any(is_snapshot) {
            Err("only `setpiece snapshot` writes that file")
        } else if path.as_os_str() == "-" {
            Err("name a file; `-` does not stand for standard output here")
        } else {
            Ok(path)
        }
    })
}
