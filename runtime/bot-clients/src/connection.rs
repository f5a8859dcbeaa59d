//! Connects one bot to a server, through a faulty link if any fault was asked for.

use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, LazyLock};

use setpiece_client::internal::{Faults, FaultyLink};
use setpiece_client::{Client, Error as ClientError, Invite, Options};
use setpiece_playbook::Playbook;

use crate::error::BotError;

/// Ends each bot's name, since names are unique on a server and another process may have bots there.
static NAME_SUFFIX: LazyLock<u32> = LazyLock::new(|| RandomState::new().hash_one(()) as u32 >> 8);

pub(crate) struct BotConnection {
    pub client: Client,
    /// The link, which must outlive the client, and the faults that it gets during the match.
    pub link: Option<(FaultyLink, Faults)>,
}

impl BotConnection {
    /// Connects the bot with this number. Given the server's `playbook`, it downloads none.
    ///
    /// The link loses nothing until the match starts. Before that there are few
    /// packets, so heavy loss leaves silences that look like a server that is not there.
    pub async fn open(
        invite: &Invite,
        faults: Faults,
        number: usize,
        playbook: Option<Arc<Playbook>>,
    ) -> Result<Self, BotError> {
        let mut options = Options::new(format!("Bot {number} ({:06x})", *NAME_SUFFIX).parse()?);
        options.playbook = playbook;
        if faults == Faults::default() {
            return Ok(Self { client: Client::connect(invite, options).await?, link: None });
        }
        let mut lossless = faults;
        lossless.loss = 0.0;
        let link = FaultyLink::open(invite, lossless, number as u64).await?;
        let client = Client::connect(link.invite(), options).await.map_err(|mut error| {
            // The error must name the server, and not the link's local port.
            if let ClientError::NoAnswer { address, .. } = &mut error {
                *address = invite.address();
            }
            error
        })?;
        Ok(Self { client, link: Some((link, faults)) })
    }
}
