//! All that passes between the hub and a room, besides a call's own arguments and result.
//!
//! A room reads a [`RoomContext`] and fills its [`RoomOutputs`]. It never sees a connection.

mod outputs;

use std::sync::Arc;
use std::time::Duration;

use setpiece_bots::MoveCatalog;
use setpiece_playbook::Playbook;
use setpiece_protocol::limits::MAX_QUEUED_RECORDING_CHUNKS;
use setpiece_protocol::time::Epoch;

pub use self::outputs::RecordingChunk;
pub(crate) use self::outputs::{PeerOutput, RoomOutputs};
use crate::HubConfig;

/// What a room is given for one call.
pub(crate) struct RoomContext<'a> {
    pub config: &'a HubConfig,
    /// The hub's newest playbook.
    pub playbook: &'a Arc<Playbook>,
    /// Its moves as bots know them, if the hub was given that.
    pub catalog: Option<&'a Arc<MoveCatalog>>,
    /// The time of the tick that is being run, or else of the next.
    pub now: Duration,
    /// Whether no new match may start.
    pub draining: bool,
    /// The chunks, of every room, that the driver had yet to take when the call began.
    pub queued_recording_chunks: usize,
    pub ids: &'a mut MatchIds,
    pub out: &'a mut RoomOutputs,
}

impl RoomContext<'_> {
    /// Whether the driver is too far behind with writing recordings to be given more.
    pub fn recording_queue_is_full(&self) -> bool {
        self.queued_recording_chunks + self.out.recording_chunks.len()
            >= MAX_QUEUED_RECORDING_CHUNKS
    }
}

/// Gives out seeds and epochs, none of which is used twice on one hub.
#[derive(Debug)]
pub(crate) struct MatchIds {
    next_seed: u64,
    last_epoch: Epoch,
}

impl MatchIds {
    pub fn new(first_seed: u64) -> Self {
        Self { next_seed: first_seed, last_epoch: Epoch::default() }
    }

    pub fn next_seed(&mut self) -> u64 {
        let seed = self.next_seed;
        self.next_seed = seed.wrapping_add(1);
        seed
    }

    pub fn next_epoch(&mut self) -> Epoch {
        self.last_epoch.advance()
    }
}
