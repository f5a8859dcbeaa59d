//! Reads what a peer sent on each lane, charges it to the peer's allowance, and routes it.

use setpiece_protocol::wire::cues::CueRequest;
use setpiece_protocol::wire::{
    Channel, ChatRequest, ControlMessage, Hello, LobbyRequest, MessageFrame, PlaybookRequest,
    SaveRequest, SentCounts, TrainingRequest, frame,
};
use setpiece_protocol::{Level, Order, PeerId, Refusal, Violation};

use crate::Hub;
use crate::lobby::request_cost;
use crate::peer::PeerState;
use crate::peer::telemetry::Telemetry;
use crate::replication::DatagramMessage;

/// Bytes of a save that cost one token.
const SAVE_TOKEN_BYTES: usize = 1024;
/// Bytes of a cue that cost one token.
const CUE_TOKEN_BYTES: usize = 32;

impl Hub {
    /// Takes the next bytes of a peer's reliable lane.
    pub fn receive_stream(&mut self, id: PeerId, bytes: &[u8]) {
        let Some(peer) = self.peers.get_mut(&id).filter(|peer| peer.is_open()) else { return };
        let mut inbox = std::mem::take(&mut peer.inbox);
        let handled = peer
            .after_preamble(bytes)
            .and_then(|bytes| inbox.each(bytes, |frame| self.on_frame(id, frame)));
        match (handled, self.peers.get_mut(&id)) {
            (Ok(()), Some(peer)) => peer.inbox = inbox,
            (Ok(()), None) => {}
            (Err(violation), _) => self.expel(id, violation.into()),
        }
    }

    /// Takes one of a peer's datagrams.
    pub fn receive_datagram(&mut self, id: PeerId, datagram: &[u8]) {
        match self.peers.get(&id).and_then(|peer| peer.room) {
            Some(room) => _ = self.catch_room_panic(room, |hub| hub.read_datagram(id, datagram)),
            None => self.read_datagram(id, datagram),
        }
    }

    fn read_datagram(&mut self, id: PeerId, datagram: &[u8]) {
        let now = self.now;
        let Some(peer) = self.peers.get_mut(&id) else { return };
        let mut room = peer.room.and_then(|room| self.rooms.get_mut(&room));
        let handled = frame::each_in_datagram(datagram, |frame| {
            let message = DatagramMessage::decode(frame)?;
            if peer.meter.admit(frame.channel, message.cost(), now)
                && let Some(room) = &mut room
            {
                room.receive_datagram(id, &message);
            }
            Ok(())
        });
        if let Err(violation) = handled {
            self.expel(id, violation.into());
        }
    }

