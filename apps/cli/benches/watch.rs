//! Times a save until `setpiece watch` has replaced the binary, beside running `setpiece build`.
//!
//! `cargo bench -p setpiece --bench watch`. A designer feels the slow saves as well as the quick
//! ones, so this gives the median and the worst.

#[path = "../tests/support/child.rs"]
mod child;

use std::io::Write as _;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, io, thread};

use anyhow::{Result, ensure};
use setpiece_playbook::{Category, Playbook};

const SAVES: u32 = 50;
const TARGET: Duration = Duration::from_millis(200);
const GIVE_UP: Duration = Duration::from_secs(10);

fn main() -> Result<()> {
    // `cargo test --all-targets` runs this too, unoptimised, where times would mean nothing.
    if !env::args().any(|arg| arg == "--bench") {
        return Ok(());
    }
    let folder = tempfile::tempdir()?;
    let setpiece = |args: &[&str]| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_setpiece"));
        command.args(args).current_dir(&folder).stdout(Stdio::null()).stderr(Stdio::null());
        command
    };
    ensure!(setpiece(&["new", "."]).status()?.success());
    let build = || Ok(setpiece(&["build", "-o", "out.pbk"]).status().map(drop)?);
    time("`setpiece build`, run at once", folder.path(), build)?;
    let _watching = child::Owned(setpiece(&["watch", "-o", "out.pbk"]).spawn()?);
    let worst = time(&format!("`setpiece watch` (target {TARGET:?})"), folder.path(), || Ok(()))?;
    ensure!(worst < TARGET, "a save took too long to reach the binary");
    Ok(())
}

/// From the start of a save of `balance.toml`, through `after_saving`, until the binary has its value.
/// Returns the worst.
fn time(title: &str, folder: &Path, after_saving: impl Fn() -> Result<()>) -> Result<Duration> {
    let (source, binary) = (folder.join("balance.toml"), folder.join("out.pbk"));
    let original = fs::read_to_string(&source)?;
    let built = || {
        let playbook = Playbook::from_bytes(&fs::read(&binary).ok()?).ok()?;
        Some(playbook.timing(Category::Dribble).cooldown.ticks().0)
    };
    let mut times = Vec::new();
    for ticks in 100..100 + SAVES {
        thread::sleep(Duration::from_millis(200));
        let start = Instant::now();
        fs::write(&source, original.replacen("400ms", &format!("{ticks} ticks"), 1))?;
        after_saving()?;
        while built() != Some(ticks) {
            ensure!(start.elapsed() < GIVE_UP, "the binary was not rebuilt");
            thread::sleep(Duration::from_millis(1));
        }
        times.push(start.elapsed());
    }
    fs::write(&source, original)?;
    times.sort();
    let (median, worst) = (times[times.len() / 2], times[times.len() - 1]);
    writeln!(io::stdout(), "{title:32} median {median:>7.1?}, worst of {SAVES} {worst:>7.1?}")?;
    Ok(worst)
}
