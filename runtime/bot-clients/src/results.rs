//! What the bots saw of their matches, and what the network carried.

use std::sync::Arc;
use std::time::Duration;

use setpiece_client::internal::{PlayStats, Traffic};
use setpiece_client::{Outcome, RoomId};
use setpiece_playbook::Playbook;
use setpiece_sim::Tally;

use crate::error::{BotError, UnfinishedBots};

/// One bot's match, as that bot saw it.
pub struct BotMatch {
    /// Where it was played.
    pub room: RoomId,
    /// How it ended.
    pub outcome: Outcome,
    /// What it was played from.
    pub playbook: Arc<Playbook>,
    /// Counted from the events that the server sent.
    pub tally: Tally,
    /// The snapshots received, and how well prediction did.
    pub stats: PlayStats,
    /// Over the whole connection.
    pub traffic: Traffic,
    /// From the lock to the result.
    pub(crate) time_in_match: Duration,
    /// Down and up, over that time.
    pub(crate) bytes_in_match: [u64; 2],
}

/// The results of all the bots.
pub struct BotResults {
    /// How many connected.
    pub connected: usize,
    /// One for each bot that saw its match to the end.
    pub finished: Vec<BotMatch>,
    /// Why the others did not.
    pub(crate) failures: Vec<BotError>,
}

impl BotResults {
    /// Fails unless every bot played to the end.
    pub fn check(&mut self) -> Result<(), UnfinishedBots> {
        let (failed, all) = (self.failures.len(), self.failures.len() + self.finished.len());
        self.failures
            .drain(..)
            .next()
            .map_or(Ok(()), |first| Err(UnfinishedBots { failed, all, first }))
    }

    /// A count, summed over the bots that finished.
    pub fn sum(&self, count: impl Fn(&BotMatch) -> u64) -> u64 {
        self.finished.iter().map(count).sum()
    }

    /// Time in a match, summed over the bots.
    pub fn client_seconds(&self) -> f64 {
        self.finished.iter().fold(0.0, |sum, bot| sum + bot.time_in_match.as_secs_f64())
    }

    /// The mean for one bot during its match, down and up.
    pub fn kbit_per_second(&self) -> [f64; 2] {
        [0, 1].map(|way| self.per_second(self.sum(|bot| bot.bytes_in_match[way])) * 8.0 / 1000.0)
    }

    /// The mean number of snapshots that one bot received a second.
    pub fn snapshot_rate(&self) -> f64 {
        self.per_second(self.sum(|bot| bot.stats.snapshots))
    }

    fn per_second(&self, total: u64) -> f64 {
        if self.finished.is_empty() { 0.0 } else { total as f64 / self.client_seconds() }
    }
}
