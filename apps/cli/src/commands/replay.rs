//! `setpiece replay`: summarises a replay, writes the page that plays it, or checks an input log.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use setpiece_playbook::Printable;
use setpiece_replay::limits::MAX_FILE_BYTES;
use setpiece_replay::{FileKind, InputLog, MatchTime, Replay};
use setpiece_reports::{pages, replay};

use crate::output;

#[derive(clap::Args)]
pub struct Args {
    /// A replay or a clip, or an input log to play again and check
    file: PathBuf,
    /// Write one page that plays the replay, with no network
    #[arg(long, value_name = "FILE", value_parser = super::output_file())]
    html: Option<PathBuf>,
    /// List shots, saves, fouls and restarts as well
    #[arg(long)]
    all: bool,
    /// Print the summary or the check as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    output::keep_apart([&args.file], &args.html)?;
    let (bytes, name) = (read(&args.file)?, args.file.display());
    if FileKind::of(&bytes) == Some(FileKind::InputLog) {
        ensure!(args.html.is_none(), "`{name}` is an input log; --html needs the match's replay");
        return check(&bytes, args).with_context(|| format!("`{name}` fails its check"));
    }
    let replay = Replay::from_bytes(&bytes).with_context(|| format!("cannot play `{name}`"))?;
    if replay.is_cut_short() {
        let end = MatchTime(replay.last_frame().clock);
        output::note(&format!("`{name}` was cut short, and plays up to the cut at {end}"));
    }
    if let Some(page) = &args.html {
        output::write_file(page, pages::replay::render(&replay)?.as_bytes())?;
        output::stderr(&format!("Wrote {}\n", Printable(&page.to_string_lossy())));
    }
    output::stdout(&if args.json { replay::json(&replay) } else { replay::text(&replay, args.all) })
}

/// Reads one byte past the limit at most, which is enough for the decoder to refuse the file.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read `{}`", path.display()))?;
    Ok(bytes)
}

fn check(log: &[u8], args: &Args) -> Result<()> {
    let check = InputLog::check(log)?;
    if check.cut_short {
        output::note("the log was cut short, and is checked up to the cut");
    }
    if args.json {
        output::stdout(&replay::check_json(&check))?;
    }
    match check.difference {
        Some(tick) => bail!("the first tick that differs is {tick}, at {}", MatchTime(tick)),
        None if args.json => Ok(()),
        None => output::stdout(&replay::passed_check_text(&check)),
    }
}
