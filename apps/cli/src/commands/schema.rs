//! `setpiece schema`: writes the JSON Schemas of the source files.

use std::path::PathBuf;

use anyhow::Result;
use setpiece_playbook::Printable;

use crate::output;

#[derive(clap::Args)]
pub struct Args {
    /// The folder to write them in
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,
}

pub fn run(args: &Args) -> Result<()> {
    for schema in setpiece_compiler::schemas() {
        let path = args.output.join(schema.file_name);
        output::write_file(&path, schema.text.as_bytes())?;
        output::stdout(&format!("Wrote {}\n", Printable(&path.to_string_lossy())))?;
    }
    Ok(())
}
