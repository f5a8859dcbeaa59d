//! Ways for tests to put a hub into states that only a bug or a stalled driver would.

use std::collections::VecDeque;

use setpiece_protocol::{Order, PeerId, Refusal, RoomId};

use crate::room::Room;
use crate::{Hub, RecordingChunk};

impl Hub {
    /// The recording chunks that wait, to be filled as a stalled disk would fill them.
    pub fn recording_chunks_mut(&mut self) -> &mut VecDeque<RecordingChunk> {
        &mut self.recording_chunks
    }

    /// Handles a peer's order with no rate limit, so that one peer can fill the queue of events.
    pub fn order_without_limit(&mut self, id: PeerId, order: Order) -> Result<(), Refusal> {
        self.on_order(id, order)
    }

    /// Changes every roster without telling its members.
    pub fn corrupt_rosters(&mut self) {
        self.rooms.values_mut().for_each(Room::corrupt_roster);
    }

    /// Breaks a room's match, so that it panics when it is next used.
    pub fn corrupt_match(&mut self, room: RoomId) {
        self.rooms.get_mut(&room).into_iter().for_each(Room::corrupt_match);
    }
}
