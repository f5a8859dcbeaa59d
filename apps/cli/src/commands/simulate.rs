//! `setpiece simulate`: many matches between bots, with no network, and what happened in them.

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;
use setpiece_lab::{Batch, TeamTotals, Totals};
use setpiece_playbook::{Named, Playbook, Printable, TICK_RATE, Ticks};
use setpiece_replay::{Header, Recorder};
use setpiece_sim::{MAX_TEAM_SIZE, Setup};

use crate::table::table;
use crate::{output, source};

/// As long as a room's match can be.
const MAX_MINUTES: f64 = 180.0;
const MAX_THREADS: u64 = 1024;

#[derive(clap::Args)]
pub struct Args {
    /// A playbook folder, a .pbk file, GITREV:DIR or `builtin`
    #[arg(default_value = ".")]
    source: PathBuf,
    /// How many matches to play
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..))]
    matches: u32,
    /// Players in each team
    #[arg(long, value_name = "N", default_value_t = 5)]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=MAX_TEAM_SIZE as i64))]
    team_size: u8,
    /// How long each match lasts
    #[arg(long, value_name = "N", default_value = "3", value_parser = length)]
    minutes: Ticks,
    /// The same seed plays the same matches
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How many matches to play at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_THREADS))]
    threads: Option<u64>,
    /// Also write the first match to this replay file
    #[arg(long, value_name = "FILE", value_parser = super::output_file())]
    record: Option<PathBuf>,
    /// Print the totals as JSON
    #[arg(long)]
    json: bool,
}

fn length(minutes: &str) -> Result<Ticks, String> {
    let ticks = minutes
        .parse::<f64>()
        .ok()
        .filter(|&minutes| minutes <= MAX_MINUTES)
        .map(|minutes| (minutes * 60.0 * f64::from(TICK_RATE)).round() as u32);
    ticks
        .filter(|&ticks| ticks > 0)
        .map(Ticks)
        .ok_or(format!("give a number above 0, up to {MAX_MINUTES}"))
}

pub fn run(args: &Args) -> Result<()> {
    let mut setup = Setup::even(args.team_size);
    (setup.seed, setup.length) = (args.seed, args.minutes);
    let batch =
        Batch { playbook: source::load(&args.source)?.into(), setup, matches: args.matches };
    if let Some(path) = &args.record {
        let game = batch.game(0)?;
        let mut recorder = Recorder::new(&Header::new(&game));
        setpiece_lab::play(&game, |state, events| recorder.record(&game, state, events));
        output::write_file(path, &recorder.finish())?;
    }

    let cores = || std::thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN);
    let threads =
        args.threads.and_then(|threads| NonZero::new(threads as usize)).unwrap_or_else(cores);
    let style = ProgressStyle::with_template("{bar:40.green/dim} {pos}/{len} matches, {eta} left")?;
    let (bar, started) = (ProgressBar::new(args.matches.into()).with_style(style), Instant::now());
    let totals = batch.run(threads, || bar.inc(1))?;
    bar.finish_and_clear();
    if args.json {
        return output::stdout(&format!("{:#}\n", json(&batch.playbook, &totals)));
    }
    let (size, minutes) = (args.team_size, args.minutes.seconds() / 60.0);
    let matches = if args.matches == 1 { "match" } else { "matches" };
    output::stderr(&format!(
        "Played {} {matches} of {size} v {size}, {minutes} min each, in {:.1?}\n\n",
        args.matches,
        started.elapsed()
    ));
    output::stdout(&format!("{}\n{}", team_table(&totals), move_table(&batch.playbook, &totals)))
}

fn json(playbook: &Playbook, totals: &Totals) -> serde_json::Value {
    let moves = playbook.moves().iter().zip(&totals.moves).map(|(each, did)| {
        let counts = json!({
            "uses": did.uses, "contacts": did.contacts, "goals": did.goals, "shielded": did.shielded, "fouls": did.fouls,
        });
        (each.name.clone(), counts)
    });
    let both = totals.both();
    json!({
        "playbook_hash": playbook.hash().to_string(),
        "matches": totals.matches,
        "ticks": totals.ticks,
        "state_hash": format!("{:016x}", totals.state_hash),
        "goals": totals.teams.map(|team| team.goals),
        "wins": totals.teams.map(|team| team.wins),
        "shots": both.shots,
        "shots_on_target": both.shots_on_target,
        "saves": both.saves,
        "passes": both.passes,
        "passes_completed": both.passes_completed,
        "corners": both.corners,
        "offsides": both.offsides,
        "fouls": both.fouls,
        "penalties": both.penalties,
        "yellow_cards": both.yellow_cards,
        "red_cards": both.red_cards,
        "longest_lull_ticks": totals.longest_lull.0,
        "moves": moves.collect::<serde_json::Map<_, _>>(),
    })
}

fn percent(part: u64, whole: u64) -> String {
    if whole == 0 { "-".to_owned() } else { format!("{:.0}%", 100.0 * part as f64 / whole as f64) }
}

fn mean(count: u64, totals: &Totals) -> String {
    format!("{:.2}", count as f64 / totals.matches as f64)
}

fn team_table(totals: &Totals) -> String {
    let row = |name: &str, cell: &dyn Fn(TeamTotals) -> String| {
        [name.to_owned(), cell(totals.teams[0]), cell(totals.teams[1]), cell(totals.both())]
    };
    let each = |name, count: fn(TeamTotals) -> u64| row(name, &|team| mean(count(team), totals));
    let rows = [
        ["Per match", "Home", "Away", "Both"].map(str::to_owned),
        row("Won", &|team| percent(team.wins, totals.matches)),
        each("Goals", |team| team.goals),
        each("Shots", |team| team.shots),
        row("  on target", &|team| percent(team.shots_on_target, team.shots)),
        each("Saves", |team| team.saves),
        each("Passes", |team| team.passes),
        row("  completed", &|team| percent(team.passes_completed, team.passes)),
        each("Corners", |team| team.corners),
        each("Offsides", |team| team.offsides),
        each("Fouls", |team| team.fouls),
        each("Penalties", |team| team.penalties),
        each("Yellow cards", |team| team.yellow_cards),
        each("Red cards", |team| team.red_cards),
    ];
    table(&rows, 1)
}

fn move_table(playbook: &Playbook, totals: &Totals) -> String {
    let (mut used, unused): (Vec<_>, Vec<_>) =
        playbook.moves().iter().zip(&totals.moves).partition(|each| each.1.uses > 0);
    used.sort_by_key(|each| std::cmp::Reverse(each.1.uses));
    let mut rows =
        vec![["Per match", "Kind", "Category", "Uses", "Touches", "Goals"].map(str::to_owned)];
    rows.extend(used.into_iter().map(|(each, did)| {
        let [uses, touches, goals] = [did.uses, did.contacts, did.goals]
            .map(|count| if count == 0 { "-".to_owned() } else { mean(count, totals) });
        [
            Printable(&each.name).to_string(),
            each.kind().name().to_owned(),
            each.category.name().to_owned(),
            uses,
            touches,
            goals,
        ]
    }));
    let unused: Vec<_> = unused.iter().map(|each| Printable(&each.0.name).to_string()).collect();
    let unused = if unused.is_empty() {
        String::new()
    } else {
        format!("Never used: {}.\n", unused.join(", "))
    };
    format!("{}\n{unused}These are bots' matches. People will play differently.\n", table(&rows, 3))
}
