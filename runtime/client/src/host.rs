//! Hosting: a server and its first player in one process.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;

use setpiece_net::{Invite, PlayerSecret};
use setpiece_playbook::Playbook;
use setpiece_server::{Identity, Listen, Server};

use crate::home::random_seed;
use crate::{Client, Error, Options};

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
/// It keeps no profiles or recordings, and remembers levels, mutes and bans only while it runs.
#[derive(Debug)]
pub struct Host(Server);

impl Host {
    /// What to show beside the [`invite`](Self::invite).
    pub const ADVICE: &str = "Players on your network can join with this machine's address. Over \
        the internet, forward this UDP port on your router, or use a dedicated server.";

    /// Starts a server on the current Tokio runtime, and connects to it as peer 1 and its owner.
    ///
    /// With a [`home`](Options::home), the server keeps its certificate there, so that those who
    /// pinned it can come back. When the client leaves, everyone is told so and the game is over.
    pub async fn start(
        reach: Reach,
        playbook: Arc<Playbook>,
        mut options: Options,
    ) -> Result<(Self, Client), Error> {
        let identity = match options.home.take() {
            Some(home) => Identity::load_or_create(home.folder()),
            None => Identity::generate(),
        };
        let secret = match options.key.take() {
            Some(secret) => secret,
            None => PlayerSecret::from_seed(random_seed()?),
        };
        let mut config = setpiece_server::config();
        config.host = Some(secret.key());
        let listen = match reach {
            Reach::ThisMachine => Listen::LOOPBACK,
            Reach::Port(port) => Listen::Everywhere(port),
        };
        let server =
            Server::start(listen, &identity.map_err(failed)?, Arc::clone(&playbook), &config)
                .map_err(failed)?;

        let address = SocketAddr::new(Ipv4Addr::LOCALHOST.into(), server.address().port());
        let invite = Invite::new(address, server.invite().fingerprint);
        (options.key, options.playbook) = (Some(secret), Some(playbook));
        options.require_authority = false;
        Ok((Self(server), Client::connect(&invite, options).await?))
    }

    /// What other players need. For another machine, set its `host` to this one's address.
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
