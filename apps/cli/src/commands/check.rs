//! `setpiece check`: reports every problem in a playbook and writes nothing.

use std::path::PathBuf;

use anyhow::{Result, bail};
use setpiece_compiler::compile;

use crate::output::{self, counted};
use crate::{diagnostics, source};

#[derive(clap::Args)]
pub struct Args {
    /// The playbook's folder
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// How to print the problems
    #[arg(long, value_enum, default_value_t = Format::Human)]
    format: Format,
    /// Fail on warnings too
    #[arg(long)]
    deny_warnings: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// The first 50, with their source lines
    Human,
    /// All of them, for a script
    Json,
    /// All of them, as GitHub Actions annotations
    Github,
}

pub fn run(args: &Args) -> Result<()> {
    let compilation = compile(&source::read_folder(&args.dir)?);
    let (found, prefix) = (&compilation.diagnostics, diagnostics::prefix(&args.dir));
    match args.format {
        Format::Human => diagnostics::show(found, &prefix),
        Format::Json => output::stdout(&diagnostics::json(found, &prefix))?,
        Format::Github => output::stdout(&diagnostics::github(found, &args.dir))?,
    }
    let tally = diagnostics::tally(&compilation);
    let Some(playbook) = &compilation.playbook else { bail!("the playbook has {tally}") };
    if args.deny_warnings && !found.is_empty() {
        bail!("the playbook has {tally}, and `--deny-warnings` allows none");
    }
    if args.format == Format::Human {
        let moves = counted(playbook.moves().len(), "move");
        let movesets = counted(playbook.movesets().len(), "moveset");
        output::stdout(&format!("Checked {moves} in {movesets}: {tally}\n"))?;
    }
    Ok(())
}
