//! `setpiece check`: reports every problem in a playbook, and with `--fix` mends those that it is sure of.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use setpiece_compiler::analysis::{Analysis, fix_all, path_from};
use setpiece_compiler::{SNAPSHOT_FILE, Sources, check_json, compile, outruns_sprint};
use setpiece_playbook::Printable;
use setpiece_sim::internal::rotations_past_sprint;
use setpiece_source::terminal;

use crate::output::{self, counted};
use crate::{diagnostics, edited, source};

#[derive(clap::Args)]
pub struct Args {
    /// The playbook's folder
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// How to print the problems
    #[arg(long, value_enum, default_value_t = CheckFormat::Human)]
    format: CheckFormat,
    /// Fail on warnings too
    #[arg(long)]
    deny_warnings: bool,
    /// First make the fixes that are certain, such as a name's letter case, and say what they were
    #[arg(long)]
    fix: bool,
    /// Fail if playbook.snap is missing or out of date, and show what changed
    #[arg(long)]
    locked: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum CheckFormat {
    /// The first 50, with their source lines
    Human,
    /// All of them, for a script
    Json,
    /// All of them, as GitHub Actions annotations
    Github,
}

pub fn run(args: &Args) -> Result<()> {
    let mut sources = source::read_folder(&args.dir)?;
    if args.fix {
        sources = fix(&args.dir, &sources)?;
    }
    // Only `--locked` and a measured warning need to know which line each value is on.
    let mut analysis = args.locked.then(|| Analysis::of(&sources));
    let mut compilation =
        analysis.as_ref().map_or_else(|| compile(&sources), |it| it.compilation().clone());
    let playbook = compilation.playbook.take().map(Arc::new);
    let rotations = playbook.as_ref().map(rotations_past_sprint).unwrap_or_default();
    if !rotations.is_empty() {
        let analysis = analysis.get_or_insert_with(|| Analysis::of(&sources));
        compilation.diagnostics.extend(outruns_sprint(analysis, &rotations));
    }
    let tally = terminal::tally(&compilation);
    let mut unlocked = Vec::new();
    if let Some((playbook, analysis)) = playbook.as_ref().zip(analysis).filter(|_| args.locked) {
        let snapshot = super::snapshot::read(&args.dir)?;
        unlocked =
            source::measured(playbook).with_origins(&analysis).check_snapshot(snapshot.as_deref());
    }

    // The snapshot's are errors, and so come first.
    let found = [&unlocked[..], &compilation.diagnostics].concat();
    let prefix = source::prefix(&args.dir);
    match args.format {
        CheckFormat::Human => terminal::show(&found, &prefix),
        CheckFormat::Json => output::stdout(&check_json(&found, &prefix))?,
        CheckFormat::Github => output::stdout(&diagnostics::github(&found, &args.dir))?,
    }
    let Some(playbook) = playbook else { bail!("the playbook has {tally}") };
    if !unlocked.is_empty() {
        bail!("`--locked` needs `{prefix}{SNAPSHOT_FILE}` to be up to date");
    }
    if args.deny_warnings && !found.is_empty() {
        bail!("the playbook has {tally}, and `--deny-warnings` allows none");
    }
    if args.format == CheckFormat::Human {
        let moves = counted(playbook.entries().len(), "move");
        let movesets = counted(playbook.all_movesets().len(), "moveset");
        let locked = if args.locked { ", and the snapshot is up to date" } else { "" };
        output::stdout(&format!("Checked {moves} in {movesets}: {tally}{locked}\n"))?;
    }
    Ok(())
}

/// Saves the certain fixes. It reports on standard error, which leaves standard output to the format.
fn fix(dir: &Path, sources: &Sources) -> Result<Sources> {
    let (fixed, made) = fix_all(sources, |_| true);
    if made.is_empty() {
        output::note("nothing has a certain fix, so no file is changed");
        return Ok(fixed);
    }
    let updated = edited::write(dir, &fixed.changed_since(sources), false)?;
    for (diagnostic, title) in made {
        let file = path_from(&source::prefix(dir), &diagnostic.at.file);
        terminal::stderr(&format!("Fixed {}:{}: {title}\n", Printable(&file), diagnostic.at.line));
    }
    terminal::stderr(&format!("{updated}\n"));
    Ok(fixed)
}
