//! Ends rooms: one that panics, one that the operator closes, or all of them.
//!
//! Every call into a room goes through [`Hub::in_room`]. A room shares only queues and counters
//! with the rest of the hub, and a panic leaves each of those whole, so the others can play on.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use setpiece_protocol::{Close, CloseCode, Line, Notice, Removal, RoomId};

use crate::peer::Peers;
use crate::room::{Room, Shared};
use crate::{Hub, HubEvent};

impl Hub {
    /// Ends a room's match and sends its members back to the list. Returns whether it was there.
    pub fn close_room(&mut self, room: RoomId, reason: &Line) -> bool {
        let found = self.in_room(room, Room::end_match).is_some();
        self.dissolve(room, &Removal::Closed(reason.clone()));
        found
    }

    /// Lets running matches end, allows no new room or match, and tells everyone.
    pub fn drain(&mut self) {
        if !std::mem::replace(&mut self.shared.draining, true) {
            self.tell_everyone(Notice::Draining);
            self.in_each_room(|room, _, shared| room.on_change(shared));
        }
    }

    /// Ends every match and its recording, and closes every connection with `reason`.
    pub fn shut_down(&mut self, reason: &str) {
        self.in_each_room(Room::end_match);
        self.rooms.clear();
        let close = self.stopped.get_or_insert(Close::new(CloseCode::SHUTDOWN, reason)).clone();
        for id in self.peers.keys().copied().collect::<Vec<_>>() {
            self.close(id, close.clone());
        }
    }

    /// Runs `act` on a room, and removes the room if that empties it or panics.
    pub(crate) fn in_room<T>(
        &mut self,
        id: RoomId,
        act: impl FnOnce(&mut Room, &mut Peers, &mut Shared) -> T,
    ) -> Option<T> {
        self.behind_bulkhead(id, |hub| {
            let room = hub.rooms.get_mut(&id)?;
            let result = act(room, &mut hub.peers, &mut hub.shared);
            if room.roster.members.is_empty() {
                hub.rooms.remove(&id);
            }
            Some(result)
        })?
    }

    pub(crate) fn in_each_room(&mut self, act: impl Fn(&mut Room, &mut Peers, &mut Shared)) {
        let mut from = RoomId(0);
        while let Some((&id, _)) = self.rooms.range(from..).next() {
            self.in_room(id, &act);
            from = RoomId(id.0 + 1);
        }
    }

    /// Runs `act`, and puts any panic in it down to this room.
    pub(crate) fn behind_bulkhead<T>(
        &mut self,
        room: RoomId,
        act: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        let panic = match catch_unwind(AssertUnwindSafe(|| act(self))) {
            Ok(result) => return Some(result),
            Err(panic) => panic,
        };
        self.shared.events.push(HubEvent::RoomCrashed { room, message: message(&*panic) });
        if let Some(mut play) = self.rooms.get_mut(&room).and_then(|room| room.play.take()) {
            // The input log is how the bug will be found, so it is ended if that can be done.
            let _ = catch_unwind(AssertUnwindSafe(|| play.finish(&mut self.shared.reels)));
        }
        self.dissolve(room, &Removal::Crashed);
        None
    }

    /// Goes by what the peers say, since a broken room's roster cannot be trusted.
    fn dissolve(&mut self, room: RoomId, why: &Removal) {
        self.rooms.remove(&room);
        for peer in self.peers.values_mut().filter(|peer| peer.room == Some(room)) {
            peer.remove(why.clone(), &self.shared.playbook);
        }
    }
}

fn message(panic: &(dyn Any + Send)) -> String {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message").to_owned()
}
