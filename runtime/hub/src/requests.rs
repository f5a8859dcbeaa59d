//! What the hub does with each message on a peer's reliable lane.

use setpiece_protocol::close::Violation;
use setpiece_protocol::guard::Network;
use setpiece_protocol::limits::MAX_ROOMS;
use setpiece_protocol::wire::control::{Control, PlaybookRequest};
use setpiece_protocol::wire::frame::{Channel, Frame};
use setpiece_protocol::wire::lobby::{Hello, LobbyNews, Report, Request, Save, Say};
use setpiece_protocol::wire::training::TrainingRequest;
use setpiece_protocol::{
    Level, Order, Password, PeerId, PlayerKey, Refusal, Role, RoomId, RoomSettings,
};
use setpiece_sim::Mode;

use crate::Hub;
use crate::door::Exit;
use crate::panel::Telemetry;
use crate::peer::Stage;
use crate::room::Room;
use crate::seating::Seating;

/// A frame's bytes that cost one token, on the channels that charge by size.
const BYTES_PER_TOKEN: usize = 1024;

impl Hub {
    pub(crate) fn handle(&mut self, id: PeerId, frame: Frame<'_>) -> Result<(), Violation> {
        let (Frame { channel, payload }, now) = (frame, self.now());
        let Some(peer) = self.peers.get_mut(&id) else { return Ok(()) };
        let level = match (&peer.stage, channel) {
            (Stage::Admitted(account), _) => account.level,
            (Stage::Gone, _) => return Ok(()),
            (Stage::Silent, Channel::Session) => {
                self.on_hello(id, Hello::decode(payload)?);
                return Ok(());
            }
            _ => return Err(Violation::Unexpected("only a hello comes before the welcome")),
        };
        if let Some(room) = peer.room.and_then(|room| self.rooms.get_mut(&room))
            && (channel == Channel::Chat || channel == Channel::Lobby && !is_automatic(payload))
        {
            room.idlers.hear_from(id);
        }
        let mut pay =
            |cost| peer.meter.admit(channel, cost, now).then_some(()).ok_or(Refusal::TooFast);
        let answer = match channel {
            Channel::Playbook => {
                // A download is paced by its reader, and no chunk is sent twice.
                let _ = pay(0);
                match PlaybookRequest::decode(payload)? {
                    PlaybookRequest::Fetch { serial, chunk } => peer.send_chunk(serial, chunk)?,
                    PlaybookRequest::Have(hash) => {
                        peer.confirm(hash)?;
                        self.offer_playbook(id);
                    }
                }
                Ok(())
            }
            Channel::Lobby => {
                let request = Request::decode(payload)?;
                pay(cost(&request)).and_then(|()| self.grant(id, request))
            }
            Channel::Cues => return self.receive_cue(id, payload),
            Channel::Chat => {
                let say = Say::decode(payload)?;
                pay(1).and_then(|()| self.on_say(id, say))
            }
            Channel::Powers => {
                let order = Order::decode(payload)?;
                // Refused orders are audited too, and anyone can send those.
                let cost = if level < Level::Moderator { 20 } else { 1 };
                pay(cost).and_then(|()| self.on_order(id, order))
            }
            Channel::Profile => {
                let in_rate = pay(4 + (payload.len() / BYTES_PER_TOKEN) as u32).is_ok();
                self.on_save(id, Save::decode(payload)?, in_rate);
                Ok(())
            }
            Channel::Training => {
                let request = TrainingRequest::decode(payload)?;
                pay(request.cost()).and_then(|()| self.on_training(id, &request))
            }
            Channel::Telemetry => {
                let report = Report::decode(payload)?;
                if pay(1).is_ok() {
                    peer.telemetry = Some(Box::new(Telemetry::new(report, &peer.meter, now)));
                }
                Ok(())
            }
            _ => return Err(Violation::Unexpected("a client cannot send that on the stream")),
        };
        match (answer, self.peers.get_mut(&id)) {
            (Err(Refusal::TooFast), Some(peer)) => peer.slow_down(now),
            (Err(refusal), Some(peer)) => peer.refuse(refusal),
            _ => {}
        }
        Ok(())
    }

    fn grant(&mut self, id: PeerId, request: Request) -> Result<(), Refusal> {
        let Some(peer) = self.peers.get_mut(&id) else { return Ok(()) };
        match (request, peer.room) {
            (Request::List, _) => {
                peer.wants_list = true;
                Ok(())
            }
            (Request::Create(settings, role, password), None) => {
                self.create(id, settings, role, password)
            }
            (Request::Join(room, role, guess), None) => self.join(id, room, role, guess),
            (Request::QuickJoin(team_size), None) => match self.best_room(id, team_size) {
                Some(room) => self.join(id, room, None, None),
                None => self.create(id, RoomSettings::new(team_size), None, None),
            },
            (_, None) => Err(Refusal::NotInRoom),
            (Request::Leave, Some(_)) => {
                self.tell(id, &LobbyNews::Left);
                self.vacate(id, Exit::Left);
                self.offer_playbook(id);
                Ok(())
            }
            (request, Some(room)) => self.grant_in_room(id, room, request),
        }
    }

