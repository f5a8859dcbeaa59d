//! `setpiece snapshot`: records what a playbook resolves to, for `check --locked` to hold it to.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use setpiece_compiler::SNAPSHOT_FILE;
use setpiece_playbook::Printable;

use crate::output::{self, counted};
use crate::source::{self, Warnings};

/// Several times the snapshot of the largest playbook that there can be.
const MAX_SNAPSHOT_BYTES: u64 = 128 << 20;

#[derive(clap::Args)]
pub struct Args {
    /// The playbook's folder
    #[arg(default_value = ".")]
    dir: PathBuf,
}

pub fn run(args: &Args) -> Result<()> {
    let sources = source::read_folder(&args.dir)?;
    let (playbook, resolved) =
        source::resolved(&sources, &source::prefix(&args.dir), Warnings::Shown)?;
    let (text, old) = (resolved.snapshot(), read(&args.dir).ok().flatten());
    let path = format!("{}{SNAPSHOT_FILE}", source::prefix(&args.dir));
    let (path, moves) = (Printable(&path), counted(playbook.entries().len(), "move"));
    // Left alone, it keeps the line ends that git gave it.
    if old.is_some_and(|old| encoding_rs::UTF_8.decode(&old).0.lines().eq(text.lines())) {
        return output::stdout(&format!("{path} is up to date: {moves}\n"));
    }
    output::write_file(&args.dir.join(SNAPSHOT_FILE), text.as_bytes())?;
    output::stdout(&format!("Wrote {path}: {moves}\n"))
}

/// The snapshot in `folder`, if there is one.
pub fn read(folder: &Path) -> Result<Option<Vec<u8>>> {
    let path = folder.join(SNAPSHOT_FILE);
    let context = || format!("cannot read `{}`", path.display());
    let found = match path.metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        found => found.with_context(context)?,
    };
    ensure!(found.is_file(), "{}: it is not an ordinary file", context());
    let limit = MAX_SNAPSHOT_BYTES >> 20;
    ensure!(
        found.len() <= MAX_SNAPSHOT_BYTES,
        "{}: it is over the limit of {limit} MiB",
        context()
    );
    let mut bytes = Vec::new();
    let mut file = File::open(&path).with_context(context)?.take(MAX_SNAPSHOT_BYTES);
    file.read_to_end(&mut bytes).with_context(context)?;
    Ok(Some(bytes))
}
