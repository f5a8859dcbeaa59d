//! Connects again after a connection is lost.

use std::time::Duration;

use setpiece_protocol::limits::PLACE_HELD_FOR;
use tokio::time::{Instant, sleep};

use crate::{Client, Error};

/// The pause between attempts to reconnect.
const RETRY_PAUSE: Duration = Duration::from_secs(1);

impl Client {
    /// Connects again as the same player, to the same certificate, trying for up to a minute.
    ///
    /// A player who was in a match gets their body back from the bot that stood in: see
    /// [`resumed`](Self::resumed). The future does not borrow this client, so a window can spawn it
    /// and go on drawing. Use it after an error that [may pass](Error::may_pass).
    pub fn reconnect(&self) -> impl Future<Output = Result<Self, Error>> + Send + use<> {
        let mut params = self.params.clone();
        params.options.playbook = self.playbook().cloned().or(params.options.playbook);
        async move {
            let deadline = Instant::now() + PLACE_HELD_FOR;
            loop {
                match Self::connect_with(params.clone()).await {
                    Err(error) if error.may_pass() && Instant::now() < deadline => {}
                    ended => return ended,
                }
                sleep(RETRY_PAUSE).await;
            }
        }
    }
}
