//! `setpiece serve`: the dedicated server, from its start to its end.

pub mod environment;
mod log;
mod settings;
mod signals;
pub mod startup;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use setpiece_ops::data_folder::{ADDRESS_FILE, RECORDINGS_FOLDER, TOKEN_FILE, known_database};
use setpiece_ops::{Agones, HttpApi, StorageConfig, StorageService};
use setpiece_playbook::{Playbook, Printable};
use setpiece_reports::pages;
use setpiece_server::{Archive, HubConfig, Server, TickThread};
use tracing::{info, warn};

pub use self::settings::{GivenSettings as Args, ServerSettings};
use self::signals::{Signals, StopMode};
use self::startup::ServerResources;
use crate::output::{self, counted};
use crate::reload::Reloads;
use crate::source;

pub fn run(args: &Args) -> Result<()> {
    let settings = args.settings()?;
    let _log = log::start(settings.log_format());
    let playbook = Arc::new(match &settings.playbook {
        Some(path) => source::load(path)?,
        None => {
            info!("no --playbook was given, so the shipped one is used");
            source::builtin()?
        }
    });
    // Storage and HTTP run on this thread, so that they cannot hold a tick up.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let outcome = runtime.block_on(serve(&settings, playbook));
    // A call to a disk or a sidecar that has hung must not keep the process alive.
    runtime.shutdown_timeout(Duration::from_secs(1));
    outcome
}

async fn serve(settings: &ServerSettings, playbook: Arc<Playbook>) -> Result<()> {
    let sidecar = std::env::var("AGONES_SDK_HTTP_PORT").ok().map(|port| port.trim().parse());
    let sidecar = sidecar.transpose().context("AGONES_SDK_HTTP_PORT is not a port")?;
    let resources = ServerResources::open(settings).await?;
    // Signals are caught before the banner is printed, since a script may signal as soon as it has
    // read that.
    let mut signals = Signals::listen().context("cannot listen for signals")?;
    let reloads = Reloads::start(settings.playbook.as_deref(), playbook.hash())
        .context("cannot follow the playbook")?;

    let ticks = TickThread::start()?;
    let mut server = start(settings, &resources, Arc::clone(&playbook), &ticks)?;
    let listener = startup::bind_http(settings).await?;
    let http = startup::reachable(listener.local_addr()?);
    let name = resources.begin(settings).await?;
    let storage = StorageService::open(
        storage_config(settings, name, &resources),
        resources.store.clone(),
        server.handle(),
    );
    let storage = storage.await?;
    let mut storage_task =
        tokio::spawn(storage.clone().run(server.events().context("the hub has no events")?));
    let api = HttpApi {
        storage: storage.clone(),
        admin_token: resources.admin_token.clone(),
        receipt_token: resources.receipt_token.clone(),
        reloads: reloads.requests(),
        page: pages::moderation::PAGE,
    };
    tokio::spawn(api.serve(listener));
    let address_file = resources.data.path().join(ADDRESS_FILE);
    output::write_file(&address_file, format!("{http}\n").as_bytes())?;
    output::stdout(&banner(settings, &resources, &server, &playbook, http))?;
    let agones = sidecar.map(|port| Agones::start(port, server.handle()));

    tokio::select! {
        () = until_stopped(settings, &storage, &mut signals) => info!("stopping"),
        never = reloads.serve(&server) => match never {},
        never = known_database::follow(&resources.data, storage.revisions()) => match never {},
        _ = server.crashed() => {}
        // Storage ends early only by a bug, and without it nobody could be admitted.
        ended = &mut storage_task => bail!("the server stopped unexpectedly: {ended:?}"),
    }
    // Storage gets time for its last writes, even after the hub has crashed.
    let stopped = server.stop("its operator stopped it").await;
    let saved = storage_task.await;
    if let Ok(Err(unsaved)) = &saved {
        // Straight to standard error, since the log drops lines when it is given too many.
        unsaved.records.iter().for_each(|record| output::stderr(&format!("{record}\n")));
    }
    if matches!(saved, Ok(Ok(_))) {
        resources.end().await;
    }
    if let Some(agones) = agones {
        agones.shut_down().await;
    }
    let _ = std::fs::remove_file(address_file);
    stopped?;
    Ok(saved??)
}

