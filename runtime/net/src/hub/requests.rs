//! What the hub does with each message on a peer's reliable lane.

use setpiece_sim::Mode;

use super::room::Room;
use super::{Hub, HubEvent};
use crate::close::Violation;
use crate::limits::MAX_ROOMS;
use crate::wire::control::{Control, Hello, LobbyNews, PlaybookRequest, Welcome};
use crate::wire::frame::{Channel, Frame};
use crate::{Name, PeerId, Refusal, Request, Role, RoomId, RoomSettings};

impl Hub {
    pub(super) fn handle(&mut self, id: PeerId, frame: Frame<'_>) -> Result<(), Violation> {
        let Some(peer) = self.peers.get_mut(&id) else { return Ok(()) };
        match (frame.channel, peer.name.clone()) {
            (Channel::Session, None) => {
                let Hello { name, playbook } = Hello::decode(frame.payload)?;
                (peer.name, peer.holds) = (Some(name.clone()), playbook);
                peer.outbox.send(&Welcome { peer: id });
                self.offer_playbook(id);
                self.shared.events.push(HubEvent::Greeted { peer: id, name });
            }
            (_, None) => return Err(Violation::Unexpected("the first message must be a hello")),
            (Channel::Playbook, Some(_)) => match PlaybookRequest::decode(frame.payload)? {
                PlaybookRequest::Fetch { serial, chunk } => peer.send_chunk(serial, chunk)?,
                PlaybookRequest::Have(hash) => {
                    peer.holds = Some(hash);
                    self.offer_playbook(id);
                }
            },
            (Channel::Lobby, Some(name)) => {
                if let Err(refusal) = self.grant(id, name, Request::decode(frame.payload)?) {
                    self.tell(id, &LobbyNews::Refused(refusal));
                }
            }
            _ => return Err(Violation::Unexpected("a client cannot send that on the stream")),
        }
        Ok(())
    }

    fn grant(&mut self, id: PeerId, name: Name, request: Request) -> Result<(), Refusal> {
        let Some(peer) = self.peers.get_mut(&id) else { return Ok(()) };
        match (request, peer.room.and_then(|room| self.rooms.get_mut(&room))) {
            (Request::List, _) => {
                peer.wants_list = true;
                Ok(())
            }
            (Request::Create(settings, role), None) => self.create(id, name, settings, role),
            (Request::Join(room, role), None) => self.join(id, name, room, role),
            (Request::QuickJoin(team_size), None) => match self.best_room(team_size) {
                Some(room) => self.join(id, name, room, None),
                None => self.create(id, name, RoomSettings::new(team_size), None),
            },
            (Request::Create(..) | Request::Join(..) | Request::QuickJoin(_), Some(_)) => {
                Err(Refusal::AlreadyInRoom)
            }
            (Request::SetRole(role), Some(room)) => room.set_role(id, role, &self.shared),
            (Request::SetReady(ready), Some(room)) => room.set_ready(id, ready, &self.shared),
            (Request::Leave, Some(_)) => {
                self.vacate(id);
                self.tell(id, &LobbyNews::Left);
                self.offer_playbook(id);
                Ok(())
            }
            (Request::Appeal(appeal), Some(room)) => {
                room.play.as_mut().ok_or(Refusal::NoMatch)?.desk.receive(id, appeal)
            }
            (Request::Clips, Some(room)) => {
                peer.clips.fetch(&room.clips);
                if room.clips.is_empty() { Err(Refusal::NoClips) } else { Ok(()) }
            }
            (_, None) => Err(Refusal::NotInRoom),
        }
    }

    fn create(
        &mut self,
        id: PeerId,
        name: Name,
        settings: RoomSettings,
        role: Option<Role>,
    ) -> Result<(), Refusal> {
        settings.check()?;
        if self.rooms.len() >= MAX_ROOMS {
            return Err(Refusal::TooManyRooms);
        }
        let mut room = Room::new(RoomId(self.last_room.0 + 1), settings);
        room.join(id, name, role, &mut self.peers, &self.shared)?;
        self.last_room = room.roster.room;
        self.rooms.insert(self.last_room, room);
        Ok(())
    }

    fn join(
        &mut self,
        id: PeerId,
        name: Name,
        room: RoomId,
        role: Option<Role>,
    ) -> Result<(), Refusal> {
        let room = self.rooms.get_mut(&room).ok_or(Refusal::NoSuchRoom)?;
        room.join(id, name, role, &mut self.peers, &self.shared)
    }

    /// The open room that is nearest to full, and the oldest of those. Nobody is put into a tuning
    /// room unasked, since its rules change under them, nor into one that cannot play without an
    /// official.
    fn best_room(&self, team_size: u8) -> Option<RoomId> {
        let rosters = self.rooms.values().map(|room| &room.roster);
        rosters
            .filter(|roster| roster.settings.team_size == team_size && !roster.settings.tuning)
            .filter(|roster| roster.settings.referee != Mode::Manual)
            .filter(|roster| roster.seat(None, None).is_ok())
            .min_by_key(|roster| std::cmp::Reverse(roster.players().count()))
            .map(|roster| roster.room)
    }

    /// Brings a peer, and its line in its room's roster, up to date with the playbook it needs.
    fn offer_playbook(&mut self, id: PeerId) {
        let Some(peer) = self.peers.get_mut(&id) else { return };
        match peer.room.and_then(|room| self.rooms.get_mut(&room)) {
            Some(room) => room.offer_playbook(&mut self.peers, &self.shared),
            None => _ = peer.offer(&self.shared.playbook),
        }
    }

    fn tell(&mut self, id: PeerId, news: &LobbyNews) {
        if let Some(peer) = self.peers.get_mut(&id) {
            peer.outbox.send(news);
        }
    }
}
