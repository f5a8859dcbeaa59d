//! `setpiece simulate`: many matches between bots, with no network, and what happened in them.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use serde_json::json;
use setpiece_lab::{Batch, TeamTotals, Totals};
use setpiece_playbook::{Named, Playbook, Printable};
use setpiece_replay::{Header, MatchRecorder};
use setpiece_sim::Setup;

use crate::matches::{PlayFlags, Progress};
use crate::table::table;
use crate::{output, source};

#[derive(clap::Args)]
pub struct Args {
    /// A playbook folder, a .pbk file, GITREV:DIR or `builtin`
    #[arg(default_value = ".")]
    source: PathBuf,
    /// How many matches to play
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..))]
    matches: u32,
    #[command(flatten)]
    play: PlayFlags,
    /// Also write the first match to this replay file
    #[arg(long, value_name = "FILE", value_parser = super::output_file())]
    record: Option<PathBuf>,
    /// Print the totals as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    output::keep_apart([&args.source], &args.record)?;
    let (size, length) = args.play.size_and_length(&Default::default());
    let mut setup = Setup::even(size);
    (setup.seed, setup.length) = (args.play.seed, length);
    let batch =
        Batch { playbook: source::load(&args.source)?.into(), setup, matches: args.matches };
    if let Some(path) = &args.record {
        let game = batch.game(0)?;
        let mut recorder = MatchRecorder::new(&Header::new(&game));
        setpiece_lab::play(&game, |state, events| recorder.record(&game, state, events));
        output::write_file(path, &recorder.finish())?;
    }

    let (progress, started) = (Progress::new(args.matches.into()), Instant::now());
    let totals = batch.run(args.play.threads(), || progress.advance())?;
    drop(progress);
    if args.json {
        return output::stdout(&format!("{:#}\n", json(&batch.playbook, &totals)));
    }
    let minutes = length.seconds() / 60.0;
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
