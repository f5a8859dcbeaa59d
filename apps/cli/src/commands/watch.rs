//! `setpiece watch`: rebuilds the binary on each save, and says what the save changed.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use setpiece_compiler::{Resolved, Sources, diff};
use setpiece_playbook::Printable;
use setpiece_source::watch::FolderWatcher;

use crate::output::{self, counted};
use crate::source::{self, Warnings};

#[derive(clap::Args)]
pub struct Args {
    /// The playbook's folder
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// The file to keep up to date, such as playbook.pbk. A bad save leaves it as it was
    #[arg(short, long, value_name = "FILE", value_parser = super::output_file())]
    output: PathBuf,
}

pub fn run(args: &Args) -> Result<()> {
    output::keep_apart([&args.dir], [&args.output])?;
    let dir = args.dir.display();
    ensure!(
        source::read_folder(&args.dir)?.is_playbook(),
        "`{dir}` is not a playbook; name the folder that holds balance.toml or variant.toml"
    );
    output::note(&format!("watching `{dir}`; press Ctrl-C to stop"));
    let (mut folder, mut last) = (FolderWatcher::new(&args.dir, output::note), None);
    loop {
        match folder.next_save(|sources| rebuild(args, sources, last.as_ref())) {
            Ok(built) => last = Some(built),
            Err(error) => {
                output::error(&error.context(format!("`{}` is unchanged", args.output.display())));
            }
        }
    }
}

fn rebuild(args: &Args, sources: &Sources, last: Option<&Resolved>) -> Result<Resolved> {
    let (playbook, analysis) =
        source::analysed(sources, &source::prefix(&args.dir), Warnings::Shown)?;
    let playbook = Arc::new(playbook);
    // Before anything is measured, so that a server has it as soon as it can.
    output::write_file(&args.output, playbook.as_bytes())?;
    let built = source::measured(&playbook).with_origins(&analysis);
    output::stdout(&format!(
        "{}Built {}: {}, hash {:.12}\n\n",
        last.map_or(String::new(), |last| format!("{:#}", diff(last, &built))),
        Printable(&args.output.to_string_lossy()),
        counted(playbook.entries().len(), "move"),
        playbook.hash(),
    ))?;
    Ok(built)
}
