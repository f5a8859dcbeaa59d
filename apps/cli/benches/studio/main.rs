//! Times the studio in Chromium, from a drag, a keystroke or a scroll to the frame that shows it,
//! beside one compile and one frame.
//!
//! `.ci/bench studio`, which installs what drives the browser.

#[path = "../../tests/support/child.rs"]
mod child;
#[path = "../compile/playbooks.rs"]
mod playbooks;

use std::collections::BTreeMap;
use std::env;
use std::io::{BufRead, BufReader, Write, stdout};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use setpiece_compiler::{Sources, compile};
use setpiece_playbook::football;

use crate::child::Owned;
use crate::playbooks::{Files, generate, setpiece, written};

/// Anything may take this many times one compile and one frame.
const MAX_TIMES: f64 = 3.0;
const COMPILES: usize = 21;

fn main() -> Result<()> {
    // `cargo test --all-targets` runs this too, unoptimised, where times would mean nothing.
    if !env::args().any(|arg| arg == "--bench") {
        return Ok(());
    }
    let shipped = compile(&Sources::builtin()).playbook.context("the shipped playbook")?;
    let own: Files =
        football::FILES.iter().map(|&(path, text)| (path.into(), text.into())).collect();
    let mut is_met = true;
    for (title, files) in
        [("The shipped playbook", own), ("4000 moves", generate(&shipped, 4000, |_| true))]
    {
        let compile = compile_milliseconds(&files)?;
        let mut times = in_the_page(&files)?;
        let frame = times.remove("a frame").context("no frame was timed")?[0];
        writeln!(stdout(), "{title}: a compile takes {compile:.1} ms, and a frame {frame:.1} ms")?;
        for (what, [median, slow]) in times {
            let ratio = median / (compile + frame);
            writeln!(
                stdout(),
                "  {what:<28} {median:6.1} ms, {ratio:.2} times those; nine in ten within {slow:.1} ms"
            )?;
            is_met &= ratio <= MAX_TIMES;
        }
    }
    ensure!(is_met, "something took over {MAX_TIMES} times a compile and a frame");
    Ok(())
}

fn compile_milliseconds(files: &Files) -> Result<f64> {
    let (sources, mut times) = (files.iter().cloned().collect::<Sources>(), Vec::new());
    for _ in 0..COMPILES {
        let started = Instant::now();
        ensure!(compile(&sources).playbook.is_some());
        times.push(started.elapsed());
    }
    times.sort();
    Ok(times[COMPILES / 2].as_secs_f64() * 1e3)
}

/// Each action's median and ninetieth percentile, in milliseconds.
fn in_the_page(files: &Files) -> Result<BTreeMap<String, [f64; 2]>> {
    let folder = written(files)?;
    let mut command = setpiece(&folder, "studio --no-open --no-cache");
    let mut studio = Owned(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?);
    let mut link = String::new();
    BufReader::new(studio.0.stdout.take().context("no output")?).read_line(&mut link)?;
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/studio/page.js");
    let output =
        Command::new("node").args([script, link.trim()]).stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "the browser's part failed");
    Ok(serde_json::from_slice(&output.stdout)?)
}
