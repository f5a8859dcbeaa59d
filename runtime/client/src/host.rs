//! Hosting: a server and its first player in one process.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;

use setpiece_playbook::Playbook;
use setpiece_protocol::{HostedResult, Invite, PlayerSecret};
use setpiece_server::{Archive, Identity, Listen, Server};

use crate::home::random_seed;
use crate::{Client, Error, Home, Options};

/// The most that a host's recorded matches take of their disk.
const RECORDING_BYTES: u64 = 256 << 20;

/// Who can reach a hosted game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reach {
    /// Only this machine, on any free port: for playing alone. No firewall asks about it.
    ThisMachine,
    /// Anyone who can reach this UDP port, which is usually [`DEFAULT_PORT`](crate::DEFAULT_PORT).
    Port(u16),
}

/// The server of a hosted game. Dropping it ends the game for everyone.
///
/// It keeps no profiles, and remembers levels, mutes and bans only while it runs.
#[derive(Debug)]
pub struct Host(Server);

impl Host {
    /// What to show beside the [`invite`](Self::invite).
    pub const ADVICE: &str = "The invite works on your own network. Over the internet, forward this \
        UDP port on your router and put its public address in the invite, or use a dedicated server.";

    /// Starts a server on the current Tokio runtime, and connects to it as peer 1 and its owner.
    ///
    /// With a [`home`](Options::home), the server keeps its certificate there, so that those who
    /// pinned it can come back, records its latest matches in `matches`, and adds every result to
    /// `results.jsonl`. When the client leaves, everyone is told so and the game is over.
    pub async fn start(
        reach: Reach,
        playbook: Arc<Playbook>,
        mut options: Options,
    ) -> Result<(Self, Client), Error> {
        let home = options.home.take();
        let open = |home: &Home| {
            let archive = Archive::open(&home.folder().join("matches"), RECORDING_BYTES);
            archive.map(|it| it.with_results(home.folder().join(HostedResult::FILE)))
        };
        let archive = home.as_ref().map(open).transpose().map_err(failed)?;
        let identity = match home {
            Some(home) => Identity::load_or_create(home.folder()),
            None => Identity::generate(),
        };
        let secret = match options.key.take() {
            Some(secret) => secret,
            None => PlayerSecret::from_seed(random_seed()?),
        };
        let mut config = setpiece_server::seeded_config();
        config.host = Some(secret.key());
        let listen = match reach {
            Reach::ThisMachine => Listen::LOOPBACK,
            Reach::Port(port) => Listen::Everywhere(port),
        };
        let identity = identity.map_err(failed)?;
        let server =
            Server::start_recording(listen, &identity, Arc::clone(&playbook), &config, archive)
                .map_err(failed)?;

        let address = SocketAddr::new(Ipv4Addr::LOCALHOST.into(), server.address().port());
        let invite = Invite::new(address, server.invite().fingerprint);
        (options.key, options.playbook) = (Some(secret), Some(playbook));
        options.require_authority = false;
        Ok((Self(server), Client::connect(&invite, options).await?))
    }

    /// What other players need. For [`Reach::Port`], it names this machine on its own network.
    pub fn invite(&self) -> Invite {
        self.0.invite()
    }

    /// Makes this the playbook of every new match, and of the running ones in tuning rooms.
    pub fn set_playbook(&self, playbook: Arc<Playbook>) {
        self.0.set_playbook(playbook);
    }

    /// Tells everyone that the host has left, and waits a moment for them to hear it.
    pub async fn stop(self) -> Result<(), Error> {
        self.0.stop("the host left the game").await.map_err(failed)
    }
}

fn failed(error: impl std::error::Error) -> Error {
    let causes = std::iter::successors(error.source(), |cause| cause.source());
    Error::Hosting(causes.fold(error.to_string(), |text, cause| format!("{text}: {cause}")))
}
