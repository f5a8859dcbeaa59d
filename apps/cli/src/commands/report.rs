//! `setpiece report`: writes a playbook as one page that needs no network.

use std::path::{Path, PathBuf};

use anyhow::Result;
use setpiece_playbook::Printable;
use setpiece_reports::pages;

use crate::output::{self, counted};
use crate::source;

#[derive(clap::Args)]
pub struct Args {
    /// A playbook folder, a .pbk file, GITREV:DIR, or `builtin` for the shipped playbook
    #[arg(default_value = ".")]
    source: PathBuf,
    /// The file to write, such as report.html
    #[arg(short, long, value_name = "FILE", value_parser = super::output_file())]
    output: PathBuf,
}

pub fn run(args: &Args) -> Result<()> {
    output::keep_apart([&args.source], [&args.output])?;
    let playbook = source::load(&args.source)?.into();
    let page = pages::report::render(&title(&args.source), &playbook)?;
    output::write_file(&args.output, page.as_bytes())?;
    let (file, moves) = (args.output.to_string_lossy(), counted(playbook.entries().len(), "move"));
    output::stdout(&format!("Wrote {}: {moves}\n", Printable(&file)))
}

/// The last part of a path: the page is shared with others, who should not see the whole path.
fn title(source: &Path) -> String {
    let path = source.canonicalize().unwrap_or_else(|_| source.to_owned());
    Printable(&path.file_name().unwrap_or(path.as_os_str()).to_string_lossy()).to_string()
}
