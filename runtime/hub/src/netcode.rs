//! What the hub does with a peer's messages to its match: each is metered, and then passed on.

use setpiece_protocol::close::Violation;
use setpiece_protocol::wire::control::Control;
use setpiece_protocol::wire::cues::CueRequest;
use setpiece_protocol::wire::frame;
use setpiece_protocol::wire::frame::Channel;
use setpiece_protocol::{PeerId, RoomId};
use setpiece_sim::State;

use crate::relay::Upload;
use crate::{Hub, InputCounts};

/// Bytes of a cue that cost one token.
const CUE_TOKEN_BYTES: usize = 32;

impl Hub {
    /// Takes one of a peer's datagrams.
    pub fn receive_datagram(&mut self, id: PeerId, datagram: &[u8]) {
        match self.peers.get(&id).and_then(|peer| peer.room) {
            Some(room) => _ = self.behind_bulkhead(room, |hub| hub.read_datagram(id, datagram)),
            None => self.read_datagram(id, datagram),
        }
    }

    fn read_datagram(&mut self, id: PeerId, datagram: &[u8]) {
        let now = self.now();
        let Some(peer) = self.peers.get_mut(&id) else { return };
        let mut play = peer.room.and_then(|room| self.rooms.get_mut(&room)?.play.as_mut());
        let handled = frame::each_in_datagram(datagram, |frame| {
            let upload = Upload::decode(frame)?;
            // One with no match to go to is a straggler from one that is over.
            if peer.meter.admit(frame.channel, upload.cost(), now)
                && let Some(play) = &mut play
            {
                play.receive(id, &upload);
            }
            Ok(())
        });
        if let Err(violation) = handled {
            self.expel(id, violation.into());
        }
    }

    /// What became of the inputs of every match so far, the running ones included.
    pub fn input_counts(&self) -> InputCounts {
        self.shared.inputs
    }

    /// The authoritative state of a room's match.
    pub fn state(&self, room: RoomId) -> Option<&State> {
        Some(self.rooms.get(&room)?.play.as_ref()?.state())
    }

    /// Sets a situation up in a room's match, for a trial.
    pub fn stage(&mut self, room: RoomId, change: impl FnOnce(&mut State)) {
        if let Some(play) = self.rooms.get_mut(&room).and_then(|room| room.play.as_mut()) {
            play.stage(change);
        }
    }

    pub(crate) fn receive_cue(&mut self, id: PeerId, payload: &[u8]) -> Result<(), Violation> {
        let (request, now) = (CueRequest::decode(payload)?, self.now());
        let Some(peer) = self.peers.get_mut(&id) else { return Ok(()) };
        let cost = payload.len().div_ceil(CUE_TOKEN_BYTES) as u32;
        if !peer.meter.admit(Channel::Cues, cost, now) {
            return Ok(());
        }
        // A cue can hold text, so a mute covers it.
        let is_muted = peer.account().is_some_and(|account| account.standing(now).mute.is_some());
        let passed = peer.room.filter(|_| !is_muted).and_then(|room| {
            self.in_room(room, |room, peers, _| {
                Some(room.play.as_mut()?.cue(id, &request, &room.roster.members, peers))
            })?
        });
        let passed = passed.transpose()?.unwrap_or(false);
        if let Some(peer) = self.peers.get_mut(&id).filter(|_| !passed) {
            peer.meter.reject(Channel::Cues);
        }
        Ok(())
    }
}
