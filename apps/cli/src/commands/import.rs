//! `setpiece import`: applies an edited sheet to a playbook, and shows what that changed.

use std::path::PathBuf;

use anyhow::Result;
use setpiece_compiler::sheet::import;

use crate::edited::EditedFolder;
use crate::sheet;

#[derive(clap::Args)]
pub struct Args {
    /// A CSV or xlsx file, as `export --to csv` wrote it and a spreadsheet saved it
    sheet: PathBuf,
    /// The playbook's folder
    #[arg(default_value = ".")]
    dir: PathBuf,
    #[command(flatten)]
    reading: sheet::Flags,
    /// Show the changes, but write nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let sheet = sheet::read(&args.sheet, &args.reading)?;
    let folder = EditedFolder::open(&args.dir)?;
    let import = import(&sheet, folder.sources()).map_err(|it| sheet::refused(&args.sheet, &it))?;
    sheet::show_notes(&import.notes);
    let mut edited = folder.sources().clone();
    import.files.into_iter().for_each(|(path, bytes)| edited.add(&path, bytes));
    folder.save(&edited, args.dry_run)
}