    fn grant_in_room(&mut self, id: PeerId, room: RoomId, request: Request) -> Result<(), Refusal> {
        let answer = self.in_room(room, |room, peers, shared| match request {
            Request::SetRole(role) => room.set_role(id, role, shared),
            Request::SetReady(ready) => room.set_ready(id, ready, shared),
            Request::Configure(settings) => room.configure(id, settings, shared),
            Request::SetPassword(password) => room.set_password(id, password, shared),
            Request::Remove(idler) => room.remove_idler(id, idler, peers, shared),
            Request::Appeal(appeal) => {
                let play = room.play.as_mut().filter(|play| play.fixture().training.is_none());
                play.ok_or(Refusal::NoMatch)?.desk.receive(id, appeal)
            }
            Request::Clips => {
                peers.get_mut(&id).into_iter().for_each(|peer| peer.clips.fetch(&room.clips));
                if room.clips.is_empty() { Err(Refusal::NoClips) } else { Ok(()) }
            }
            _ => Err(Refusal::AlreadyInRoom),
        });
        answer.unwrap_or(Ok(()))
    }

    fn create(
        &mut self,
        id: PeerId,
        settings: RoomSettings,
        role: Option<Role>,
        password: Option<Password>,
    ) -> Result<(), Refusal> {
        let settings = self.shared.approve(settings)?;
        let address = self.peers.get(&id).map(|peer| peer.address);
        let origin = address.filter(|address| !address.is_loopback()).map(Network::of);
        if self.shared.draining {
            return Err(Refusal::Draining);
        } else if self.rooms.len() >= MAX_ROOMS {
            return Err(Refusal::TooManyRooms);
        } else if origin.is_some_and(|network| self.has_its_share_of_rooms(network)) {
            return Err(Refusal::TooManyRoomsHere);
        }
        let room = RoomId(self.last_room.0 + 1);
        self.rooms.insert(room, Room::new(room, settings, id, origin, password));
        let joined = self.in_room(room, |room, peers, shared| room.join(id, role, peers, shared));
        joined.unwrap_or(Ok(()))?;
        self.last_room = room;
        Ok(())
    }

    fn join(
        &mut self,
        id: PeerId,
        room: RoomId,
        role: Option<Role>,
        guess: Option<Password>,
    ) -> Result<(), Refusal> {
        let now = self.now();
        if let Some(password) = self.rooms.get(&room).ok_or(Refusal::NoSuchRoom)?.password
            && let Some(peer) = self.peers.get(&id)
            && let Some(account) = peer.account()
        {
            self.guesses.check((account.key, peer.address), (room, password), guess, now)?;
        }
        self.in_room(room, |room, peers, shared| room.join(id, role, peers, shared))
            .unwrap_or(Ok(()))
    }

    /// Whether an address has made a room for a quarter of the connections that it may have.
    fn has_its_share_of_rooms(&self, network: Network) -> bool {
        let theirs = self.rooms.values().filter(|room| room.origin == Some(network));
        theirs.count() >= self.config.max_per_address.div_ceil(4)
    }

    /// The open room that is nearest to full, and the oldest of those. Nobody is put into a tuning
    /// room unasked, since its rules change under them, nor into one that cannot play without an
    /// official.
    fn best_room(&self, id: PeerId, team_size: u8) -> Option<RoomId> {
        let key = self.peers.get(&id)?.account()?.key;
        let rooms = self.rooms.values().filter(|_| !self.shared.draining);
        rooms
            .filter(|room| room.password.is_none() && !room.idlers.is_barred(key, self.now()))
            .map(|room| &room.roster)
            .filter(|roster| roster.settings.team_size == team_size && !roster.settings.tuning)
            .filter(|roster| roster.settings.referee != Mode::Manual)
            .filter(|roster| roster.seat(None, Level::Player, None).is_ok())
            .min_by_key(|roster| std::cmp::Reverse(roster.players().count()))
            .map(|roster| roster.room)
    }

    /// Takes a peer out of its room.
    pub(crate) fn vacate(&mut self, id: PeerId, exit: Exit) {
        let Some(peer) = self.peers.get_mut(&id) else { return };
        let Some((room, account)) = peer.leave_room().zip(peer.account().cloned()) else { return };
        self.in_room(room, |room, peers, shared| match exit {
            Exit::Left => room.give_up(account.key, peers, shared),
            Exit::Dropped => room.hold(account, peers, shared),
        });
    }

    /// The room where a key has a place, whether or not it is connected.
    pub(crate) fn room_of(&self, key: PlayerKey) -> Option<RoomId> {
        let mut rosters = self.rooms.values().map(|room| &room.roster);
        rosters.find(|roster| roster.members.iter().any(|it| it.key == key)).map(|it| it.room)
    }

    /// Brings a peer, and its line in its room's roster, up to date with the playbook it needs.
    pub(crate) fn offer_playbook(&mut self, id: PeerId) {
        let Some(peer) = self.peers.get_mut(&id) else { return };
        match peer.room {
            Some(room) => _ = self.in_room(room, |it, all, shared| it.offer_playbook(all, shared)),
            None => _ = peer.offer(&self.shared.playbook),
        }
    }

    pub(crate) fn tell(&mut self, id: PeerId, news: &LobbyNews) {
        if let Some(peer) = self.peers.get_mut(&id) {
            peer.outbox.send(news);
        }
    }
}

/// Whether this is a request that a client repeats with nobody at it.
fn is_automatic(request: &[u8]) -> bool {
    matches!(Request::decode(request), Ok(Request::List))
}

/// Tokens of the lobby's bucket. Backing out is free, so that it always works.
fn cost(request: &Request) -> u32 {
    match request {
        Request::Leave | Request::SetReady(false) => 0,
        Request::Create(..) | Request::QuickJoin(_) => 5,
        Request::Join(..) => 3,
        _ => 1,
    }
}
