//! Times compiling 4,000 moves and loading the shipped binary, each beside a baseline, analysing again
//! after an edit, and refusing a file that is built to be costly.
//!
//! `cargo bench -p setpiece --bench compile`. Each time is the best of many runs, as other work on
//! a machine only ever adds to it.

mod editing;
mod flatc;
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
use setpiece_compiler::sheet::Sheet;
use setpiece_compiler::{Sources, compile};
use setpiece_playbook::limits::MAX_SOURCE_BYTES;
use setpiece_playbook::{Playbook, football};

use crate::playbooks::{Files, generate, setpiece, written};

const MOVES: usize = 4000;
/// A whole number of copies of the shipped moves.
const WHOLE_COPIES: usize = 4020;
const RUNS: usize = 30;
const MAX_COMPILE: Duration = Duration::from_millis(100);
const MAX_MEGABYTES: f64 = 100.0;
const MAX_LOAD: Duration = Duration::from_micros(200);
/// The most that ten times the moves may cost. The smaller playbook fits a processor's cache.
const MAX_GROWTH: f64 = 13.0;
/// The most that refusing a file may cost, in times the time and the memory of compiling.
const MAX_REFUSAL: (f64, f64) = (10.0, 2.0);
const SHEET: &str = "moves.csv";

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
    let copies = generate(&shipped, WHOLE_COPIES, |_| true);
    // A miss is told at the end, so that it hides no later figure.
    let compared = flatc::compare(&copies).and(editing::compare(&copies));
    refusing(&repeated)?;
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
    growing(&generate(&shipped, MOVES / 10, |_| true), &repeated).and(compared)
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

fn refusing(baseline: &Files) -> Result<()> {
    let sources: Sources = baseline.iter().cloned().collect();
    let usual = (best(RUNS, || compile(&sources)), peak("compile", written(baseline)?.path())?);
    say("Refusing 8 MiB, against compiling the shipped moves repeated")?;
    let filled = |head: &str, piece: &str| {
        format!("{head}{}", piece.repeat((MAX_SOURCE_BYTES - head.len()) / piece.len()))
    };
    let one = |head, piece| vec![("balance.toml".to_owned(), filled(head, piece))];
    let many = |piece: &str| {
        let text = piece.repeat(MAX_SOURCE_BYTES / 400 / piece.len());
        (0..400).map(|at| (format!("movesets/{at}.toml"), text.clone())).collect()
    };
    let sheet = |head, piece| vec![(SHEET.to_owned(), filled(head, piece))];
    let mut is_within = true;
    for (what, files) in [
        ("tiny tables", one("x = [", "{a=1},")),
        ("lines with no `=`", one("", "x\r\n")),
        ("values with no quotes", one("", "speed = 90ms\n")),
        ("one key repeated", one("", "speed = 90\n")),
        ("a list of bare words", one("x = [", "volley, ")),
        ("commas", one("", ",")),
        ("commas in a list", one("x = [", ",")),
        ("lines of commas", one("", ",,,,,,,\n")),
        ("commas, in 400 files", many(",")),
        ("errors, in 400 files", many("x\n")),
        ("a sheet of commas", sheet("", ",")),
        ("the same, under a header", sheet("move,cooldown\n", ",")),
        ("the same, in lines", sheet("", ",,,,,,,\n")),
    ] {
        let sources: Sources = files.iter().cloned().collect();
        let is_sheet = files[0].0 == SHEET;
        let is_refused = || match is_sheet {
            true => Sheet::read(files[0].1.as_bytes(), None).is_err(),
            false => compile(&sources).playbook.is_none(),
        };
        ensure!(is_refused(), "{what} was not refused");
        let time = best(5, is_refused);
        let memory = peak(if is_sheet { "sheet" } else { "compile" }, written(&files)?.path())?;
        let ratios = (time.div_duration_f64(usual.0), memory / usual.1);
        say(&format!(
            "  {what:<25}{time:>9.1?} {memory:>6.1} MB   {:>4.1} × time, {:.1} × memory",
            ratios.0, ratios.1
        ))?;
        is_within &= ratios.0 <= MAX_REFUSAL.0 && (memory.is_nan() || ratios.1 <= MAX_REFUSAL.1);
    }
    ensure!(is_within, "refusing costs more than {MAX_REFUSAL:?} times the time and the memory");
    say("")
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
    } else if work == "sheet" {
        black_box(Sheet::read(&fs::read(folder.join(SHEET))?, None).is_ok());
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
