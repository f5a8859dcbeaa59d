//! Finds the bots' usual styles on the shipped playbook, and writes them into the bots' source.
//!
//! Each round searches for the best response to the styles of the last few rounds. The seeds are
//! fixed, so the same source gives the same file on any machine.

use std::fmt::Write as _;
use std::io::{Write, stderr};
use std::path::Path;
use std::thread::available_parallelism;

use anyhow::{Context, Result};
use setpiece_bots::{Style, Tendency};
use setpiece_compiler::{Sources, compile};
use setpiece_lab::{Batch, Contest, Search, TacticTrial, average_style};
use setpiece_playbook::{TICK_RATE, Ticks};
use setpiece_sim::Setup;

const FILE: &str = "../../runtime/bots/src/style/usual.rs";
const ROUNDS: u64 = 8;
const MATCHES_A_ROUND: u32 = 6000;
const MATCHES_A_TRIAL: u32 = 400;
/// The latest rounds' styles are the mix.
const STYLES: usize = 4;
/// Each round starts this share of the way back to the table's first guesses. Otherwise a tendency
/// that wins nothing either way would wander off with the noise.
const PULL_BACK: f32 = 0.1;
/// The first seed. No check uses these.
const SEED: u64 = 1 << 40;

fn main() -> Result<()> {
    let playbook =
        compile(&Sources::builtin()).playbook.context("the shipped playbook has errors")?;
    let mut batch = Batch { playbook: playbook.into(), setup: Setup::even(5), matches: 0 };
    batch.setup.length = Ticks(180 * TICK_RATE);
    let (threads, mut mix) = (available_parallelism()?, vec![Style::untrained()]);
    for round in 0..ROUNDS {
        batch.setup.seed = SEED + round;
        let mut contest = Contest::new(batch.clone())?;
        contest.opponents.clone_from(&mix);
        let mut start = average_style(&mix);
        for &tendency in Tendency::ALL {
            start[tendency] += (tendency.row().untrained - start[tendency]) * PULL_BACK;
        }
        let search =
            Search { contest: &contest, start: &start, suspects: None, matches: MATCHES_A_ROUND };
        let tactic = search.run(threads.into())?;
        let style = tactic.apply(&start, &batch.playbook);
        let trial = TacticTrial::play(&contest, &style, 0..MATCHES_A_TRIAL, threads.into())?;
        let changes: Vec<_> = tactic.main_changes().map(|it| it.phrase().concat()).collect();
        let won = 100.0 * trial.win_rate().value;
        writeln!(stderr(), "Round {} wins {won:.0}%: {}", round + 1, changes.join(", "))?;
        mix.push(style);
        mix.drain(..mix.len().saturating_sub(STYLES));
    }
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(FILE);
    std::fs::write(&path, source(&mix)?).with_context(|| format!("cannot write {}", path.display()))
}

fn source(mix: &[Style]) -> Result<String> {
    let mut text = format!(
        "//! The usual styles, one to a column. `cargo run --release --example train_bots` writes \
         this file.\n\nuse super::Tendency;\n\npub(super) const STYLES: usize = {};\n\n\
         #[allow(clippy::approx_constant, reason = \"a trained value can be near one by chance\")]\n\
         pub(super) const TRAINED: &[(Tendency, [f32; STYLES])] = &[\n",
        mix.len(),
    );
    for &tendency in Tendency::ALL {
        let values: Vec<_> = mix.iter().map(|style| format!("{:.3}", style[tendency])).collect();
        writeln!(text, "    (Tendency::{tendency:?}, [{}]),", values.join(", "))?;
    }
    Ok(text + "];\n")
}
