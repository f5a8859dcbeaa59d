//! `setpiece demo`: the whole path in one process, from TOML to a match over QUIC.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use setpiece_bot_clients::{BotClients, BotMatch, BotResults};
use setpiece_playbook::{Playbook, Ticks};
use setpiece_replay::{FileKind, Replay};
use setpiece_reports::{demo, pages};
use setpiece_server::{Archive, Identity, Listen, Server, TickThread};

use crate::flags::bot_match::BotMatchFlags;
use crate::flags::faults::ConnectionFlags;
use crate::output::{self, counted};
use crate::source;

/// Bots need no time to look at the roster.
const COUNTDOWN: Ticks = Ticks(6);

#[derive(clap::Args)]
#[command(mut_arg("seconds", |it| it.default_value("45")))]
pub struct Args {
    /// A playbook folder, a .pbk file, GITREV:DIR or `builtin` [default: this folder if it is a
    /// playbook, or else the shipped one]
    source: Option<PathBuf>,
    #[command(flatten)]
    bot_match: BotMatchFlags,
    /// Where to write the page that replays the match [default: setpiece/demo.html in your cache
    /// folder]
    #[arg(long, value_name = "FILE", value_parser = super::output_file())]
    html: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    connection: ConnectionFlags,
}

pub fn run(args: &Args) -> Result<()> {
    output::keep_apart(&args.source, &args.html)?;
    let playbook = through_a_file(&source::load_or_builtin(args.source.as_deref())?)?;
    output::stderr(&format!(
        "Loaded {} from a binary playbook of {} bytes, hash {:.12}\n",
        counted(playbook.entries().len(), "move"),
        playbook.as_bytes().len(),
        playbook.hash(),
    ));
    let recordings = tempfile::tempdir().context("cannot make a temporary folder")?;
    let archive = Archive::open(recordings.path(), u64::MAX)?;
    let results = tokio::runtime::Runtime::new()?.block_on(play(playbook, args, archive))?;

    let first = results.finished.first().context("no bot played")?;
    let agrees = |other: &BotMatch| other.outcome == first.outcome && other.tally == first.tally;
    ensure!(results.finished.iter().all(agrees), "the clients disagree on what happened");
    let page = write_page(&recorded(recordings.path())?, args.html.as_deref())?;
    let describe = if args.json { demo::json } else { demo::text };
    output::stdout(&describe(&results, first, &page.to_string_lossy()))
}

/// The one match that the server recorded.
fn recorded(folder: &Path) -> Result<Replay> {
    let file = folder.read_dir()?.next().context("the server could not record the match")??;
    let bytes = super::replay::read(&file.path().with_extension(FileKind::Replay.extension()))?;
    Replay::from_bytes(&bytes).context("cannot play the match's recording")
}

/// With no path `chosen`, each demo replaces the last one's page in the cache folder, so that
/// nothing is written into a repository.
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

/// Writes the binary playbook and loads it again, so that the server gets only what a real one would.
fn through_a_file(playbook: &Playbook) -> Result<Playbook> {
    let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
    let path = folder.path().join("playbook.pbk");
    output::write_file(&path, playbook.as_bytes())?;
    source::load(&path)
}

async fn play(playbook: Playbook, args: &Args, archive: Archive) -> Result<BotResults> {
    let Args { bot_match, connection, .. } = *args;
    let mut config = setpiece_server::seeded_config();
    config.countdown = COUNTDOWN;
    let (identity, playbook) = (Identity::generate()?, Arc::new(playbook));
    let ticks = TickThread::start()?;
    let server = {
        let _on_its_thread = ticks.runtime().enter();
        Server::start_recording(Listen::LOOPBACK, &identity, playbook, &config, Some(archive))?
    };
    let BotMatchFlags { team_size, seconds } = bot_match;
    output::stderr(&format!(
        "Playing {team_size} v {team_size} for {seconds} s: {} bots over QUIC to {}\n",
        bot_match.players(),
        server.address(),
    ));

    let mut clients = BotClients::connect_first(&server.invite(), connection.faults()).await?;
    clients.shoot_on_sight();
    let mut results = super::bots::connect_and_play(clients, bot_match.players(), bot_match).await;
    server.stop("the demo is over").await?;
    results.check()?;
    Ok(results)
}
