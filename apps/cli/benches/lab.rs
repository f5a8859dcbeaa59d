//! Times the lab's default run, its use of a second thread, and its memory.
//!
//! `cargo bench -p setpiece --bench lab -- BASELINE`, where `BASELINE` is the first release's program.

#[path = "../tests/support/memory.rs"]
mod memory;

use std::io::{Read, Write, stdout};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use anyhow::{Context, Result, ensure};

const OURS: &str = env!("CARGO_BIN_EXE_setpiece");
const BEST_OF: usize = 5;
const POLL: Duration = Duration::from_millis(5);

/// What one run took.
struct Cost {
    /// The seconds until it printed a result, and until it ended.
    first: f64,
    whole: f64,
    /// Its peak resident megabytes. Only Linux has those.
    memory: f64,
}

fn measure(program: &str, folder: &Path, args: &str) -> Result<Cost> {
    let mut command = Command::new(program);
    command.args(args.split(' ')).current_dir(folder).env("SETPIECE_CACHE", folder.join("cache"));
    command.stdout(Stdio::piped()).stderr(Stdio::null());
    let (started, mut child, mut peak) = (Instant::now(), command.spawn()?, f64::NAN);
    let mut printed = child.stdout.take().context("it has no output")?;
    let reader = thread::spawn(move || {
        let first = printed.read_exact(&mut [0]).map(|()| started.elapsed().as_secs_f64());
        printed.read_to_end(&mut Vec::new()).and(first)
    });
    loop {
        peak = memory::bytes(child.id(), memory::PEAK).map_or(peak, |size| size / 1e6);
        if let Some(status) = child.try_wait()? {
            ensure!(status.success(), "`setpiece {args}` failed");
            let whole = started.elapsed().as_secs_f64();
            let first = reader.join().ok().context("its output was not read")??;
            return Ok(Cost { first, whole, memory: peak });
        }
        thread::sleep(POLL);
    }
}

/// Starts the playbook `name`, with a `dribble.cooldown` too near the shipped one for a run to stop
/// early.
fn edited(program: &str, folder: &Path, name: &str, cooldown: &str) -> Result<()> {
    measure(program, folder, &format!("new {name}"))?;
    let balance = folder.join(name).join("balance.toml");
    let text = fs::read_to_string(&balance)?;
    ensure!(text.contains("\"400ms\""), "the dribbles' cooldown is not where it was");
    Ok(fs::write(&balance, text.replacen("400ms", cooldown, 1))?)
}

fn main() -> Result<()> {
    // `cargo test --all-targets` runs this too, unoptimised, where times would mean nothing.
    if !env::args().any(|arg| arg == "--bench") {
        return Ok(());
    }
    let baseline = env::args().skip(1).find(|arg| !arg.starts_with('-'));
    let baseline = baseline.context("name the first release's program, as `.ci/bench lab` does")?;
    let folder = tempfile::tempdir()?;
    let (folder, out) = (folder.path(), &mut stdout());
    edited(&baseline, folder, "first", "350ms")?;
    edited(OURS, folder, "earlier", "450ms")?;
    edited(OURS, folder, "club", "350ms")?;
    let lab = |flags: &str| measure(OURS, folder, &format!("lab builtin {flags}"));

    let cold = lab("earlier --threads 2")?;
    let first = measure(&baseline, folder, "lab builtin first --threads 2")?.whole;
    let (after_edit, again) = (lab("club --threads 2")?, lab("club --threads 2")?);
    writeln!(out, "Baseline, the first release's default run: {first:.1} s")?;
    for (what, cost) in
        [("With no cache", &cold), ("After an edit", &after_edit), ("Again", &again)]
    {
        writeln!(
            out,
            "{what}: first results in {:.2} s, {:.3} times that; the verdict in {:.1} s, {:.2} times",
            cost.first,
            cost.first / first,
            cost.whole,
            cost.whole / first
        )?;
    }

    let usual = |matches: u32, threads: u32| {
        lab(&format!("club --no-exploit --no-cache --matches {matches} --threads {threads}"))
    };
    let large = usual(1000, 2)?;
    let bare = measure(OURS, folder, "simulate builtin --matches 2000 --threads 2")?.whole;
    writeln!(out, "1000 matches for each playbook, with no search or cache: {:.1} s", large.whole)?;
    writeln!(out, "Baseline, as many matches in `simulate`: {bare:.1} s")?;
    let (mut best, mut small) = ([f64::MAX; 2], f64::NAN);
    for threads in [1, 2].repeat(BEST_OF) {
        let (cost, best) = (usual(100, threads)?, &mut best[threads as usize - 1]);
        (*best, small) = (best.min(cost.whole), cost.memory);
    }
    let [one, two] = best;
    writeln!(out, "100 matches, best of {BEST_OF}: {one:.2} s on one thread, {two:.2} s on two")?;
    writeln!(out, "Two threads are {:.2} times as fast (target 1.8)", one / two)?;
    writeln!(out, "Peak memory: {small:.1} MB for 100 matches, {:.1} MB for 1000", large.memory)?;
    ensure!(
        after_edit.first <= first / 10.0,
        "the first results take over a tenth of the baseline"
    );
    ensure!(after_edit.whole <= 2.0 * first, "the verdict takes over twice the baseline");
    ensure!(large.whole < 60.0, "usual play is too slow");
    ensure!(cold.whole < 5.0 * bare, "the default run takes over five times its plain matches");
    ensure!(one / two >= 1.8, "the second thread gains too little");
    let grows = large.memory >= 1.25 * small;
    ensure!(!grows, "memory grows with the number of matches");
    Ok(())
}
