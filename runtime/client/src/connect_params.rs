//! The address, key and expected certificate of a connection, which a client keeps so that it can
//! connect again.

use setpiece_protocol::{ChannelBinding, Introduction, Invite, PlayerSecret};

use crate::home::{StoredPin, random_seed};
use crate::pin::ExpectedCertificate;
use crate::{Error, Home, Options};

#[derive(Clone, Debug)]
pub(crate) struct ConnectParams {
    pub invite: Invite,
    pub options: Options,
    /// The options' key, or the one that was made for a guest.
    pub secret: PlayerSecret,
    pub expect: ExpectedCertificate,
    stored: Option<StoredPin>,
}

impl ConnectParams {
    pub async fn new(invite: &Invite, options: Options) -> Result<Self, Error> {
        let server = invite.clone();
        let stored = on_disk(&options, move |home| home.known(&server)).await?;
        let expect = match (invite.fingerprint, stored) {
            (Some(fingerprint), _) => ExpectedCertificate::Exactly(fingerprint),
            _ if options.require_authority => ExpectedCertificate::Authority,
            (None, Some(StoredPin::Authority)) => ExpectedCertificate::Authority,
            (None, Some(StoredPin::Certificate(fingerprint))) => {
                ExpectedCertificate::SameOrSigned(fingerprint)
            }
            (None, None) => ExpectedCertificate::Anything,
        };
        let secret = match &options.key {
            Some(secret) => secret.clone(),
            None => PlayerSecret::from_seed(random_seed()?),
        };
        Ok(Self { invite: invite.clone(), options, secret, expect, stored })
    }

    /// Pins what the server has proved that it holds, for reconnecting and for later runs.
    pub async fn remember(&mut self, shown: StoredPin) -> Result<(), Error> {
        self.expect = match (self.expect, shown) {
            (ExpectedCertificate::Exactly(pin), _) | (_, StoredPin::Certificate(pin)) => {
                ExpectedCertificate::Exactly(pin)
            }
            (_, StoredPin::Authority) => ExpectedCertificate::Authority,
        };
        if self.stored.replace(shown) != Some(shown) {
            let server = self.invite.clone();
            on_disk(&self.options, move |home| home.rewrite(&server, Some(shown))).await?;
        }
        Ok(())
    }

    pub fn introduction(&self, binding: ChannelBinding) -> Introduction {
        let sign = if self.options.key.is_some() { Introduction::new } else { Introduction::guest };
        sign(self.options.name.clone(), &self.secret, binding)
    }
}

/// Runs `work` on a blocking thread, since the runtime's own threads may be ticking a hosted game.
async fn on_disk<T: Default + Send + 'static>(
    options: &Options,
    work: impl FnOnce(&Home) -> Result<T, Error> + Send + 'static,
) -> Result<T, Error> {
    let Some(home) = options.home.clone() else { return Ok(T::default()) };
    let path = home.folder().to_owned();
    let done = tokio::task::spawn_blocking(move || work(&home)).await;
    done.map_err(|error| Error::File { path, problem: error.into() })?
}
