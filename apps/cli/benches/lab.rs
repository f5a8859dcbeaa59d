//! Times the lab's default run, its use of a second thread, and its memory.
//!
//! `cargo bench -p setpiece --bench lab`. Add `-- --quick` for a tenth of the matches.

#[path = "../tests/support/memory.rs"]
mod memory;

use std::io::{Write, stdout};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use anyhow::{Result, ensure};

const BEST_OF: usize = 5;
const POLL: Duration = Duration::from_millis(5);

/// Runs the command, and gives its seconds and its peak resident megabytes. Only Linux has those.
fn measure(folder: &Path, args: &str) -> Result<(f64, f64)> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_setpiece"));
    command.args(args.split(' ')).current_dir(folder).stdout(Stdio::null()).stderr(Stdio::null());
    let (started, mut child, mut peak) = (Instant::now(), command.spawn()?, f64::NAN);
    loop {
        peak = memory::bytes(child.id(), memory::PEAK).map_or(peak, |size| size / 1e6);
        if let Some(status) = child.try_wait()? {
            ensure!(status.success(), "`setpiece {args}` failed");
            return Ok((started.elapsed().as_secs_f64(), peak));
        }
        thread::sleep(POLL);
    }
}

fn main() -> Result<()> {
    // `cargo test --all-targets` runs this too, unoptimised, where times would mean nothing.
    if !env::args().any(|arg| arg == "--bench") {
        return Ok(());
    }
    let matches = if env::args().any(|arg| arg == "--quick") { 100 } else { 1000 };
    let folder = tempfile::tempdir()?;
    let (folder, out) = (folder.path(), &mut stdout());
    measure(folder, "new club")?;
    // With no change, the lab would play each match only once.
    let balance = folder.join("club/balance.toml");
    fs::write(&balance, fs::read_to_string(&balance)?.replacen("\"400ms\"", "\"350ms\"", 1))?;
    // With no limits, no result can fail a run that is only being timed.
    fs::write(folder.join("club/expect.toml"), "")?;
    let lab = |matches: u32, threads: u32| {
        let flags = format!("--no-exploit --matches {matches} --threads {threads}");
        measure(folder, &format!("lab builtin club {flags}"))
    };

    let (seconds, large) = lab(matches, 2)?;
    writeln!(
        out,
        "{matches} matches for each playbook with no search, two threads: {seconds:.1} s (target 60 s for 1000)"
    )?;
    let whole = measure(folder, &format!("lab builtin club --matches {matches} --threads 2"))?.0;
    writeln!(out, "With the search: {whole:.1} s")?;
    let bare =
        measure(folder, &format!("simulate builtin --matches {} --threads 2", 2 * matches))?.0;
    writeln!(out, "Baseline, as many matches in `simulate`: {bare:.1} s")?;

    let (mut best, mut small) = ([f64::MAX; 2], f64::NAN);
    for threads in [1, 2].repeat(BEST_OF) {
        let (seconds, memory) = lab(matches / 10, threads)?;
        let best = &mut best[threads as usize - 1];
        (*best, small) = (best.min(seconds), memory);
    }
    let ([one, two], few) = (best, matches / 10);
    writeln!(out, "{few} matches, best of {BEST_OF}: {one:.2} s on one thread, {two:.2} s on two")?;
    writeln!(out, "Two threads are {:.2} times as fast (target 1.8)", one / two)?;
    writeln!(out, "Peak memory: {small:.1} MB for {few} matches, {large:.1} MB for {matches}")?;
    ensure!(seconds / f64::from(matches) < 60.0 / 1000.0, "the default run is too slow");
    ensure!(
        whole < 5.0 * bare,
        "the default run takes over five times as long as its plain matches"
    );
    ensure!(one / two >= 1.8, "the second thread gains too little");
    ensure!(large.is_nan() || large < 1.25 * small, "memory grows with the number of matches");
    Ok(())
}
