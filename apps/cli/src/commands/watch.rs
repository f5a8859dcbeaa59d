//! `setpiece watch`: rebuilds the binary on each save, and says what the save changed.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use setpiece_compiler::diff;
use setpiece_playbook::{Playbook, Printable};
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
    let (mut folder, prefix) =
        (FolderWatcher::new(&args.dir, output::note), source::prefix(&args.dir));
    let (mut last, mut unwritten) = (None, None);
    loop {
        match folder.next_save(|sources| source::analysed(sources, &prefix, Warnings::Shown)) {
            Ok(compiled) => unwritten = Some(compiled),
            Err(error) => {
                output::error(&error.context(format!("`{}` is unchanged", args.output.display())));
            }
        }
        // It is written before anything is measured, so that a server has it as soon as it can.
        let written = unwritten.take_if(|it| write(&args.output, &it.0, &mut folder));
        let Some((playbook, analysis)) = written else { continue };
        let playbook = Arc::new(playbook);
        let built = source::measured(&playbook).with_origins(&analysis);
        output::stdout(&format!(
            "{}Built {}: {}, hash {:.12}\n\n",
            last.map_or(String::new(), |last| format!("{:#}", diff(&last, &built))),
            Printable(&args.output.to_string_lossy()),
            counted(playbook.entries().len(), "move"),
            playbook.hash(),
        ))?;
        last = Some(built);
    }
}

/// Writes the binary, trying until it can or a newer save comes, and says whether it did. Another
/// program may have the file locked, or the disk may be full.
fn write(path: &Path, playbook: &Playbook, folder: &mut FolderWatcher) -> bool {
    let attempt = || output::write_file(path, playbook.as_bytes());
    let Err(error) = attempt() else { return true };
    output::error(&error);
    output::note("trying again until it can be written");
    while !folder.is_saved_again() {
        if attempt().is_ok() {
            return true;
        }
    }
    false
}
