//! `setpiece schema`: writes the JSON Schemas of the source files.

use std::path::{Path, PathBuf};

use anyhow::Result;
use setpiece_compiler::{Sources, schemas, schemas_for};
use setpiece_playbook::Printable;

use crate::{output, source};

#[derive(clap::Args)]
pub struct Args {
    /// The playbook whose fields they should know [default: the one that holds FOLDER, if any]
    dir: Option<PathBuf>,
    /// The folder to write them in
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,
}

pub fn run(args: &Args) -> Result<()> {
    let playbook = match &args.dir {
        Some(dir) => Some((source::read_folder(dir)?, dir.clone())),
        None => holder(&args.output),
    };
    let schemas = match playbook {
        Some((sources, dir)) => {
            let playbook = source::compiled_quietly(&sources, &source::prefix(&dir))?;
            schemas_for(&playbook, sources.is_variant())
        }
        None => schemas(),
    };
    for schema in schemas {
        let path = args.output.join(schema.file_name);
        output::write_file(&path, schema.text.as_bytes())?;
        output::stdout(&format!("Wrote {}\n", Printable(&path.to_string_lossy())))?;
    }
    Ok(())
}

/// The playbook that `folder` is in, if its schemas would differ from the usual ones.
fn holder(folder: &Path) -> Option<(Sources, PathBuf)> {
    let dir = output::destination(folder).parent()?.to_owned();
    let sources = Sources::from_folder(&dir).ok()?;
    (sources.is_variant() || sources.has_fields()).then_some((sources, dir))
}
