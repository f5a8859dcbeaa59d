//! All that it takes to connect, which a client keeps so that it can connect again.

use std::time::Duration;

use setpiece_protocol::limits::PLACE_HELD_FOR;
use setpiece_protocol::{Binding, Introduction, Invite, PlayerSecret};
use tokio::time::{Instant, sleep};

use crate::home::{Known, random_seed};
use crate::pin::Expect;
use crate::{Client, Error, Home, Options};

/// The pause between attempts to reconnect.
const RETRY_PAUSE: Duration = Duration::from_secs(1);

#[derive(Clone, Debug)]
pub(crate) struct Ticket {
    pub invite: Invite,
    pub options: Options,
    /// The options' key, or the one that was made for a guest.
    pub secret: PlayerSecret,
    pub expect: Expect,
    stored: Option<Known>,
}

impl Ticket {
    pub async fn new(invite: &Invite, options: Options) -> Result<Self, Error> {
        let server = invite.clone();
        let stored = on_disk(&options, move |home| home.known(&server)).await?;
        let expect = match (invite.fingerprint, stored) {
            (Some(fingerprint), _) => Expect::Exactly(fingerprint),
            _ if options.require_authority => Expect::Authority,
            (None, Some(Known::Authority)) => Expect::Authority,
            (None, Some(Known::Certificate(fingerprint))) => Expect::SameOrSigned(fingerprint),
            (None, None) => Expect::Anything,
        };
        let secret = match &options.key {
            Some(secret) => secret.clone(),
            None => PlayerSecret::from_seed(random_seed()?),
        };
        Ok(Self { invite: invite.clone(), options, secret, expect, stored })
    }

    /// Pins what the server has proved that it holds, for reconnecting and for later runs.
    pub async fn remember(&mut self, shown: Known) -> Result<(), Error> {
        self.expect = match (self.expect, shown) {
            (Expect::Exactly(pin), _) | (_, Known::Certificate(pin)) => Expect::Exactly(pin),
            (_, Known::Authority) => Expect::Authority,
        };
        if self.stored.replace(shown) != Some(shown) {
            let server = self.invite.clone();
            on_disk(&self.options, move |home| home.rewrite(&server, Some(shown))).await?;
        }
        Ok(())
    }

    pub fn introduction(&self, binding: Binding) -> Introduction {
        let sign = if self.options.key.is_some() { Introduction::new } else { Introduction::guest };
        sign(self.options.name.clone(), &self.secret, binding)
    }
}

impl Client {
    /// Connects again as the same player, to the same certificate, trying for up to a minute.
    ///
    /// A player who was in a match gets their body back from the bot that stood in: see
    /// [`resumed`](Self::resumed). The future does not borrow this client, so a window can spawn it
    /// and go on drawing. Use it after an error that [may pass](Error::may_pass).
    pub fn reconnect(&self) -> impl Future<Output = Result<Self, Error>> + Send + use<> {
        let mut ticket = self.ticket.clone();
        ticket.options.playbook = self.playbook().cloned().or(ticket.options.playbook);
        async move {
            let deadline = Instant::now() + PLACE_HELD_FOR;
            loop {
                match Self::connect_with(ticket.clone()).await {
                    Err(error) if error.may_pass() && Instant::now() < deadline => {}
                    ended => return ended,
                }
                sleep(RETRY_PAUSE).await;
            }
        }
    }
}

/// Off the runtime's own threads, which may be ticking a hosted game.
async fn on_disk<T: Default + Send + 'static>(
    options: &Options,
    work: impl FnOnce(&Home) -> Result<T, Error> + Send + 'static,
) -> Result<T, Error> {
    let Some(home) = options.home.clone() else { return Ok(T::default()) };
    let path = home.folder().to_owned();
    let done = tokio::task::spawn_blocking(move || work(&home)).await;
    done.map_err(|error| Error::File { path, problem: error.into() })?
}
