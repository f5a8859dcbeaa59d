//! `setpiece import`: applies an edited sheet to `balance.toml`, and shows what that changed.

use std::path::PathBuf;

use anyhow::Result;
use setpiece_compiler::sheet::import;
use setpiece_compiler::{SNAPSHOT_FILE, diff};
use setpiece_playbook::Printable;

use crate::source::{self, Warnings};
use crate::{output, sheet};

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
    let (mut sources, prefix) = (source::read_folder(&args.dir)?, source::prefix(&args.dir));
    let (old, analysis) = source::analysed(&sources, &prefix, Warnings::Hidden)?;
    let import = import(&sheet, &sources).map_err(|it| sheet::refused(&args.sheet, &it))?;
    sheet::show_notes(&import.notes);
    let file = Printable(&format!("{prefix}{}", import.path)).to_string();
    let Some(contents) = import.contents else {
        return output::stdout(&format!("No changes: {file} is as it was\n"));
    };

    let old = source::measured(&old.into()).with_origins(&analysis);
    sources.add(&import.path, contents.as_slice());
    let (_, new) = source::resolved(&sources, &prefix, Warnings::Shown)?;
    let outcome = if args.dry_run {
        format!("A dry run: {file} is as it was")
    } else {
        output::write_file(&args.dir.join(&import.path), &contents)?;
        match args.dir.join(SNAPSHOT_FILE).exists() {
            true => {
                format!("Updated {file}; `setpiece snapshot` on its playbook records the change")
            }
            false => format!("Updated {file}"),
        }
    };
    output::stdout(&format!("{:#}\n{outcome}\n", diff(&old, &new)))
}
