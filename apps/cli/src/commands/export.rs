//! `setpiece export`: writes the resolved playbook for other tools.

use std::path::PathBuf;

use anyhow::Result;
use setpiece_compiler::export;

use crate::{output, source};

#[derive(clap::Args)]
pub struct Args {
    /// A playbook folder, a .pbk file, GITREV:DIR, or `builtin` for the shipped playbook
    #[arg(default_value = ".")]
    source: PathBuf,
    /// The format to write
    #[arg(long, value_enum, value_name = "FORMAT")]
    to: ExportFormat,
    /// The file to write, instead of standard output
    #[arg(short, long, value_name = "FILE", value_parser = super::output_file())]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ExportFormat {
    /// Every move, category and rule, with all defaults filled in
    Json,
    /// The same, as a typed ModuleScript for Roblox
    Luau,
    /// The same, as a script for Godot 4
    Gdscript,
    /// Timing and fields, as a sheet that `import` reads back
    Csv,
}

pub fn run(args: &Args) -> Result<()> {
    output::keep_apart([&args.source], &args.output)?;
    let playbook = source::load(&args.source)?;
    let text = match args.to {
        ExportFormat::Json => export::json(&playbook),
        ExportFormat::Luau => export::luau(&playbook),
        ExportFormat::Gdscript => export::gdscript(&playbook),
        ExportFormat::Csv => export::csv(&playbook),
    };
    match &args.output {
        Some(path) => output::write_file(path, text.as_bytes()),
        None => output::stdout(&text),
    }
}
