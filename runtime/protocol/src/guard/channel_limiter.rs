//! One peer's allowance on each channel, and the count of what it has sent there.

use std::time::Duration;

use super::{Rate, TokenBucket};
use crate::wire::Channel;

/// What one peer has sent on one channel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ChannelCounts {
    /// Messages that were within the allowance, and valid.
    pub accepted: u64,
    /// Messages that were dropped.
    pub refused: u64,
}

/// A token bucket and counts for each channel.
#[derive(Clone, Debug)]
pub struct ChannelLimiter([(TokenBucket, ChannelCounts); Channel::ALL.len()]);

impl Default for ChannelLimiter {
    fn default() -> Self {
        Self(Channel::ALL.map(|channel| (TokenBucket::new(rate(channel)), Default::default())))
    }
}

impl ChannelLimiter {
    /// Counts a message that costs `cost` tokens, and says whether to act on it.
    #[must_use]
    pub fn admit(&mut self, channel: Channel, cost: u32, now: Duration) -> bool {
        let (bucket, counts) = &mut self.0[channel as usize];
        let admitted = bucket.take(cost, now);
        *if admitted { &mut counts.accepted } else { &mut counts.refused } += 1;
        admitted
    }

    /// Takes tokens for something that came in another channel's message, if there are enough.
    #[must_use]
    pub fn spend(&mut self, channel: Channel, cost: u32, now: Duration) -> bool {
        self.0[channel as usize].0.take(cost, now)
    }

    /// Counts a message that was just admitted as refused after all, since a validator failed it.
    pub fn reject(&mut self, channel: Channel) {
        let counts = &mut self.0[channel as usize].1;
        (counts.accepted, counts.refused) = (counts.accepted.saturating_sub(1), counts.refused + 1);
    }

    /// The totals since the peer connected.
    pub fn counts(&self, channel: Channel) -> ChannelCounts {
        self.0[channel as usize].1
    }
}

const fn rate(channel: Channel) -> Rate {
    let (burst, seconds) = match channel {
        // Twice what a client can send, with room for all that a stalled path lets go at once.
        Channel::Inputs | Channel::Snapshot => (240, 2),
        // A token is a joint.
        Channel::Poses => (200, 2),
        // A token is 32 bytes.
        Channel::Cues => (64, 8),
        Channel::Chat => (8, 12),
        Channel::Powers => (40, 40),
        // A save costs four tokens, and one more for each KiB.
        Channel::Profile => (120, 15),
        Channel::Telemetry => (4, 10),
        // Moving a piece costs one token, and saving a routine twenty.
        Channel::Training => (60, 6),
        Channel::Session
        | Channel::Lobby
        | Channel::Playbook
        | Channel::Match
        | Channel::Events
        | Channel::Own
        | Channel::Clips => (60, 3),
    };
    Rate::new(burst, Duration::from_secs(seconds))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_on_one_channel_is_counted_and_leaves_the_others_alone() {
        let mut meter = ChannelLimiter::default();
        let admitted = (0..1000).filter(|_| meter.admit(Channel::Poses, 8, Duration::ZERO)).count();
        assert_eq!(admitted, 25);
        meter.reject(Channel::Poses);
        assert_eq!(meter.counts(Channel::Poses), ChannelCounts { accepted: 24, refused: 976 });
        assert!(meter.admit(Channel::Inputs, 1, Duration::ZERO));
    }
}
