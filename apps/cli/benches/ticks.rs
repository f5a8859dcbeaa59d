//! Ticks of 11 v 11 for each second of one thread's CPU time, beside a baseline and a peer.
//!
//! Any arguments are a command that prints a peer's ticks per CPU second. It is run between the
//! rounds, so that both see the same load, and the benchmark fails below three times its median.

use std::io::Write;
use std::process::{Command, ExitCode};

use cpu_time::ThreadTime;
use setpiece_compiler::{Sources, compile};
use setpiece_lab::{Batch, Sides};
use setpiece_sim::{Events, Game, Input, MAX_PLAYERS, Setup};

const ROUNDS: u32 = 7;
const MATCHES_A_ROUND: u32 = 6;

fn rate(batch: &Batch, round: u32, play: impl Fn(&Game) -> u64) -> f64 {
    let started = ThreadTime::now();
    let numbers = round * MATCHES_A_ROUND..(round + 1) * MATCHES_A_ROUND;
    let ticks: u64 =
        numbers.map(|number| play(&batch.game(number).expect("11 v 11 is allowed"))).sum();
    ticks as f64 / started.elapsed().as_secs_f64()
}

/// The least that a tick can cost: nobody moves.
fn idle(game: &Game) -> u64 {
    let (mut state, mut events) = (game.start(), Events::default());
    while !state.is_over() {
        game.step(&mut state, &[Input::default(); MAX_PLAYERS], &mut events);
    }
    state.tick().0.into()
}

fn peer_rate(command: &[String]) -> Option<f64> {
    let (program, arguments) = command.split_first()?;
    let output = Command::new(program).args(arguments).output().expect("the peer's command starts");
    let rate = String::from_utf8_lossy(&output.stdout).trim().parse();
    Some(rate.unwrap_or_else(|_| {
        panic!("the peer printed no number: {}", String::from_utf8_lossy(&output.stderr))
    }))
}

fn show(name: &str, mut rates: Vec<f64>) -> Option<f64> {
    rates.sort_by(f64::total_cmp);
    let (median, least, most) = (*rates.get(rates.len() / 2)?, rates.first()?, rates.last()?);
    let _ = writeln!(
        std::io::stdout(),
        "{name:<32}{median:>10.0} ticks a CPU second ({least:.0} to {most:.0})"
    );
    Some(median)
}

fn main() -> ExitCode {
    let peer: Vec<_> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let playbook = compile(&Sources::builtin()).playbook.expect("the shipped playbook compiles");
    let batch = Batch {
        playbook: playbook.into(),
        setup: Setup::even(11),
        matches: ROUNDS * MATCHES_A_ROUND,
    };
    // The moves are measured once for a playbook, as in the lab and on a server.
    let sides = Sides::usual(&batch.game(0).expect("11 v 11 is allowed"));
    let (mut played, mut baseline, mut peers) = (Vec::new(), Vec::new(), Vec::new());
    for round in 0..ROUNDS {
        played.push(rate(&batch, round, |game| {
            setpiece_lab::play(game, sides.squad(game), |_, _| {}).ticks
        }));
        baseline.push(rate(&batch, round, idle));
        peers.extend(peer_rate(&peer));
    }
    let ours = show("With bots and referee", played);
    show("Baseline: everyone stands still", baseline);
    let Some((ours, theirs)) = ours.zip(show("Peer", peers)) else { return ExitCode::SUCCESS };
    let _ = writeln!(std::io::stdout(), "{:.2} times the peer (wanted 3)", ours / theirs);
    if ours >= 3.0 * theirs { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
