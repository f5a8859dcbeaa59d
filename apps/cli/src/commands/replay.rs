//! `setpiece replay`: summarises a replay, writes the page that plays it, or checks an input log.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde_json::json;
use setpiece_playbook::Printable;
use setpiece_replay::limits::MAX_FILE_BYTES;
use setpiece_replay::{FileKind, InputLog, MatchTime, Replay, Side};

use crate::output::{self, counted};
use crate::pages;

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
    output::stdout(&if args.json { document(&replay) } else { summary(&replay, args.all) })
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
        let document = json!({
            "ticks": check.ticks,
            "difference": check.difference,
            "score": check.score,
            "cut_short": check.cut_short,
        });
        output::stdout(&format!("{document:#}\n"))?;
    }
    match (check.difference, check.score) {
        (Some(tick), _) => bail!("the first tick that differs is {tick}, at {}", MatchTime(tick)),
        _ if args.json => Ok(()),
        (None, [home, away]) => output::stdout(&format!(
            "Played {} again, with {} and {}: every one matches the log.\nScore: {home} - {away}\n",
            counted(check.ticks as usize, "tick"),
            counted(check.rulings as usize, "ruling"),
            counted(check.swaps as usize, "playbook swap"),
        )),
    }
}

fn summary(replay: &Replay, all: bool) -> String {
    let (header, last) = (replay.header(), replay.last_frame());
    let ([home, away], [scored, conceded]) = (&header.clubs, last.score);
    let (from, to) = (MatchTime(replay.first_frame().clock), MatchTime(last.clock));
    let mut lines = vec![
        format!("{}: {} {scored} - {conceded} {}", header.title, home.name, away.name),
        format!(
            "{from} to {to}, playbook {:.12}, recorded by Setpiece {}",
            header.playbook, header.release
        ),
    ];
    for side in [Side::Home, Side::Away] {
        lines.extend([String::new(), header.club(side).name.clone()]);
        let team = header.cast.iter().filter(|look| look.side == side);
        lines.extend(team.map(|look| format!("{:>6}  {}", look.number, look.name)));
    }
    let mut timeline = replay.timeline().filter(|line| all || line.major).peekable();
    if timeline.peek().is_some() {
        lines.extend([String::new(), "Timeline".to_owned()]);
    }
    lines.extend(timeline.map(|line| format!("{:>6}  {}", line.clock, line.text)));
    lines.iter().map(|line| format!("{}\n", Printable(line))).collect()
}

fn document(replay: &Replay) -> String {
    let (header, last) = (replay.header(), replay.last_frame());
    let timeline = replay.timeline().map(|line| {
        let mut entry = json!(line.event);
        (entry["clock"], entry["text"]) = (line.clock.0.into(), line.text.into());
        entry
    });
    let document = json!({
        "title": header.title,
        "playbook_hash": header.playbook,
        "ticks": last.tick,
        "score": last.score,
        "cut_short": replay.is_cut_short(),
        "players": header.cast,
        "timeline": timeline.collect::<Vec<_>>(),
    });
    format!("{document:#}\n")
}
