//! What each lobby request costs, and what it does.

use setpiece_protocol::wire::{LobbyRequest, LobbyUpdate};
use setpiece_protocol::{PeerId, Refusal};

use crate::Hub;
use crate::admission::Departure;

/// Tokens of the lobby's bucket. Backing out is free, so that it always works.
pub(crate) fn request_cost(request: &LobbyRequest) -> u32 {
    match request {
        LobbyRequest::Leave | LobbyRequest::SetReady(false) | LobbyRequest::Pause(false) => 0,
        LobbyRequest::List
        | LobbyRequest::SetRole(_)
        | LobbyRequest::SetReady(true)
        | LobbyRequest::Appeal(_)
        | LobbyRequest::Clips
        | LobbyRequest::Configure(_)
        | LobbyRequest::SetPassword(_)
        | LobbyRequest::Appoint(_)
        | LobbyRequest::Pause(true)
        | LobbyRequest::Statistics
        | LobbyRequest::Remove(_) => 1,
        LobbyRequest::Join(..) => 3,
        LobbyRequest::Create(..) | LobbyRequest::QuickJoin(_) => 5,
    }
}

impl Hub {
    pub(crate) fn on_request(&mut self, id: PeerId, request: LobbyRequest) -> Result<(), Refusal> {
        let Some(peer) = self.peers.get_mut(&id) else { return Ok(()) };
        match request {
            LobbyRequest::List => {
                peer.wants_list = true;
                Ok(())
            }
            LobbyRequest::Create(settings, role, password) => {
                self.create_room(self.entrant(id)?, settings, role, password)
            }
            LobbyRequest::Join(room, role, guess) => {
                self.join_room(self.entrant(id)?, room, role, guess)
            }
            LobbyRequest::QuickJoin(team_size) => self.quick_join(self.entrant(id)?, team_size),
            LobbyRequest::Leave => self.on_leave(id),
            LobbyRequest::SetRole(role) => {
                self.with_room_of(id, |room, context| room.set_role(id, role, context))
            }
            LobbyRequest::SetReady(ready) => {
                self.with_room_of(id, |room, context| room.set_ready(id, ready, context))
            }
            LobbyRequest::Configure(settings) => {
                self.with_room_of(id, |room, context| room.configure(id, settings, context))
            }
            LobbyRequest::SetPassword(password) => {
                self.with_room_of(id, |room, context| room.set_password(id, password, context))
            }
            LobbyRequest::Remove(idler) => {
                self.with_room_of(id, |room, context| room.remove_idler(id, idler, context))
            }
            LobbyRequest::Appoint(referee) => {
                self.with_room_of(id, |room, context| room.appoint(id, referee, context))
            }
            LobbyRequest::Pause(is_paused) => {
                self.with_room_of(id, |room, context| room.pause(is_paused, context))
            }
            LobbyRequest::Statistics => self.with_room_of(id, |room, context| {
                room.send_statistics(id, context);
                Ok(())
            }),
            LobbyRequest::Appeal(appeal) => {
                self.with_room_of(id, |room, _| room.appeal(id, appeal))
            }
            LobbyRequest::Clips => {
                self.with_room_of(id, |room, context| room.fetch_clips(id, context))
            }
        }
    }

    fn on_leave(&mut self, id: PeerId) -> Result<(), Refusal> {
        let peer = self.peers.get_mut(&id).filter(|peer| peer.room.is_some());
        peer.ok_or(Refusal::NotInRoom)?.outbox.send(&LobbyUpdate::Left);
        self.leave_room(id, Departure::Left);
        if let Some(peer) = self.peers.get_mut(&id) {
            peer.offer_playbook(&self.playbook);
        }
        Ok(())
    }
}
