//! `setpiece schema`: writes the JSON Schemas of the source files.

use std::path::PathBuf;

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
    let dir = args.dir.clone().or_else(|| {
        let holder = output::destination(&args.output).parent()?.to_owned();
        let has_own = |it: Sources| it.is_variant() || it.has_fields();
        Sources::from_folder(&holder).is_ok_and(has_own).then_some(holder)
    });
    let schemas = match dir {
        Some(dir) => {
            let sources = source::read_folder(&dir)?;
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
