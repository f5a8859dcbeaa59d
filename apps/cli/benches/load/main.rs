//! Holds a server on one core under a league's load, beside bare quinn moving the same packets.
//!
//! `cargo bench -p setpiece --bench load -- [SECONDS [MATCHES]]`, on Linux with two cores or more.
//! The server is the real `setpiece serve`, with its database and recordings, and the players are
//! the real `setpiece bots` on the other cores.

mod bare;
#[path = "../../tests/support/child.rs"]
mod child;
#[path = "../../tests/support/memory.rs"]
mod memory;
mod process;
mod served;

use std::io::Write as _;
use std::process::ExitCode;
use std::time::Duration;
use std::{env, io};

use anyhow::Result;

use process::ProcessUsage;

const SECONDS: u64 = 600;
const MATCHES: usize = 10;
const PLAYERS: usize = 22;
/// The baseline has nothing that could grow, so it needs no long run.
const BASELINE: Duration = Duration::from_secs(60);
/// The run with a tenth of the matches, which shows how the cost grows with rooms.
const TENTH: Duration = Duration::from_secs(30);
const MEGABYTE: f64 = 1e6;

fn main() -> Result<ExitCode> {
    let mut args: Vec<_> = env::args().skip(1).collect();
    if bare::run_as_child(&args)? {
        return Ok(ExitCode::SUCCESS);
    }
    // `cargo test --all-targets` runs this too, unoptimised, where times would mean nothing.
    let Some(flag) = args.iter().position(|arg| arg == "--bench") else {
        return Ok(ExitCode::SUCCESS);
    };
    args.remove(flag);
    let length = Duration::from_secs(args.first().map_or(Ok(SECONDS), |arg| arg.parse())?);
    let matches = args.get(1).map_or(Ok(MATCHES), |arg| arg.parse())?;

    let mut out = io::stdout();
    writeln!(out, "{matches} matches of 11 v 11, {} clients, {length:?}", matches * PLAYERS)?;
    let game = served::measure(matches, length)?;
    writeln!(out, "For each client: {}", game.packets)?;
    writeln!(out, "setpiece serve  {}", game.usage)?;
    let baseline = bare::measure(matches * PLAYERS, game.packets, length.min(BASELINE))?;
    writeln!(out, "Bare quinn      {baseline}")?;

    let tenth = served::measure(matches.div_ceil(10), length.min(TENTH))?;
    writeln!(out, "A tenth of it   {}", tenth.usage)?;

    let times = matches as f64 / matches.div_ceil(10) as f64;
    let (cpu, memory) =
        (game.usage.core / tenth.usage.core, game.usage.peak_bytes / tenth.usage.peak_bytes);
    let (ratio, growth) = (game.usage.core / baseline.core, growth(&game.usage));
    let peak = game.usage.peak_bytes / MEGABYTE;
    let packets = baseline.loopback_packets / game.usage.loopback_packets;
    let checks = [
        (game.ticks_on_time >= 0.99, "% of ticks on time (99)", 100.0 * game.ticks_on_time),
        (
            game.inputs_on_time >= 0.99,
            "% of inputs on their tick (99)",
            100.0 * game.inputs_on_time,
        ),
        (peak < 150.0, "MB at the peak (150)", peak),
        (growth < 0.05, "% more memory at the end than at a quarter (5)", 100.0 * growth),
        (ratio <= 1.5, "times the CPU of bare quinn (1.5)", ratio),
        // A baseline that sent more than the game would flatter it.
        (packets < 1.05, "packets in the baseline for each in the game (1.05)", packets),
        (cpu <= 1.1 * times, "times the CPU of a tenth of the matches (about 10)", cpu),
        (memory <= 1.1 * times, "times their memory (about 10)", memory),
    ];
    for (holds, what, figure) in checks {
        writeln!(out, "{} {figure:>7.2} {what}", if holds { "  ok  " } else { "FAILED" })?;
    }
    Ok(if checks.iter().all(|check| check.0) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Growth is counted from a quarter of the way in, by when each room's history has filled.
fn growth(usage: &ProcessUsage) -> f64 {
    let samples = &usage.own_bytes;
    samples[samples.len() - 1] / samples[samples.len() / 4] - 1.0
}
