//! What moderators and metrics see: each connection's conduct, each room, and the hub's totals.

use std::net::IpAddr;
use std::time::Duration;

use serde::{Serialize, Serializer};
use setpiece_playbook::Ticks;
use setpiece_protocol::{Level, Name, PeerId, PlayerKey, Refusal, RoomId, Roster};
use setpiece_sim::State;

use crate::peer::Peer;
use crate::peer::telemetry::{ClientChannel, Telemetry, received};
use crate::{Hub, InputCounts};

/// One admitted connection.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PeerView {
    /// The connection.
    pub peer: PeerId,
    /// Its player.
    pub key: PlayerKey,
    /// Their name.
    pub name: Name,
    /// Whether their key is a throwaway.
    pub guest: bool,
    /// Their power.
    pub level: Level,
    /// Whether they are muted.
    pub muted: bool,
    /// Where they connected from.
    pub address: IpAddr,
    /// How long ago.
    pub connected_for: Duration,
    /// Their room.
    pub room: Option<RoomId>,
    /// What they have sent on this connection.
    pub channels: Vec<ChannelReport>,
    /// How long ago their last report came. An honest client sends one every five seconds.
    pub report_age: Option<Duration>,
    /// Whether that report differed from the server's counts by more than loss and delay explain.
    /// It is a hint for a moderator, and nothing acts on it.
    pub report_disagrees: bool,
    /// Requests that were turned down.
    pub refusals: u64,
    /// The latest of those.
    pub last_refusal: Option<Refusal>,
    /// Claims that were denied for their drift.
    pub drift_warnings: u64,
    /// Those whose drift was more than latency explains.
    pub flags: u64,
}

/// Messages from one client on one channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct ChannelReport {
    /// The channel's name.
    pub channel: &'static str,
    /// Sent, by the client's last report.
    pub reported: u64,
    /// Received when that report came, which is the figure to set beside it.
    pub received_by_then: u64,
    /// Received by now.
    pub received: u64,
    /// Those of them that were over the allowance or invalid.
    pub throttled: u64,
}

/// One room.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RoomView {
    /// As its members see it.
    pub roster: Roster,
    /// Its match's score.
    pub score: Option<[u16; 2]>,
    /// Its match's clock.
    #[serde(serialize_with = "as_number")]
    pub clock: Option<Ticks>,
}

/// How busy a hub is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct HubCounts {
    /// Connections, admitted or not.
    pub connections: usize,
    /// Those that are admitted.
    pub players: usize,
    /// Rooms.
    pub rooms: usize,
    /// Those with a match on.
    pub matches: usize,
}

impl Hub {
    /// Every admitted connection, the oldest first.
    pub fn peers(&self) -> Vec<PeerView> {
        self.peers.iter().filter_map(|(&id, peer)| peer_view(id, peer, self.now)).collect()
    }

    /// Every room, the oldest first.
    pub fn rooms(&self) -> Vec<RoomView> {
        let views = self.rooms.values().map(|room| {
            let state = room.state();
            let (score, clock) = state.map(|state| (state.score(), state.clock())).unzip();
            RoomView { roster: room.roster().clone(), score, clock }
        });
        views.collect()
    }

    /// What became of the inputs of every match so far, the running ones included.
    pub fn input_counts(&self) -> InputCounts {
        self.input_counts
    }

    /// The authoritative state of a room's match.
    pub fn state(&self, room: RoomId) -> Option<&State> {
        self.rooms.get(&room)?.state()
    }

    /// Counts connections and rooms.
    pub fn counts(&self) -> HubCounts {
        HubCounts {
            connections: self.peers.len(),
            players: self.peers.values().filter_map(Peer::account).count(),
            rooms: self.rooms.len(),
            matches: self.rooms.values().filter(|room| room.state().is_some()).count(),
        }
    }
}

fn peer_view(id: PeerId, peer: &Peer, now: Duration) -> Option<PeerView> {
    let (account, telemetry) = (peer.account()?, peer.telemetry.as_deref());
    let channels = ClientChannel::all().map(|ClientChannel { channel, name, .. }| {
        let (reported, received_by_then) = telemetry.map_or((0, 0), |it| it.counts(channel));
        let (received, throttled) =
            (received(&peer.meter, channel), peer.meter.counts(channel).refused);
        ChannelReport { channel: name, reported, received_by_then, received, throttled }
    });
    Some(PeerView {
        peer: id,
        key: account.key,
        name: account.name.clone(),
        guest: account.guest,
        level: account.level,
        muted: account.mute(now).is_some(),
        address: peer.address,
        connected_for: now.saturating_sub(peer.connected_at),
        room: peer.room,
        channels: channels.collect(),
        report_age: telemetry.map(|it| now.saturating_sub(it.at)),
        report_disagrees: telemetry.is_some_and(Telemetry::disagrees),
        refusals: account.conduct.refusals,
        last_refusal: account.conduct.last_refusal,
        drift_warnings: account.conduct.drift_warnings,
        flags: account.conduct.flags,
    })
}

fn as_number<S: Serializer>(ticks: &Option<Ticks>, to: S) -> Result<S::Ok, S::Error> {
    ticks.map(|ticks| ticks.0).serialize(to)
}
