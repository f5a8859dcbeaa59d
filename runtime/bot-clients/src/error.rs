//! Why a bot did not play its match to the end.

use std::sync::Arc;

use setpiece_client::{Error as ClientError, NameError, Refusal};
use setpiece_protocol::limits::IDLE_TIMEOUT_MS;

/// Why one bot did not play its match to the end.
#[derive(Debug, thiserror::Error)]
pub enum BotError {
    /// Its connection failed.
    #[error(transparent)]
    Client(#[from] ClientError),
    /// Its name is not allowed.
    #[error(transparent)]
    Name(#[from] NameError),
    /// The task that was connecting it panicked.
    #[error(transparent)]
    Task(#[from] tokio::task::JoinError),
    /// The bot with this number was not connected, because an earlier one had failed.
    #[error("bot {0} did not try to connect")]
    NotTried(usize),
    /// The bot that was to create its room failed.
    #[error(transparent)]
    NoRoom(Arc<BotError>),
    /// The server refused a request in the lobby.
    #[error("the server refused a bot: {0}")]
    Refused(Refusal),
    /// Its room did not lock within this many seconds.
    #[error("the room did not lock within {0} s")]
    LobbyTimeout(u64),
    /// The match ended before a snapshot of it arrived.
    #[error("no snapshot of the match ever arrived")]
    NoSnapshot,
    /// It timed out while this percentage of its packets was being dropped on purpose.
    #[error(
        "a bot heard nothing for {seconds} s while --loss was dropping {0}% of its packets each \
         way; if the server is still running, try less loss",
        seconds = IDLE_TIMEOUT_MS / 1000
    )]
    TimedOutUnderLoss(f64),
}

impl BotError {
    /// Makes a timeout's message name the `loss` that was asked for, if any was.
    pub(crate) fn blaming_loss(self, loss: f64) -> Self {
        let timed_out = matches!(self, Self::Client(ClientError::TimedOut));
        if timed_out && loss != 0.0 { Self::TimedOutUnderLoss(loss) } else { self }
    }
}

/// Some bots did not play to the end. Its source is the first one's error.
#[derive(Debug, thiserror::Error)]
#[error("{failed} of {all} bots did not finish")]
pub struct UnfinishedBots {
    pub(crate) failed: usize,
    pub(crate) all: usize,
    #[source]
    pub(crate) first: BotError,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn silence_is_put_down_to_the_loss_that_was_asked_for_and_only_otherwise_to_a_firewall() {
        let message = |loss, error| BotError::Client(error).blaming_loss(loss).to_string();
        let lossy = message(50.0, ClientError::TimedOut);
        assert!(
            lossy.contains("--loss was dropping 50%") && !lossy.contains("firewall"),
            "{lossy}"
        );
        assert!(message(0.0, ClientError::TimedOut).contains("firewall"));
        assert!(message(50.0, ClientError::NoRandomness).contains("random numbers"));
    }
}
