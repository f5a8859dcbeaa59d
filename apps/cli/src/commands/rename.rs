//! `setpiece rename`: gives a move another name in every file that mentions it.

use std::path::PathBuf;

use anyhow::Result;
use setpiece_compiler::rename;

use crate::edited::EditedFolder;

#[derive(clap::Args)]
pub struct Args {
    /// The move's name now, in any letter case
    old: String,
    /// Its new name
    new: String,
    /// The playbook's folder
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// Show the changes, but write nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let folder = EditedFolder::open(&args.dir)?;
    let renamed = rename(folder.sources(), &args.old, &args.new)?;
    folder.save(&renamed, args.dry_run)
}
