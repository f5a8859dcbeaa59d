//! `setpiece serve`: the dedicated server.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use setpiece_playbook::Printable;
use setpiece_server::{Archive, Identity, Listen, Server};
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

use crate::output::{self, counted};
use crate::reload::Reloads;
use crate::source;

/// Lines of log that wait for a slow reader. More are dropped, so that a tick never waits.
const LOG_LINES: usize = 4096;

#[derive(clap::Args)]
pub struct Args {
    /// The binary playbook, from `setpiece build`. It is reloaded when it changes [default: the shipped one]
    #[arg(long, value_name = "FILE")]
    playbook: Option<PathBuf>,
    /// The UDP address: IP:PORT, an IP address or a port [default: 8910 on all interfaces]
    #[arg(long, value_name = "ADDR")]
    listen: Option<Listen>,
    /// Where the server keeps its certificate and recordings [default: setpiece/server in your data folder]
    #[arg(long, value_name = "FOLDER")]
    data: Option<PathBuf>,
    /// The most disk that recorded matches may take; the oldest are deleted to stay within it
    #[arg(long, value_name = "MIB", default_value_t = 1024)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    record_limit: u32,
    /// Record no matches
    #[arg(long, conflicts_with = "record_limit")]
    no_record: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let playbook = Arc::new(match &args.playbook {
        Some(path) => source::load(path)?,
        None => {
            output::note("no --playbook was given, so the shipped one is used");
            source::builtin()?
        }
    });
    let data = args.data.clone().or_else(|| Some(dirs::data_local_dir()?.join("setpiece/server")));
    let data = data.context("this user has no data folder; name one with --data")?;
    let identity = Identity::load_or_create(&data)?;
    let limit = u64::from(args.record_limit) << 20;
    let archive =
        (!args.no_record).then(|| Archive::open(&data.join("matches"), limit)).transpose()?;
    let _log = start_log();

    // The hub is one task, and its packets cost least on the thread that made them.
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        // Before the banner, since a script may signal as soon as it has read that.
        let stop = stop_signal().context("cannot listen for signals")?;
        let reloads = Reloads::start(args.playbook.as_deref(), playbook.hash())
            .context("cannot follow the playbook")?;
        let (listen, config) = (args.listen.unwrap_or_default(), setpiece_server::config());
        let server =
            Server::start_recording(listen, &identity, Arc::clone(&playbook), &config, archive)?;

        let (address, everywhere) = (server.address(), server.address().ip().is_unspecified());
        let listening = match everywhere {
            true => format!("UDP port {} on all interfaces", address.port()),
            false => format!("UDP {address}"),
        };
        output::stdout(&format!(
            "Listening    {listening}\nPlaybook     {}, hash {}\nFingerprint  {}\n\
             Invite       {}\nData folder  {}\n",
            counted(playbook.moves().len(), "move"),
            playbook.hash(),
            identity.fingerprint(),
            server.invite(),
            Printable(&std::path::absolute(&data)?.to_string_lossy()),
        ))?;
        if everywhere {
            output::note("for players elsewhere, put this machine's address in place of localhost");
        }

        tokio::select! {
            () = stop => tracing::info!("stopping"),
            never = reloads.serve(&server) => match never {},
            crashed = server.crashed() => return Err(crashed.into()),
        }
        Ok(server.stop("its operator stopped it").await?)
    })
}

/// Logs to standard error from a thread of its own, until the guard is dropped.
fn start_log() -> WorkerGuard {
    let (writer, guard) =
        NonBlockingBuilder::default().buffered_lines_limit(LOG_LINES).finish(io::stderr());
    let lines = tracing_subscriber::fmt::layer().with_target(false).with_writer(writer);
    let ours = Targets::new().with_target("setpiece", LevelFilter::INFO);
    tracing_subscriber::registry().with(lines).with(ours).init();
    guard
}

#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { _ = interrupt.recv().await })
}
