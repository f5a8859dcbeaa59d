//! The hub's side of its rooms: requests, joining, and what is sent to those in and out of a room.

mod joining;
mod notices;
mod passwords;
mod playbooks;
mod requests;
mod rosters;

use setpiece_protocol::{PlayerKey, RoomId};

pub(crate) use self::passwords::PasswordGuesses;
pub(crate) use self::requests::request_cost;
use crate::room::Room;
use crate::{Hub, Scenario};

impl Hub {
    /// Starts a running match's play from a set position, as `setpiece duel` does for each ball.
    ///
    /// The input log does not record this, so a recorded match no longer plays again from it.
    pub fn set_scenario(&mut self, room: RoomId, scenario: &Scenario) {
        self.with_room(room, |room, _| room.set_scenario(scenario));
    }

    /// The room where a key has a place, whether or not it is connected.
    pub(crate) fn room_of(&self, key: PlayerKey) -> Option<RoomId> {
        let mut rosters = self.rooms.values().map(Room::roster);
        rosters.find(|roster| roster.members.iter().any(|it| it.key == key)).map(|it| it.room)
    }
}
