//! Setpiece's server: the protocol's hub, joined to a QUIC endpoint and a 60 Hz timer.
//!
//! This crate is internal, and its API may change in any release. Run a server with
//! `setpiece serve`.
//!
//! One task owns the hub and every connection. On each tick it takes what has arrived, steps the
//! rooms, and hands over what each connection will accept, without ever waiting on one of them.
//! Recordings are written by another thread, so it never waits on the disk either.
#![cfg_attr(not(test), warn(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

mod archive;
mod driver;
mod endpoint;
mod identity;
mod link;

use std::hash::{BuildHasher, RandomState};
use std::net::SocketAddr;
use std::sync::Arc;

use setpiece_net::Hub;
pub use setpiece_net::{DEFAULT_PORT, Fingerprint, HubConfig, Invite, limits};
use setpiece_playbook::Playbook;
use tokio::sync::watch;
use tokio::task::JoinHandle;

pub use self::archive::{Archive, ArchiveError};
use self::driver::{Driver, Orders};
pub use self::endpoint::{Listen, ListenError};
pub use self::identity::{Identity, IdentityError};

/// The default settings with a fresh seed, so that no two runs play the same matches.
pub fn config() -> HubConfig {
    let mut config = HubConfig::default();
    config.seed = RandomState::new().hash_one(());
    config
}

/// A running server. Dropping it stops the server, but only [`stop`](Self::stop) waits for that.
#[derive(Debug)]
pub struct Server {
    address: SocketAddr,
    fingerprint: Fingerprint,
    orders: watch::Sender<Orders>,
    task: JoinHandle<()>,
}

/// The server's task ended by itself, which only a bug can cause.
#[derive(Debug, thiserror::Error)]
#[error("the server stopped unexpectedly")]
pub struct Crashed(#[source] Option<tokio::task::JoinError>);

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
        let (endpoint, address) = endpoint::bind(listen, identity)?;
        let hub = Hub::new(Arc::clone(&playbook), &config, std::time::Duration::ZERO);
        let (orders, inbox) = watch::channel(Orders { playbook, stop: None });
        let task = tokio::spawn(Driver::new(endpoint, hub, archive).run(inbox));
        Ok(Self { address, fingerprint: identity.fingerprint(), orders, task })
    }

    /// The address that is bound, with the port that the system chose if it was 0.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// An invite that pins this server. On all interfaces, its host is only right on this machine.
    pub fn invite(&self) -> Invite {
        let mut invite = Invite::new(self.address, Some(self.fingerprint));
        if self.address.ip().is_unspecified() {
            "localhost".clone_into(&mut invite.host);
        }
        invite
    }

    /// Makes this the playbook of every new match, and of the running ones in tuning rooms.
    pub fn set_playbook(&self, playbook: Arc<Playbook>) {
        self.orders.send_modify(|orders| orders.playbook = playbook);
    }

    /// Waits for as long as the server is working.
    pub async fn crashed(&self) -> Crashed {
        self.orders.closed().await;
        Crashed(None)
    }

    /// Closes every connection with `reason`, and gives the clients a moment to hear it.
    ///
    /// Running matches are abandoned, and their recordings are ended.
    pub async fn stop(self, reason: &str) -> Result<(), Crashed> {
        self.orders.send_modify(|orders| orders.stop = Some(reason.to_owned()));
        self.task.await.map_err(|error| Crashed(Some(error)))
    }
}
