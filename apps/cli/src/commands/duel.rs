//! `setpiece duel`: who wins a contested ball, through the real netcode in virtual time.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;
use serde_json::json;
use setpiece_netsim::{Duel, DuelError, Duels};
use setpiece_playbook::Printable;

use crate::faults::{FaultFlags, MAX_PING};
use crate::output::{self, counted};
use crate::source;
use crate::table::table;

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
    let mut total = Duels::default();
    rounds?.into_iter().for_each(|round| total += round);

    if !args.json {
        return output::stdout(&summary(args, name, &total));
    }
    let document = json!({
        "count": total.count,
        "wins": total.wins,
        "flagged": total.flagged,
        "denied": total.denied,
        "late_presses": total.late_presses,
        "move": name,
    });
    output::stdout(&format!("{document:#}\n"))
}

fn summary(args: &Args, name: &str, total: &Duels) -> String {
    let timing = match args.head_start {
        0 => "on the same tick".to_owned(),
        ticks => format!("B {} sooner", counted(ticks.into(), "tick")),
    };
    let control = args.control.then(|| "plain netcode as a control".to_owned());
    let conditions: Vec<_> = control.into_iter().chain(args.faults.describe()).collect();
    let conditions = if conditions.is_empty() {
        String::new()
    } else {
        format!("With {}.\n", conditions.join(", "))
    };

    let mut rows = vec![["", "Ping", "Won", "Share"].map(str::to_owned)];
    let mut row = |who: &str, ping: String, wins: u32| {
        let share = 100.0 * f64::from(wins) / f64::from(total.count);
        rows.push([who.to_owned(), ping, wins.to_string(), format!("{share:.1}%")]);
    };
    for (at, who) in ["A", "B"].into_iter().enumerate() {
        row(who, format!("{} ms", args.ping[at]), total.wins[at]);
    }
    if let untouched @ 1.. = total.count - total.wins[0] - total.wins[1] {
        row("Nobody", String::new(), untouched);
    }
    format!(
        "{}: both run at the ball and press {}, {timing}.\n{conditions}\n{}\n\
         By chance alone, a level share is 50% ± {:.1}, 19 times in 20.\n\
         Late presses helped: {}. Claims denied: {}. Flagged: {}.\n",
        counted(total.count as usize, "duel"),
        Printable(name),
        table(&rows, 1),
        (98.0 / f64::from(total.count).sqrt()).min(50.0),
        total.late_presses,
        total.denied,
        total.flagged,
    )
}
