//! Sends a room's roster to the members whose copy is out of date.

use setpiece_protocol::RoomId;
use setpiece_protocol::limits::CHUNK_BYTES;
use setpiece_protocol::wire::{ControlMessage, LobbyUpdate};

use crate::Hub;

/// A peer with this much unread skips rosters until it has caught up, and then gets the newest.
/// So someone who changes the roster on every tick cannot fill a slower member's backlog.
const ROSTER_BACKLOG_BYTES: usize = CHUNK_BYTES;

impl Hub {
    pub(crate) fn send_stale_rosters(&mut self, room: RoomId) {
        let Some(roster) = self.rooms.get(&room).map(|room| room.roster()) else { return };
        let mut frame = None;
        for member in &roster.members {
            let Some(peer) = self.peers.get_mut(&member.peer) else { continue };
            if peer.roster_is_stale && peer.outbox.backlog() < ROSTER_BACKLOG_BYTES {
                let serialise = || LobbyUpdate::Roster(roster.clone()).to_frame();
                peer.outbox.send_bytes(frame.get_or_insert_with(serialise));
                peer.roster_is_stale = false;
            }
        }
    }
}
