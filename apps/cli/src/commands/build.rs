//! `setpiece build`: compiles a playbook into a `.pbk` file.

use std::mem::ManuallyDrop;
use std::path::PathBuf;

use anyhow::Result;
use setpiece_playbook::Printable;

use crate::output::{self, counted};
use crate::source;

#[derive(clap::Args)]
pub struct Args {
    /// The playbook's folder
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// The file to write, such as playbook.pbk. A failed build leaves it as it was
    #[arg(short, long, value_name = "FILE", value_parser = super::output_file())]
    output: PathBuf,
}

pub fn run(args: &Args) -> Result<()> {
    let sources = source::read_folder(&args.dir)?;
    // Only a source file of the output's size can be that file, so no other is opened again.
    let size = output::destination(&args.output).metadata().map(|found| found.len()).ok();
    let alike = sources.files().filter(|(_, bytes)| size == Some(bytes.len() as u64));
    output::keep_apart(alike.map(|(path, _)| args.dir.join(path)), [&args.output])?;
    // The process is about to end, so freeing thousands of moves one by one is wasted.
    let playbook = ManuallyDrop::new(source::compiled(&sources, &source::prefix(&args.dir))?);
    output::write_file(&args.output, playbook.as_bytes())?;
    output::stdout(&format!(
        "Built {}: {}, {} bytes, hash {}\n",
        Printable(&args.output.to_string_lossy()),
        counted(playbook.entries().len(), "move"),
        playbook.as_bytes().len(),
        playbook.hash(),
    ))
}
