//! `setpiece diff`: what changed in meaning between two playbooks.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};
use setpiece_compiler::diff;

use crate::output;
use crate::source::{self, OpenedPlaybook};

/// The exit status that `--exit-code` gives a change, as 1 and 2 are failures.
const CHANGED: u8 = 3;

#[derive(clap::Args)]
pub struct Args {
    /// The playbook before: a folder, a .pbk file, GITREV:DIR (such as main:club), or builtin
    old: PathBuf,
    /// The playbook after, in any of the same forms
    new: PathBuf,
    /// How to print the changes
    #[arg(long, value_enum, default_value_t = DiffFormat::Human)]
    format: DiffFormat,
    /// Exit with status 3 if anything changed
    #[arg(long)]
    exit_code: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum DiffFormat {
    /// Grouped by cause
    Human,
    /// One entry for each value of each move, for a script
    Json,
    /// Grouped by cause, for a pull request
    Markdown,
    /// Patch notes for players, in Markdown: what got stronger or weaker, by moveset
    Notes,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let open = |name| match source::is_same_folder([&args.old, &args.new]) {
        true => source::open_if_any(name),
        false => source::open(name).map(Some),
    };
    let [old, new] = [open(&args.old)?, open(&args.new)?];
    if old.is_none() && new.is_none() {
        bail!("neither `{}` nor `{}` holds a playbook", args.old.display(), args.new.display());
    }
    let [old, new] = [(old, &args.old), (new, &args.new)].map(|(opened, name)| {
        if opened.is_none() {
            output::note(&format!("`{}` has no playbook, so it counts as empty", name.display()));
        }
        opened.as_ref().map(OpenedPlaybook::resolved).unwrap_or_default()
    });
    let changes = diff(&old, &new);
    output::stdout(&match args.format {
        DiffFormat::Human => format!("{changes:#}"),
        DiffFormat::Json => changes.json(),
        DiffFormat::Markdown => changes.markdown(),
        DiffFormat::Notes => changes.notes(),
    })?;
    Ok(if args.exit_code && !changes.is_empty() { CHANGED.into() } else { ExitCode::SUCCESS })
}
