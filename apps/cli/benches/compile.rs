//! Times compiling 4,000 moves and loading the shipped binary, each beside a baseline.
//!
//! `cargo bench -p setpiece --bench compile`. Each time is the best of many runs, as other work on
//! a machine only ever adds to it.

#[path = "../tests/support/memory.rs"]
mod memory;

use std::fmt::Write as _;
use std::hint::black_box;
use std::io::Write as _;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, io};

use anyhow::{Context, Result, ensure};
use setpiece_compiler::{Sources, compile};
use setpiece_playbook::{Category, Named, Playbook, football};

const MOVES: usize = 4000;
const RUNS: usize = 30;

type Files = Vec<(String, String)>;

fn main() -> Result<()> {
    let args: Vec<_> = env::args().skip(1).collect();
    match args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["--peak", work, folder] => return print_peak(work, folder.as_ref()),
        // `cargo test --all-targets` runs this too, unoptimised, where times would mean nothing.
        ref args if !args.contains(&"--bench") => return Ok(()),
        _ => {}
    }
    let shipped = compile(&Sources::builtin()).playbook.context("the shipped playbook")?;
    compiling("the shipped moves, repeated", &generate(&shipped, |_| true))?;
    compiling(
        "only skills, the longest moves",
        &generate(&shipped, |text| text.contains("path =")),
    )?;

    let bytes = shipped.as_bytes();
    say(&format!(
        "Loading the shipped binary: {} moves, {} bytes",
        shipped.moves().len(),
        bytes.len()
    ))?;
    let load = best(5000, || Playbook::from_bytes(black_box(bytes)));
    let copy = best(5000, || (blake3::hash(black_box(bytes)), bytes.to_vec()));
    say(&format!("  load and check     {load:>9.1?}   (target 200µs)"))?;
    say(&format!("  hash and copy only {copy:>9.1?}"))
}

fn compiling(title: &str, files: &Files) -> Result<()> {
    let sources: Sources = files.iter().cloned().collect();
    let compilation = compile(&sources);
    ensure!(compilation.diagnostics.is_empty(), "{:?}", compilation.diagnostics[0]);
    ensure!(compilation.playbook.is_some_and(|playbook| playbook.moves().len() == MOVES));

    let folder = tempfile::tempdir()?;
    fs::create_dir(folder.path().join("movesets"))?;
    files.iter().try_for_each(|(path, text)| fs::write(folder.path().join(path), text))?;
    let mut command = Command::new(env!("CARGO_BIN_EXE_setpiece"));
    command.args(["build", "-o", "out.pbk"]).current_dir(&folder).stdout(Stdio::null());
    ensure!(command.status()?.success());

    let size: usize = files.iter().map(|(_, text)| text.len()).sum();
    say(&format!("{MOVES} moves, {title}: {} files, {} kB", files.len(), size / 1000))?;
    let (whole, memory) = (best(RUNS, || compile(&sources)), peak("compile", folder.path())?);
    say(&format!("  compile            {whole:>9.1?} {memory:>9}   (targets 100ms, 100 MB)"))?;
    let (parse, memory) = (best(RUNS, || parse_only(files)), peak("parse", folder.path())?);
    say(&format!("  parse TOML only    {parse:>9.1?} {memory:>9}"))?;
    say(&format!("  `setpiece build`   {:>9.1?}\n", best(RUNS, || command.status())))
}

fn parse_only(files: &Files) -> Vec<Result<toml::Table, toml::de::Error>> {
    files.iter().map(|(_, text)| text.parse()).collect()
}

/// Copies of the shipped moves whose text is `wanted`, each listed in its category and every tenth
/// with a formula for its cooldown. Each copy of a moveset is a file, so inputs do not clash.
fn generate(shipped: &Playbook, wanted: fn(&str) -> bool) -> Files {
    let mut files = Files::new();
    let (mut lists, mut cooldowns) = (vec![String::new(); Category::COUNT], String::new());
    let mut count = 0;
    for (_, moveset) in football::FILES.iter().cycle() {
        let mut text = String::new();
        let tables = moveset.split("\n[moves.").skip(1).filter(|table| wanted(table));
        for (name, keys) in tables.filter_map(|table| table.split_once(']')).take(MOVES - count) {
            let category = shipped.find(name).map_or(Category::Light, |id| shipped[id].category);
            let _ = write!(text, "\n[moves.{name}{count}]{keys}");
            let _ = writeln!(lists[category.index()], "  \"{name}{count}\",");
            if count % 10 == 0 {
                let _ = writeln!(cooldowns, "{name}{count} = \"{category}.cooldown * 2 + 100ms\"");
            }
            count += 1;
        }
        if !text.is_empty() {
            files.push((format!("movesets/Set{count}.toml"), text));
        }
        if count == MOVES {
            break;
        }
    }
    let category = |(&category, list): (&Category, &String)| {
        let timing = shipped.timing(category);
        format!(
            "[categories.{category}]\ncooldown = \"{}s\"\nduration = {}\nfrequency = \"{}Hz\"\nmoves = [\n{list}]\n",
            timing.cooldown.seconds(),
            timing.duration.seconds(),
            timing.frequency.get(),
        )
    };
    let categories: String = Category::ALL.iter().zip(&lists).map(category).collect();
    files.push(("balance.toml".to_owned(), format!("{categories}[cooldowns]\n{cooldowns}")));
    files
}

fn best<T>(runs: usize, mut work: impl FnMut() -> T) -> Duration {
    let time = |_| {
        let start = Instant::now();
        drop(black_box(work()));
        start.elapsed()
    };
    (0..runs).map(time).min().unwrap_or_default()
}

/// The most memory that a fresh process holds while it does `work` once.
fn peak(work: &str, folder: &Path) -> Result<String> {
    let output = Command::new(env::current_exe()?).args(["--peak", work]).arg(folder).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?.trim().to_owned())
}

fn print_peak(work: &str, folder: &Path) -> Result<()> {
    if work == "compile" {
        ensure!(compile(&Sources::from_folder(folder)?).playbook.is_some());
    } else {
        let movesets = fs::read_dir(folder.join("movesets"))?.map(|entry| Ok(entry?.path()));
        let paths = movesets.chain([Ok(folder.join("balance.toml"))]);
        let read = |path: io::Result<_>| Ok((String::new(), fs::read_to_string(path?)?));
        black_box(parse_only(&paths.map(read).collect::<io::Result<_>>()?));
    }
    // Only Linux says. Elsewhere the column is a dash.
    let peak = memory::bytes(std::process::id(), memory::PEAK);
    say(&peak.map_or("-".to_owned(), |size| format!("{:.1} MB", size / 1e6)))
}

fn say(line: &str) -> Result<()> {
    Ok(writeln!(io::stdout(), "{line}")?)
}
