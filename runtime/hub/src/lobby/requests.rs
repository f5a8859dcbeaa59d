//! What each lobby request costs, and what it does.

use setpiece_protocol::wire::lobby::{LobbyNews, Request};
use setpiece_protocol::{PeerId, Refusal};

use crate::Hub;
use crate::admission::Departure;

/// Tokens of the lobby's bucket. Backing out is free, so that it always works.
pub(crate) fn request_cost(request: &Request) -> u32 {
    match request {
        Request::Leave | Request::SetReady(false) => 0,
        Request::List
        | Request::SetRole(_)
        | Request::SetReady(true)
        | Request::Appeal(_)
        | Request::Clips
        | Request::Configure(_)
        | Request::SetPassword(_)
        | Request::Remove(_) => 1,
        Request::Join(..) => 3,
        Request::Create(..) | Request::QuickJoin(_) => 5,
    }
}

impl Hub {
    pub(crate) fn on_request(&mut self, id: PeerId, request: Request) -> Result<(), Refusal> {
        let Some(peer) = self.peers.get_mut(&id) else { return Ok(()) };
        match request {
            Request::List => {
                peer.wants_list = true;
                Ok(())
            }
            Request::Create(settings, role, password) => {
                self.create_room(self.entrant(id)?, settings, role, password)
            }
            Request::Join(room, role, guess) => {
                self.join_room(self.entrant(id)?, room, role, guess)
            }
            Request::QuickJoin(team_size) => self.quick_join(self.entrant(id)?, team_size),
            Request::Leave => self.on_leave(id),
            Request::SetRole(role) => {
                self.with_room_of(id, |room, context| room.set_role(id, role, context))
            }
            Request::SetReady(ready) => {
                self.with_room_of(id, |room, context| room.set_ready(id, ready, context))
            }
            Request::Configure(settings) => {
                self.with_room_of(id, |room, context| room.configure(id, settings, context))
            }
            Request::SetPassword(password) => {
                self.with_room_of(id, |room, context| room.set_password(id, password, context))
            }
            Request::Remove(idler) => {
                self.with_room_of(id, |room, context| room.remove_idler(id, idler, context))
            }
            Request::Appeal(appeal) => self.with_room_of(id, |room, _| room.appeal(id, appeal)),
            Request::Clips => self.with_room_of(id, |room, context| room.fetch_clips(id, context)),
        }
    }

    fn on_leave(&mut self, id: PeerId) -> Result<(), Refusal> {
        let peer = self.peers.get_mut(&id).filter(|peer| peer.room.is_some());
        peer.ok_or(Refusal::NotInRoom)?.outbox.send(&LobbyNews::Left);
        self.leave_room(id, Departure::Left);
        if let Some(peer) = self.peers.get_mut(&id) {
            peer.offer_playbook(&self.playbook);
        }
        Ok(())
    }
}
