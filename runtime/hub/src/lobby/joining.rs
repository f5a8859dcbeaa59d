//! Puts a peer into a room: a new one, one that it names, or the best for a quick join.

use std::cmp::Reverse;

use setpiece_protocol::guard::Subnet;
use setpiece_protocol::limits::MAX_ROOMS;
use setpiece_protocol::{Password, PeerId, Refusal, Role, RoomId, RoomSettings};

use crate::Hub;
use crate::room::{Entrant, Room};

impl Hub {
    /// What a room needs to know of an admitted peer. It fails for one that is already in a room.
    pub(super) fn entrant(&self, id: PeerId) -> Result<Entrant, Refusal> {
        let peer = self.peers.get(&id).filter(|peer| peer.room.is_none());
        let entrant =
            peer.and_then(|peer| Some(Entrant::new(id, peer.account()?, peer.playbook.loaded)));
        entrant.ok_or(Refusal::AlreadyInRoom)
    }

    pub(super) fn create_room(
        &mut self,
        entrant: Entrant,
        settings: RoomSettings,
        role: Option<Role>,
        password: Option<Password>,
    ) -> Result<(), Refusal> {
        let settings = self.config.approve(settings)?;
        let address = self.peers.get(&entrant.peer).map(|peer| peer.address);
        let origin = address.filter(|address| !address.is_loopback()).map(Subnet::of);
        if self.draining {
            return Err(Refusal::Draining);
        } else if self.rooms.len() >= MAX_ROOMS {
            return Err(Refusal::TooManyRooms);
        } else if origin.is_some_and(|network| self.has_its_share_of_rooms(network)) {
            return Err(Refusal::TooManyRoomsHere);
        }
        let room = RoomId(self.last_room.0 + 1);
        self.rooms.insert(room, Room::new(room, settings, entrant.peer, origin, password));
        let joined = self.with_room(room, |room, context| room.join(entrant, role, context));
        joined.unwrap_or(Ok(()))?;
        self.last_room = room;
        Ok(())
    }

    pub(super) fn join_room(
        &mut self,
        entrant: Entrant,
        room: RoomId,
        role: Option<Role>,
        guess: Option<Password>,
    ) -> Result<(), Refusal> {
        let now = self.now;
        if let Some(password) = self.rooms.get(&room).ok_or(Refusal::NoSuchRoom)?.password()
            && let Some(peer) = self.peers.get(&entrant.peer)
        {
            self.password_guesses.check(
                (entrant.key, peer.address),
                (room, password),
                guess,
                now,
            )?;
        }
        self.with_room(room, |room, context| room.join(entrant, role, context)).unwrap_or(Ok(()))
    }

    /// Joins the open room that is nearest to full, and the oldest of those, or else makes one.
    pub(super) fn quick_join(&mut self, entrant: Entrant, team_size: u8) -> Result<(), Refusal> {
        let best = (self.rooms.values())
            .filter(|room| {
                !self.draining && room.suits_quick_join(entrant.key, team_size, self.now)
            })
            .map(Room::roster)
            .min_by_key(|roster| Reverse(roster.players().count()));
        match best.map(|roster| roster.room) {
            Some(room) => self.join_room(entrant, room, None, None),
            None => self.create_room(entrant, RoomSettings::new(team_size), None, None),
        }
    }

    /// Whether an address has made a room for a quarter of the connections that it may have.
    fn has_its_share_of_rooms(&self, network: Subnet) -> bool {
        let theirs = self.rooms.values().filter(|room| room.origin() == Some(network));
        theirs.count() >= self.config.max_per_address.div_ceil(4)
    }
}
