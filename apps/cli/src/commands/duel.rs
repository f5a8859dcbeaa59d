//! `setpiece duel`: who wins a contested ball, through the real netcode in virtual time.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;
use setpiece_netsim::{Duel, DuelError, DuelResults};
use setpiece_reports::duel;

use crate::flags::faults::{FaultFlags, MAX_PING};
use crate::{output, source};

#[derive(clap::Args)]
pub struct Args {
    /// A playbook folder, a .pbk file, GITREV:DIR or `builtin` [default: this folder if it is a
    /// playbook, or else the shipped one]
    source: Option<PathBuf>,
    /// The round trips of player A and player B, in milliseconds
    #[arg(long, value_name = "A,B", value_parser = pings)]
    ping: [u64; 2],
    /// How many ticks before A that B presses
    #[arg(long, value_name = "TICKS", default_value_t = 0, value_parser = clap::value_parser!(u8).range(..=6))]
    head_start: u8,
    /// How many balls to play for
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    count: u32,
    /// The same seed gives the same result
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Play with plain netcode instead: no clock lead, and inputs applied as they arrive
    #[arg(long)]
    control: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    faults: FaultFlags,
}

fn pings(text: &str) -> Result<[u64; 2], String> {
    let ping = |text: &str| text.trim().parse().ok().filter(|&ping| ping <= MAX_PING);
    let both = text.split_once(',').and_then(|(a, b)| Some([ping(a)?, ping(b)?]));
    both.ok_or_else(|| format!("give two whole numbers up to {MAX_PING}, such as 40,120"))
}

pub fn run(args: &Args) -> Result<()> {
    let playbook = Arc::new(source::load_or_builtin(args.source.as_deref())?);
    let name = &playbook[Duel::contested_move(&playbook)?].name;
    let mut duel = Duel::new(args.ping.map(|ping| args.faults.with_ping(ping)), args.count);
    (duel.head_start, duel.seed, duel.control) = (args.head_start, args.seed, args.control);

    // Drawn on standard error, and only if that is a terminal.
    let bar = indicatif::ProgressBar::new(duel.rounds().into());
    let rounds = (0..duel.rounds()).into_par_iter().map(|round| duel.play(&playbook, round));
    let rounds: Result<Vec<_>, DuelError> = rounds.inspect(|_| bar.inc(1)).collect();
    bar.finish_and_clear();
    let mut total = DuelResults::default();
    rounds?.into_iter().for_each(|round| total += round);

    output::stdout(&match args.json {
        true => duel::json(name, &total),
        false => duel::text(&duel, name, &total),
    })
}