    fn on_frame(&mut self, id: PeerId, frame: MessageFrame<'_>) -> Result<(), Violation> {
        let (MessageFrame { channel, payload }, now) = (frame, self.now);
        let Some(peer) = self.peers.get_mut(&id) else { return Ok(()) };
        let level = match (&peer.state, channel) {
            (PeerState::Admitted(account), _) => account.level,
            (PeerState::Closed, _) => return Ok(()),
            (PeerState::AwaitingHello, Channel::Session) => {
                self.on_hello(id, Hello::decode(payload)?);
                return Ok(());
            }
            (PeerState::AwaitingHello | PeerState::AwaitingAdmission { .. }, _) => {
                return Err(Violation::Unexpected("only a hello comes before the welcome"));
            }
        };
        let mut note_activity = || {
            if let Some(room) = peer.room.and_then(|room| self.rooms.get_mut(&room)) {
                room.note_activity(id);
            }
        };
        let mut pay =
            |cost| peer.meter.admit(channel, cost, now).then_some(()).ok_or(Refusal::TooFast);
        let answer = match channel {
            Channel::Playbook => {
                // These are counted but free: a download is paced by its reader, and no chunk is
                // sent twice.
                let _ = pay(0);
                match PlaybookRequest::decode(payload)? {
                    PlaybookRequest::Fetch { serial, chunk } => {
                        peer.playbook.send_chunk(serial, chunk, &mut peer.outbox)?
                    }
                    PlaybookRequest::Have(hash) => {
                        peer.playbook.confirm(hash)?;
                        self.on_playbook_loaded(id, hash);
                    }
                }
                Ok(())
            }
            Channel::Lobby => {
                let request = LobbyRequest::decode(payload)?;
                // A client refreshes its list of rooms with nobody at the keyboard.
                if request != LobbyRequest::List {
                    note_activity();
                }
                pay(request_cost(&request)).and_then(|()| self.on_request(id, request))
            }
            Channel::Cues => return self.on_cue(id, payload),
            Channel::Chat => {
                let say = ChatRequest::decode(payload)?;
                note_activity();
                pay(1).and_then(|()| self.on_say(id, say))
            }
            Channel::Powers => {
                let order = Order::decode(payload)?;
                // Even a refused order is audited, so one from a player with no power costs more.
                let cost = if level < Level::Moderator { 20 } else { 1 };
                pay(cost).and_then(|()| self.on_order(id, order))
            }
            Channel::Profile => {
                let in_rate = pay(4 + (payload.len() / SAVE_TOKEN_BYTES) as u32).is_ok();
                self.on_save(id, SaveRequest::decode(payload)?, in_rate);
                Ok(())
            }
            Channel::Training => {
                let request = TrainingRequest::decode(payload)?;
                pay(request.cost()).and_then(|()| self.on_training(id, &request))
            }
            Channel::Telemetry => {
                let report = SentCounts::decode(payload)?;
                if pay(1).is_ok() {
                    peer.telemetry = Some(Box::new(Telemetry::new(report, &peer.meter, now)));
                }
                Ok(())
            }
            Channel::Session
            | Channel::Match
            | Channel::Events
            | Channel::Inputs
            | Channel::Snapshot
            | Channel::Own
            | Channel::Clips
            | Channel::Poses => {
                return Err(Violation::Unexpected("a client cannot send that on the stream"));
            }
        };
        match (answer, self.peers.get_mut(&id)) {
            (Err(Refusal::TooFast), Some(peer)) => peer.warn_too_fast(now),
            (Err(refusal), Some(peer)) => peer.refuse(refusal),
            (Ok(()), _) | (_, None) => {}
        }
        Ok(())
    }

    fn on_cue(&mut self, id: PeerId, payload: &[u8]) -> Result<(), Violation> {
        let (request, now) = (CueRequest::decode(payload)?, self.now);
        let Some(peer) = self.peers.get_mut(&id) else { return Ok(()) };
        let cost = payload.len().div_ceil(CUE_TOKEN_BYTES) as u32;
        if !peer.meter.admit(Channel::Cues, cost, now) {
            return Ok(());
        }
        // A cue can hold text, so a mute covers it.
        let is_muted = peer.account().is_some_and(|account| account.mute(now).is_some());
        let room = peer.room.filter(|_| !is_muted);
        let passed = room
            .and_then(|room| self.with_room(room, |room, context| room.cue(id, &request, context)));
        let passed = passed.transpose()?.unwrap_or(false);
        if let Some(peer) = self.peers.get_mut(&id).filter(|_| !passed) {
            peer.meter.reject(Channel::Cues);
        }
        Ok(())
    }

    fn on_say(&mut self, id: PeerId, say: ChatRequest) -> Result<(), Refusal> {
        let account = self.peers.get(&id).and_then(|peer| peer.account());
        if let Some(term) = account.and_then(|account| account.mute(self.now)) {
            return Err(Refusal::Muted(term));
        }
        self.with_room_of(id, |room, context| room.chat(id, say, context))
    }

    fn on_training(&mut self, id: PeerId, request: &TrainingRequest<'_>) -> Result<(), Refusal> {
        let answer = self.with_room_of(id, |room, context| room.train(id, request, context));
        if let (Err(Refusal::BadEdit), Some(peer)) = (answer, self.peers.get_mut(&id)) {
            peer.meter.reject(Channel::Training);
        }
        answer
    }
}
