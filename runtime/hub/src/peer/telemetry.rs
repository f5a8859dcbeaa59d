//! Compares a client's own count of what it has sent with what the server received.

use std::time::Duration;

use setpiece_playbook::TICK_RATE;
use setpiece_protocol::guard::ChannelLimiter;
use setpiece_protocol::limits::IDLE_TIMEOUT_MS;
use setpiece_protocol::wire::{Channel, SentCounts};

/// Datagrams that can honestly overtake a report: one a tick, for as long as a stream can stall.
const OVERTAKING: u64 = (IDLE_TIMEOUT_MS / 1000 * TICK_RATE) as u64;

/// A channel on which an admitted client sends.
#[derive(Clone, Copy)]
pub(crate) struct ClientChannel {
    pub channel: Channel,
    /// Its name on the moderation panel.
    pub name: &'static str,
    is_reliable: bool,
}

impl ClientChannel {
    pub fn all() -> impl Iterator<Item = Self> {
        Channel::ALL.into_iter().filter_map(|channel| {
            let (name, is_reliable) = match channel {
                Channel::Lobby => ("lobby", true),
                Channel::Playbook => ("playbook", true),
                Channel::Inputs => ("inputs", false),
                Channel::Snapshot => ("acknowledgements", false),
                Channel::Poses => ("poses", false),
                Channel::Cues => ("cues", true),
                Channel::Chat => ("chat", true),
                Channel::Powers => ("powers", true),
                Channel::Profile => ("profile", true),
                Channel::Telemetry => ("telemetry", true),
                Channel::Training => ("training", true),
                Channel::Session
                | Channel::Match
                | Channel::Events
                | Channel::Own
                | Channel::Clips => return None,
            };
            Some(Self { channel, name, is_reliable })
        })
    }
}

/// A client's last report, with the server's counts at the moment that it came.
#[derive(Debug)]
pub(crate) struct Telemetry {
    pub at: Duration,
    reported: SentCounts,
    received: SentCounts,
}

impl Telemetry {
    /// `meter` has counted the report itself, which the client could not.
    pub fn new(reported: SentCounts, meter: &ChannelLimiter, at: Duration) -> Self {
        let mut received = SentCounts(Channel::ALL.map(|channel| received(meter, channel)));
        let own = &mut received.0[Channel::Telemetry as usize];
        *own = own.saturating_sub(1);
        Self { at, reported, received }
    }

    /// What the client reported, and what the server had received by then.
    pub fn counts(&self, channel: Channel) -> (u64, u64) {
        (self.reported.0[channel as usize], self.received.0[channel as usize])
    }

    pub fn disagrees(&self) -> bool {
        ClientChannel::all().any(|ClientChannel { channel, is_reliable, .. }| {
            match self.counts(channel) {
                (reported, received) if is_reliable => reported != received,
                (reported, received) => received > reported.saturating_add(OVERTAKING),
            }
        })
    }
}

/// Messages on a channel, whether or not they were accepted.
pub(crate) fn received(meter: &ChannelLimiter, channel: Channel) -> u64 {
    let counts = meter.counts(channel);
    counts.accepted + counts.refused
}
