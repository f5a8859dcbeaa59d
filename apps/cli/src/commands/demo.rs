//! `setpiece demo`: the whole path in one process, from TOML to a match over QUIC.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde_json::json;
use setpiece_playbook::{Named, Playbook, Printable, Ticks};
use setpiece_replay::{FileKind, Replay};
use setpiece_server::{Archive, Identity, Listen, Server};
use setpiece_sim::{Tally, Team, TeamTally};

use crate::output::{self, counted};
use crate::squad::{self, Connection, Fixture, Report, Results};
use crate::table::table;
use crate::{pages, source};

/// Bots need no time to look at the roster.
const COUNTDOWN: Ticks = Ticks(6);

type Count = fn(&TeamTally) -> u32;
const STATISTICS: [(&str, &str, Count); 11] = [
    ("shots", "Shots", |team| team.shots),
    ("shots_on_target", "  on target", |team| team.shots_on_target),
    ("passes", "Passes", |team| team.passes),
    ("passes_completed", "  completed", |team| team.passes_completed),
    ("saves", "Saves", |team| team.saves),
    ("corners", "Corners", |team| team.corners),
    ("penalties", "Penalties", |team| team.penalties),
    ("offsides", "Offsides", |team| team.offsides),
    ("fouls", "Fouls", |team| team.fouls),
    ("yellow_cards", "Yellow cards", |team| team.yellow_cards),
    ("red_cards", "Red cards", |team| team.red_cards),
];

#[derive(clap::Args)]
pub struct Args {
    /// A playbook folder, a .pbk file, GITREV:DIR or `builtin` [default: this folder if it is a
    /// playbook, or else the shipped one]
    source: Option<PathBuf>,
    #[command(flatten)]
    fixture: Fixture,
    /// Where to write the page that replays the match [default: setpiece/demo.html in your cache
    /// folder]
    #[arg(long, value_name = "FILE", value_parser = super::output_file())]
    html: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    connection: Connection,
}

pub fn run(args: &Args) -> Result<()> {
    output::keep_apart(&args.source, &args.html)?;
    let playbook = through_a_file(&source::load_or_builtin(args.source.as_deref())?)?;
    output::stderr(&format!(
        "Loaded {} from a binary playbook of {} bytes, hash {:.12}\n",
        counted(playbook.moves().len(), "move"),
        playbook.as_bytes().len(),
        playbook.hash(),
    ));
    let recordings = tempfile::tempdir().context("cannot make a temporary folder")?;
    let archive = Archive::open(recordings.path(), u64::MAX)?;
    let results = tokio::runtime::Runtime::new()?.block_on(play(playbook, args, archive))?;

    let report = results.reports.first().context("no bot played")?;
    let agrees = |other: &Report| other.outcome == report.outcome && other.tally == report.tally;
    ensure!(results.reports.iter().all(agrees), "the clients disagree on what happened");
    let page = write_page(&recorded(recordings.path())?, args.html.as_deref())?;
    let describe = if args.json { json } else { summary };
    output::stdout(&describe(&results, report, &page.to_string_lossy()))
}

/// The one match that the server recorded.
fn recorded(folder: &Path) -> Result<Replay> {
    let file = folder.read_dir()?.next().context("the server could not record the match")??;
    let bytes = super::replay::read(&file.path().with_extension(FileKind::Replay.extension()))?;
    Replay::from_bytes(&bytes).context("cannot play the match's recording")
}

/// Unless told where, each demo replaces the last one's page, well away from any repository.
fn write_page(replay: &Replay, chosen: Option<&Path>) -> Result<PathBuf> {
    let page = pages::replay::render(replay)?;
    let write = |path: &Path| {
        output::write_file(path, page.as_bytes())?;
        Ok(std::path::absolute(path)?)
    };
    if let Some(path) = chosen {
        return write(path);
    }
    let cached = dirs::cache_dir().and_then(|cache| write(&cache.join("setpiece/demo.html")).ok());
    cached.map_or_else(|| write(&tempfile::tempdir()?.keep().join("demo.html")), Ok)
}

/// The server gets nothing from the compiler but a file, as a real one would.
fn through_a_file(playbook: &Playbook) -> Result<Playbook> {
    let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
    let path = folder.path().join("playbook.pbk");
    output::write_file(&path, playbook.as_bytes())?;
    source::load(&path)
}

async fn play(playbook: Playbook, args: &Args, archive: Archive) -> Result<Results> {
    let Args { fixture, connection, .. } = *args;
    let mut config = setpiece_server::config();
    config.countdown = COUNTDOWN;
    let (identity, playbook) = (Identity::generate()?, Arc::new(playbook));
    let server =
        Server::start_recording(Listen::LOOPBACK, &identity, playbook, &config, Some(archive))?;
    let Fixture { team_size, seconds } = fixture;
    output::stderr(&format!(
        "Playing {team_size} v {team_size} for {seconds} s: {} bots over QUIC to {}\n",
        fixture.players(),
        server.address(),
    ));

    let invite = server.invite();
    let scout = squad::scout(&invite, connection).await?;
    let mut results = squad::play(scout, &invite, fixture.players(), fixture, connection).await;
    server.stop("the demo is over").await?;
    results.check().map(|()| results)
}

fn by_team(tally: &Tally, count: Count) -> [u32; 2] {
    Team::BOTH.map(|team| count(tally.team(team)))
}

fn json(results: &Results, Report { playbook, tally, outcome, .. }: &Report, page: &str) -> String {
    let moves = playbook.iter().map(|(id, each)| {
        let did = tally[id];
        (
            each.name.clone(),
            json!({ "uses": did.uses, "contacts": did.contacts, "goals": did.goals }),
        )
    });
    let teams = STATISTICS.map(|(key, _, count)| (key.to_owned(), json!(by_team(tally, count))));
    let [kbit_down, kbit_up] = results.kbit_per_second();
    let document = json!({
        "playbook_hash": playbook.hash().to_string(),
        "clients": results.reports.len(),
        "ticks": outcome.ticks.0,
        "touches": tally.touches(),
        "score": outcome.score,
        "replay": page,
        "snapshot_rate": results.snapshot_rate(),
        "kbit_down": kbit_down,
        "kbit_up": kbit_up,
        "teams": serde_json::Map::from_iter(teams),
        "moves": moves.collect::<serde_json::Map<_, _>>(),
    });
    format!("{document:#}\n")
}

fn summary(
    results: &Results,
    Report { playbook, tally, outcome, .. }: &Report,
    page: &str,
) -> String {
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

    let mut teams = vec![["", "Home", "Away"].map(str::to_owned)];
    teams.extend(STATISTICS.map(|(_, label, count)| {
        let [home, away] = by_team(tally, count);
        [label.to_owned(), home.to_string(), away.to_string()]
    }));

    let ([home, away], teams) = (outcome.score, table(&teams, 1));
    let table = if used.is_empty() { String::new() } else { table(&rows, 3) + "\n" };
    format!(
        "\nFull time: Home {home} - {away} Away\n\n{teams}\n{table}\
         Moves used: {} of {}. Touches: {}. Ticks: {}.\nEach client: {}.\n{}\n\n\
         Watch the match: {}\n",
        used.len(),
        playbook.moves().len(),
        tally.touches(),
        outcome.ticks.0,
        results.traffic(),
        results.prediction(),
        Printable(page),
    )
}