fn start(
    settings: &ServerSettings,
    resources: &ServerResources,
    playbook: Arc<Playbook>,
    ticks: &TickThread,
) -> Result<Server> {
    let mut config: HubConfig = setpiece_server::seeded_config();
    (config.storage, config.members_only) = (true, settings.members_only());
    config.min_players = settings.min_players().0;
    config.max_peers = settings.max_connections().0;
    config.max_per_address = settings.max_per_address().0;
    let limit = settings.record_limit().0 << 20;
    let open = || Archive::open(&resources.data.path().join(RECORDINGS_FOLDER), limit);
    let archive = (!settings.no_record()).then(open).transpose()?;
    let _on_tick_thread = ticks.runtime().enter();
    Ok(Server::start_recording(settings.listen(), &resources.identity, playbook, &config, archive)?)
}

fn storage_config(
    settings: &ServerSettings,
    name: String,
    resources: &ServerResources,
) -> StorageConfig {
    let mut config = StorageConfig::new(name, resources.data.path());
    config.members_only = settings.members_only();
    config.lease_ttl = Duration::from_secs(settings.lease_seconds().0);
    config
}

/// Returns when it is time to close the connections.
async fn until_stopped(settings: &ServerSettings, storage: &StorageService, signals: &mut Signals) {
    let mode = tokio::select! {
        mode = signals.next() => mode,
        () = storage.drain_wanted() => StopMode::AfterMatches,
    };
    if mode == StopMode::Now {
        return;
    }
    let seconds = settings.drain_seconds().0;
    info!(seconds, "draining: running matches may finish, and Ctrl-C abandons them");
    let drained = tokio::time::timeout(Duration::from_secs(seconds), storage.drain());
    tokio::select! {
        drained = drained => if drained.is_err() {
            warn!("time is up, so the matches that are left are abandoned");
        },
        // Not a second SIGTERM, which a supervisor may send to a server that is draining already.
        () = async { while signals.next().await != StopMode::Now {} } => {}
    }
}

fn banner(
    settings: &ServerSettings,
    resources: &ServerResources,
    server: &Server,
    playbook: &Playbook,
    http: SocketAddr,
) -> String {
    let (address, mut invite) = (server.address(), server.invite());
    let listening = match address.ip().is_unspecified() {
        true => format!("UDP port {} on all interfaces", address.port()),
        false => format!("UDP {address}"),
    };
    if let Some(public) = &settings.advertise {
        invite.host.clone_from(&public.host);
        invite.port = public.port.unwrap_or(invite.port);
    } else if address.ip().is_unspecified() {
        info!("the invite is for this network; for players elsewhere, set --advertise");
    }
    let token = match settings.admin_token {
        Some(_) => "as set by --admin-token".to_owned(),
        None => resources.data.path().join(TOKEN_FILE).display().to_string(),
    };
    let open_to = if settings.members_only() { "members only" } else { "anyone who is not banned" };
    let moves = counted(playbook.entries().len(), "move");
    let lines = [
        ("Listening", listening),
        ("Playbook", format!("{moves}, hash {}", playbook.hash())),
        ("Fingerprint", resources.identity.fingerprint().to_string()),
        ("Invite", invite.to_string()),
        ("Data folder", resources.data.path().display().to_string()),
        ("Database", resources.location.to_string()),
        ("Open to", open_to.to_owned()),
        ("Moderation", format!("http://{http}")),
        ("Admin token", token),
    ];
    lines.map(|(label, value)| format!("{label:13}{}\n", Printable(&value))).concat()
}
