//! Setpiece's server: the protocol's hub, joined to a QUIC endpoint and a 60 Hz timer.
//!
//! This crate is internal, and its API may change in any release. Run a server with
//! `setpiece serve`.
//!
//! One task owns the hub and every connection. On each tick it takes what has arrived, steps the
//! rooms, and hands over what each connection will accept, without ever waiting on one of them.
//! Recordings are written by another thread, so it never waits on the disk either. Storage is done
//! by `setpiece-ops`, through [`Server::events`] and a [`HubHandle`].
#![cfg_attr(not(test), warn(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

mod archive;
mod endpoint;
mod handle;
mod identity;
mod local_address;
mod log;
mod results_file;
mod stats;
mod tick_loop;
mod tick_thread;
mod transport;

use std::hash::{BuildHasher, RandomState};
use std::net::SocketAddr;
use std::sync::Arc;

pub use setpiece_hub::HubConfig;
use setpiece_hub::{Hub, HubEvent, MoveCatalog};
use setpiece_playbook::Playbook;
pub use setpiece_protocol::{DEFAULT_PORT, Fingerprint, Invite, limits};
use tokio::sync::{mpsc, watch};
use tokio::task::JoinHandle;

pub use self::archive::{Archive, ArchiveError};
pub use self::endpoint::{Listen, ListenError};
pub use self::handle::{HubHandle, HubJob, HubJobInbox};
pub use self::identity::{Identity, IdentityError};
pub use self::log::log_order;
pub use self::stats::{DELAY_BOUNDS, DatagramCounts, ServerStats};
use self::tick_loop::{HubChannels, ServerControl, TickLoop};
pub use self::tick_thread::TickThread;

/// Jobs that wait for the hub. Whoever has another waits for a place.
const JOBS_IN_TRANSIT: usize = 256;

/// The default settings with a fresh seed, so that no two runs play the same matches.
pub fn seeded_config() -> HubConfig {
    HubConfig { seed: RandomState::new().hash_one(()), ..HubConfig::default() }
}

/// A running server. Dropping it stops the server, but only [`stop`](Self::stop) waits for that.
#[derive(Debug)]
pub struct Server {
    address: SocketAddr,
    invite: Invite,
    control: watch::Sender<ServerControl>,
    handle: HubHandle,
    events: Option<mpsc::Receiver<HubEvent>>,
    task: JoinHandle<()>,
}

/// The server's task ended by itself, which only a bug can cause.
#[derive(Debug, thiserror::Error)]
#[error("the server stopped unexpectedly")]
pub struct ServerCrashed(#[source] Option<tokio::task::JoinError>);

impl Server {
    /// Binds the port and starts serving on the current Tokio runtime.
    pub fn start(
        listen: Listen,
        identity: &Identity,
        playbook: Arc<Playbook>,
        config: &HubConfig,
    ) -> Result<Self, ListenError> {
        Self::start_recording(listen, identity, playbook, config, None)
    }

    /// As [`start`](Self::start), and records every match if there is an archive.
    pub fn start_recording(
        listen: Listen,
        identity: &Identity,
        playbook: Arc<Playbook>,
        config: &HubConfig,
        archive: Option<Archive>,
    ) -> Result<Self, ListenError> {
        let mut config = config.clone();
        config.record = archive.is_some();
        let (transport, address) = endpoint::bind(listen, identity)?;
        let mut hub = Hub::new(Arc::clone(&playbook), &config, std::time::Duration::ZERO);
        let catalog = MoveCatalog::of(&playbook);
        hub.set_catalog(catalog.clone());
        let (jobs, job_inbox) = mpsc::channel(JOBS_IN_TRANSIT);
        let (stats_sender, stats) = watch::channel(ServerStats::new(hub.counts(), playbook.hash()));
        let (event_sender, events) =
            config.storage.then(|| mpsc::channel(limits::MAX_QUEUED_EVENTS)).unzip();
        let channels = HubChannels { jobs: job_inbox, stats: stats_sender, events: event_sender };
        let (control, inbox) = watch::channel(ServerControl { playbook, catalog, stop: None });
        let task = tokio::spawn(TickLoop::new(transport, hub, archive, channels).run(inbox));
        let mut invite = Invite::new(address, Some(identity.fingerprint()));
        if address.ip().is_unspecified() {
            invite.host =
                local_address::likeliest().map_or("localhost".into(), |ip| ip.to_string());
        }
        Ok(Self { address, invite, control, handle: HubHandle { jobs, stats }, events, task })
    }

    /// The address that is bound, with the port that the system chose if it was 0.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// An invite that pins this server. On all interfaces, it names the machine's address on its own
    /// network, or `localhost` if it has none.
    pub fn invite(&self) -> Invite {
        self.invite.clone()
    }

    /// Makes this the playbook of every new match, and of the running ones in tuning rooms.
    pub fn set_playbook(&self, playbook: Arc<Playbook>) {
        let catalog = MoveCatalog::of(&playbook);
        self.control.send_modify(|it| (it.playbook, it.catalog) = (playbook, catalog));
    }

    /// A handle to the hub, and to the figures of its ticks, from any thread.
    pub fn handle(&self) -> HubHandle {
        self.handle.clone()
    }

    /// With [`HubConfig::storage`], every event since the start, which can be taken once.
    pub fn events(&mut self) -> Option<mpsc::Receiver<HubEvent>> {
        self.events.take()
    }

    /// Waits for as long as the server is working.
    pub async fn crashed(&self) -> ServerCrashed {
        self.control.closed().await;
        ServerCrashed(None)
    }

    /// Closes every connection with `reason`, and gives the clients a moment to hear it.
    ///
    /// Running matches are abandoned, and their recordings are ended.
    pub async fn stop(self, reason: &str) -> Result<(), ServerCrashed> {
        self.control.send_modify(|control| control.stop = Some(reason.to_owned()));
        self.task.await.map_err(|error| ServerCrashed(Some(error)))
    }
}
