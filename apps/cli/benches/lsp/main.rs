//! Times the language server from a keystroke to its diagnostics, beside tombi's, and watches its
//! memory over many edits.
//!
//! `.ci/bench lsp`, which puts tombi on PATH.

#[path = "../../tests/support/child.rs"]
mod child;
mod client;
#[path = "../../tests/support/memory.rs"]
mod memory;
#[path = "../compile/playbooks.rs"]
mod playbooks;

use std::io::{Write, stdout};
use std::time::Duration;
use std::{env, thread};

use anyhow::{Context, Result, ensure};
use setpiece_compiler::{Sources, compile};
use setpiece_playbook::football;

use crate::client::Client;
use crate::playbooks::{Files, generate, written};

const OURS: &[&str] = &[env!("CARGO_BIN_EXE_setpiece"), "lsp"];
const TOMBI: &[&str] = &["tombi", "lsp", "--offline", "--no-cache"];
const KEYSTROKES: usize = 40;
/// Between keystrokes, as a quick typist leaves.
const PAUSE: Duration = Duration::from_millis(100);
const EDITS: usize = 10_000;
const MAX_GROWTH: f64 = 1.1;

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
        writeln!(stdout(), "{title}")?;
        let moveset =
            files.iter().find(|(_, text)| text.contains("\"shot\"")).context("no shot")?;
        is_met &= keystrokes(&files, &moveset.0, ["\"shot\"", "\"shoot\""])?;
        is_met &= keystrokes(&files, "balance.toml", ["\nduration =", "\nduraton ="])?;
        is_met &= memory_is_flat(&files, &moveset.0)?;
    }
    ensure!(is_met, "a target is missed");
    Ok(())
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}

/// Makes a slip that both servers can see and mends it, again and again, in each by turns.
fn keystrokes(files: &Files, file: &str, [right, wrong]: [&str; 2]) -> Result<bool> {
    let folder = written(files)?;
    let mut clients =
        [Client::open(OURS, folder.path(), file)?, Client::open(TOMBI, folder.path(), file)?];
    let texts = [clients[0].text.replacen(right, wrong, 1), clients[0].text.clone()];
    let (mut times, mut hints) = ([[(); 2]; 2].map(|both| both.map(|()| Vec::new())), Vec::new());
    for is_mended in [0, 1].repeat(KEYSTROKES / 2) {
        for (at, client) in clients.iter_mut().enumerate() {
            let (time, errors) = client.type_in(&texts[is_mended])?;
            ensure!(
                (errors == 0) == (is_mended == 1),
                "server {at} found {errors} errors in {file}"
            );
            times[at][is_mended].push(time);
            if at == 0 {
                hints.push(client.hints()?);
            }
            thread::sleep(PAUSE);
        }
    }
    let [ours, theirs] = times.map(|both| both.map(median));
    writeln!(
        stdout(),
        "  {file}: a slip in {:.2?} and its mending in {:.2?}; tombi {:.2?} and {:.2?}; then hints in {:.2?}",
        ours[0],
        ours[1],
        theirs[0],
        theirs[1],
        median(hints)
    )?;
    Ok(ours[0] < theirs[0] && ours[1] < theirs[1])
}

/// No two edits give the same text, and a third of them are errors.
fn memory_is_flat(files: &Files, file: &str) -> Result<bool> {
    let folder = written(files)?;
    let (mut client, mut peaks) = (Client::open(OURS, folder.path(), file)?, Vec::new());
    for edit in 1..=EDITS {
        let kind = ["shot", "pass", "slip"][edit % 3];
        client.type_in(&format!("{}\n[moves.New{edit}]\nkind = \"{kind}\"\n", client.text))?;
        if edit % 20 == 0 {
            client.hints()?;
        }
        if [EDITS / 5, EDITS].contains(&edit) {
            peaks.push(memory::bytes(client.process.id(), memory::PEAK).unwrap_or(f64::NAN) / 1e6);
        }
    }
    writeln!(
        stdout(),
        "  peak memory: {:.1} MB after {} edits, {:.1} MB after {EDITS}",
        peaks[0],
        EDITS / 5,
        peaks[1]
    )?;
    Ok(peaks[1] <= peaks[0] * MAX_GROWTH)
}
