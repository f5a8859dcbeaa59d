//! `setpiece demo`: the whole path in one process, from TOML to a match over QUIC.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde_json::json;
use setpiece_playbook::{Named, Playbook, Printable, Ticks};
use setpiece_server::{Identity, Listen, Server};
use unicode_width::UnicodeWidthStr;

use crate::output::{self, counted};
use crate::source;
use crate::squad::{self, Fixture, Report, Results};

/// Bots need no time to look at the roster.
const COUNTDOWN: Ticks = Ticks(6);

#[derive(clap::Args)]
pub struct Args {
    /// A playbook folder, a .pbk file, GITREV:DIR or `builtin` [default: this folder if it is a
    /// playbook, or else the shipped one]
    source: Option<PathBuf>,
    #[command(flatten)]
    fixture: Fixture,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let playbook = through_a_file(&source::load_or_builtin(args.source.as_deref())?)?;
    output::stderr(&format!(
        "Loaded {} from a binary playbook of {} bytes, hash {:.12}\n",
        counted(playbook.moves().len(), "move"),
        playbook.as_bytes().len(),
        playbook.hash(),
    ));
    let results = tokio::runtime::Runtime::new()?.block_on(play(playbook, args.fixture))?;

    let report = results.reports.first().context("no bot played")?;
    let agrees = |other: &Report| other.outcome == report.outcome && other.tally == report.tally;
    ensure!(results.reports.iter().all(agrees), "the clients disagree on what happened");
    output::stdout(&if args.json { json(&results, report) } else { summary(&results, report) })
}

/// The server gets nothing from the compiler but a file, as a real one would.
fn through_a_file(playbook: &Playbook) -> Result<Playbook> {
    let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
    let path = folder.path().join("playbook.pbk");
    output::write_file(&path, playbook.as_bytes())?;
    source::load(&path)
}

async fn play(playbook: Playbook, fixture: Fixture) -> Result<Results> {
    let mut config = setpiece_server::config();
    config.countdown = COUNTDOWN;
    let server =
        Server::start(Listen::LOOPBACK, &Identity::generate()?, Arc::new(playbook), &config)?;
    let Fixture { team_size, seconds } = fixture;
    output::stderr(&format!(
        "Playing {team_size} v {team_size} for {seconds} s: {} bots over QUIC to {}\n",
        fixture.players(),
        server.address(),
    ));

    let invite = server.invite();
    let scout = squad::scout(&invite).await?;
    let mut results = squad::play(scout, &invite, fixture.players(), fixture).await;
    server.stop("the demo is over").await?;
    results.check().map(|()| results)
}

fn json(results: &Results, Report { playbook, tally, outcome, .. }: &Report) -> String {
    let moves = playbook.iter().map(|(id, each)| {
        let did = tally[id];
        (
            each.name.clone(),
            json!({ "uses": did.uses, "contacts": did.contacts, "goals": did.goals }),
        )
    });
    let document = json!({
        "playbook_hash": playbook.hash().to_string(),
        "clients": results.reports.len(),
        "ticks": outcome.ticks.0,
        "touches": tally.touches(),
        "score": outcome.score,
        "moves": moves.collect::<serde_json::Map<_, _>>(),
    });
    format!("{document:#}\n")
}

fn summary(results: &Results, Report { playbook, tally, outcome, .. }: &Report) -> String {
    let mut used: Vec<_> = playbook.iter().filter(|&(id, _)| tally[id].uses > 0).collect();
    used.sort_by_key(|&(id, _)| std::cmp::Reverse((tally[id].uses, tally[id].contacts)));
    let mut rows = vec![
        ["Move", "Kind", "Category", "Cooldown", "Uses", "Touches", "Goals"].map(str::to_owned),
    ];
    rows.extend(used.iter().map(|&(id, each)| {
        [
            Printable(&each.name).to_string(),
            each.kind().name().to_owned(),
            each.category.name().to_owned(),
            format!("{:.2} s", each.timing.cooldown.seconds()),
            tally[id].uses.to_string(),
            tally[id].contacts.to_string(),
            tally[id].goals.to_string(),
        ]
    }));

    let [home, away] = outcome.score;
    let table = if used.is_empty() { String::new() } else { table(&rows, 3) + "\n" };
    format!(
        "\nFull time: Home {home} - {away} Away\n\n{table}\
         Moves used: {} of {}. Touches: {}. Ticks: {}.\nEach client: {}.\n",
        used.len(),
        playbook.moves().len(),
        tally.touches(),
        outcome.ticks.0,
        results.traffic(),
    )
}

/// Lines up rows, with the first `text_columns` to the left and the numbers to the right.
fn table<const N: usize>(rows: &[[String; N]], text_columns: usize) -> String {
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0));
    let cell = |(column, text): (usize, &String)| {
        let padding = " ".repeat(widths[column] - text.width());
        if column < text_columns { format!("{text}{padding}") } else { format!("{padding}{text}") }
    };
    let line = |row: &[String; N]| row.iter().enumerate().map(cell).collect::<Vec<_>>().join("  ");
    rows.iter().map(|row| line(row) + "\n").collect()
}
