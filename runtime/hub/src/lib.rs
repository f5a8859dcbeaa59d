//! The server's side of the protocol: every connection and every room, on one clock.
//!
//! This crate is internal, and its API may change in any release.
//!
//! Nothing here touches a socket, a clock or a thread. A driver gives the [`Hub`] the bytes that
//! arrived, calls [`advance`](Hub::advance) with the time, sends what is in each peer's
//! [`outbox`](Hub::outbox), and polls for [events](HubEvent).
//!
//! There are two layers. The hub owns the connections: `dispatch` reads their messages and routes
//! them to `admission`, `lobby`, `moderation` and `profiles`. A `room`, with its `live_match` and
//! that match's `replication`, knows nothing of connections: it takes arguments and fills a list of
//! outputs (`room_io`), which `room_calls` applies.
#![cfg_attr(not(test), warn(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

mod account;
mod admission;
mod config;
mod dispatch;
mod event;
#[cfg(feature = "fault-injection")]
mod fault_injection;
mod live_match;
mod lobby;
mod moderation;
mod monitoring;
mod peer;
mod profiles;
mod replication;
mod room;
mod room_calls;
mod room_io;
mod shutdown;
mod tick;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

pub use setpiece_bots::MoveCatalog;
use setpiece_playbook::Playbook;
use setpiece_protocol::guard::{Subnet, Throttle};
use setpiece_protocol::{Close, PeerId, RoomId};

pub use self::admission::NameUser;
pub use self::config::HubConfig;
pub use self::event::{Appearance, HubEvent, InputCounts};
pub use self::live_match::Scenario;
pub use self::monitoring::{ChannelReport, HubCounts, PeerView, RoomView};
pub use self::room_io::RecordingChunk;

/// The server: takes what peers sent and the time, and fills their outboxes.
#[derive(Debug)]
pub struct Hub {
    config: HubConfig,
    /// The playbook of every new match.
    playbook: Arc<Playbook>,
    catalog: Option<Arc<MoveCatalog>>,
    /// The time of the tick that is being run, or else of the next.
    now: Duration,

    peers: BTreeMap<PeerId, peer::Peer>,
    last_peer: PeerId,
    connection_attempts: Throttle<Subnet>,
    host_has_come: bool,
    standings: moderation::StandingsInMemory,

    rooms: BTreeMap<RoomId, room::Room>,
    last_room: RoomId,
    password_guesses: lobby::PasswordGuesses,
    match_ids: room_io::MatchIds,
    /// Empty between calls into a room. It is kept so that its buffers are reused.
    room_outputs: room_io::RoomOutputs,

    events: event::HubEventQueue,
    recording_chunks: VecDeque<RecordingChunk>,
    input_counts: InputCounts,

    /// Whether running matches are the last.
    draining: bool,
    /// Why nobody can connect any more.
    stopped: Option<Close>,
}
