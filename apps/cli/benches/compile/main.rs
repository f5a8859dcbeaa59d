//! Times compiling 4,000 moves and loading the shipped binary, each beside a baseline, and refusing
//! a file that is built to be costly.
//!
//! `cargo bench -p setpiece --bench compile`. Each time is the best of many runs, as other work on
//! a machine only ever adds to it.

#[path = "../../tests/support/memory.rs"]
mod memory;
mod playbooks;
mod tombi;

use std::hint::black_box;
use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs, io};

use anyhow::{Context, Result, ensure};
use setpiece_compiler::{Code, Sources, compile};
use setpiece_playbook::limits::MAX_SOURCE_BYTES;
use setpiece_playbook::{Playbook, football};

use crate::playbooks::{Files, generate, setpiece, written};

const MOVES: usize = 4000;
const RUNS: usize = 30;
const MAX_COMPILE: Duration = Duration::from_millis(100);
const MAX_MEGABYTES: f64 = 100.0;
const MAX_LOAD: Duration = Duration::from_micros(200);
/// The most that ten times the moves may cost. The smaller playbook fits a processor's cache.
const MAX_GROWTH: f64 = 13.0;

fn main() -> Result<()> {
    let args: Vec<_> = env::args().skip(1).collect();
    match args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["--peak", work, folder] => return print_peak(work, folder.as_ref()),
        // `cargo test --all-targets` runs this too, unoptimised, where times would mean nothing.
        ref args if !args.contains(&"--bench") => return Ok(()),
        _ => {}
    }
    let shipped = compile(&Sources::builtin()).playbook.context("the shipped playbook")?;
    let repeated = generate(&shipped, MOVES, |_| true);
    compiling("the shipped moves, repeated", &repeated)?;
    let skills = generate(&shipped, MOVES, |text| text.contains("path ="));
    compiling("only skills, the longest moves", &skills)?;
    refusing()?;
    let own = football::FILES.iter().map(|&(path, text)| (path.into(), text.into())).collect();
    tombi::compare("the shipped playbook", &own, 5)?;
    tombi::compare(&format!("{MOVES} moves"), &repeated, 1)?;

    let bytes = shipped.as_bytes();
    say(&format!(
        "Loading the shipped binary: {} moves, {} bytes",
        shipped.moves().len(),
        bytes.len()
    ))?;
    let load = best(5000, || Playbook::from_bytes(black_box(bytes)));
    let copy = best(5000, || (blake3::hash(black_box(bytes)), bytes.to_vec()));
    say(&format!("  load and check     {load:>9.1?}   (target {MAX_LOAD:?})"))?;
    say(&format!("  hash and copy only {copy:>9.1?}"))?;
    ensure!(load < MAX_LOAD, "loading is too slow");
    growing(&generate(&shipped, MOVES / 10, |_| true), &repeated)
}

fn growing(tenth: &Files, whole: &Files) -> Result<()> {
    let sources = [tenth, whole].map(|files| files.iter().cloned().collect::<Sources>());
    // By turns and for as long, so that a change in the machine's speed falls on both.
    let (mut small, mut large) = (Duration::MAX, Duration::MAX);
    for _ in 0..RUNS {
        small = small.min(best(1, || (0..10).for_each(|_| drop(compile(&sources[0])))) / 10);
        large = large.min(best(1, || compile(&sources[1])));
    }
    let growth = large.div_duration_f64(small);
    say(&format!("Ten times the moves: {small:.1?} to {large:.1?}, {growth:.1} times as long"))?;
    ensure!(growth <= MAX_GROWTH, "the time grows faster than the playbook");
    Ok(())
}

fn refusing() -> Result<()> {
    let tables = format!("x = [{}]", "{a=1},".repeat(MAX_SOURCE_BYTES / 6 - 2));
    let files = vec![("balance.toml".to_owned(), tables)];
    let sources: Sources = files.iter().cloned().collect();
    ensure!(compile(&sources).diagnostics[0].code == Code::LimitExceeded);
    let (time, memory) =
        (best(RUNS, || compile(&sources)), peak("compile", written(&files)?.path())?);
    say(&format!("8 MiB of tiny tables\n  refuse             {time:>9.1?} {memory:>6.1} MB\n"))
}

fn compiling(title: &str, files: &Files) -> Result<()> {
    let sources: Sources = files.iter().cloned().collect();
    let compilation = compile(&sources);
    ensure!(compilation.diagnostics.is_empty(), "{:?}", compilation.diagnostics[0]);
    ensure!(compilation.playbook.is_some_and(|playbook| playbook.moves().len() == MOVES));

    let folder = written(files)?;
    let mut command = setpiece(&folder, "build -o out.pbk");
    ensure!(command.status()?.success());

    let size: usize = files.iter().map(|(_, text)| text.len()).sum();
    say(&format!("{MOVES} moves, {title}: {} files, {} kB", files.len(), size / 1000))?;
    let (whole, memory) = (best(RUNS, || compile(&sources)), peak("compile", folder.path())?);
    let targets = format!("targets {MAX_COMPILE:?}, {MAX_MEGABYTES} MB");
    say(&format!("  compile            {whole:>9.1?} {memory:>6.1} MB   ({targets})"))?;
    ensure!(whole < MAX_COMPILE, "compiling is too slow");
    ensure!(memory.is_nan() || memory < MAX_MEGABYTES, "compiling takes too much memory");
    let (parse, memory) = (best(RUNS, || parse_only(files)), peak("parse", folder.path())?);
    say(&format!("  parse TOML only    {parse:>9.1?} {memory:>6.1} MB"))?;
    say(&format!("  `setpiece build`   {:>9.1?}\n", best(RUNS, || command.status())))
}

fn parse_only(files: &Files) -> Vec<Result<toml::Table, toml::de::Error>> {
    files.iter().map(|(_, text)| text.parse()).collect()
}

fn best<T>(runs: usize, mut work: impl FnMut() -> T) -> Duration {
    let time = |_| {
        let start = Instant::now();
        drop(black_box(work()));
        start.elapsed()
    };
    (0..runs).map(time).min().unwrap_or_default()
}

/// The most megabytes that a fresh process holds while it does `work` once. Only Linux says, and
/// elsewhere it is NaN.
fn peak(work: &str, folder: &Path) -> Result<f64> {
    let output = Command::new(env::current_exe()?).args(["--peak", work]).arg(folder).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?.trim().parse()?)
}

fn print_peak(work: &str, folder: &Path) -> Result<()> {
    if work == "compile" {
        black_box(compile(&Sources::from_folder(folder)?));
    } else {
        let movesets = fs::read_dir(folder.join("movesets"))?.map(|entry| Ok(entry?.path()));
        let paths = movesets.chain([Ok(folder.join("balance.toml"))]);
        let read = |path: io::Result<_>| Ok((String::new(), fs::read_to_string(path?)?));
        black_box(parse_only(&paths.map(read).collect::<io::Result<_>>()?));
    }
    let peak = memory::bytes(std::process::id(), memory::PEAK);
    say(&(peak.unwrap_or(f64::NAN) / 1e6).to_string())
}

fn say(line: &str) -> Result<()> {
    Ok(writeln!(io::stdout(), "{line}")?)
}
