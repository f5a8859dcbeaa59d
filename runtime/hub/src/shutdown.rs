//! The operator's ways to stop play: closing one room, draining, and shutting down.

use setpiece_protocol::{Close, CloseCode, Line, Notice, Removal, RoomId};

use crate::Hub;
use crate::room::Room;

impl Hub {
    /// Ends a room's match and sends its members back to the list. Returns whether it was there.
    pub fn close_room(&mut self, room: RoomId, reason: &Line) -> bool {
        let found = self.with_room(room, Room::end_match).is_some();
        self.remove_room(room, &Removal::Closed(reason.clone()));
        found
    }

    /// Lets running matches end, allows no new room or match, and tells everyone.
    pub fn drain(&mut self) {
        if !std::mem::replace(&mut self.draining, true) {
            self.notify_everyone(Notice::Draining);
            self.with_each_room(|room, context| room.on_roster_change(context));
        }
    }

    /// Ends every match and its recording, and closes every connection with `reason`.
    pub fn shut_down(&mut self, reason: &str) {
        self.with_each_room(Room::end_match);
        self.rooms.clear();
        let close = self.stopped.get_or_insert(Close::new(CloseCode::SHUTDOWN, reason)).clone();
        for id in self.peers.keys().copied().collect::<Vec<_>>() {
            self.close(id, close.clone());
        }
    }
}
