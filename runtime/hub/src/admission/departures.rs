//! Ends connections, and frees or holds their players' places.

use setpiece_protocol::{Close, CloseCode, PeerId, PlayerKey};

use crate::peer::PeerState;
use crate::{Hub, HubEvent};

/// What becomes of the place of a player who goes during a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Departure {
    /// It is given up.
    Left,
    /// It is held for their return.
    Dropped,
}

impl Hub {
    /// Forgets a connection that left on purpose, or that the hub closed.
    pub fn disconnect(&mut self, id: PeerId) {
        self.expel_as(id, Close::new(CloseCode::LEFT, ""), Departure::Left);
        self.peers.remove(&id);
    }

    /// Forgets a connection that was lost. A place in a match is held for its player's return.
    pub fn lose(&mut self, id: PeerId) {
        self.expel_as(id, Close::new(CloseCode::DROPPED, ""), Departure::Dropped);
        self.peers.remove(&id);
    }

    /// Frees a peer's place at once, and keeps the reason until the driver asks for its outbox.
    pub(crate) fn expel(&mut self, id: PeerId, close: Close) {
        let departure =
            if close.code == CloseCode::STALLED { Departure::Dropped } else { Departure::Left };
        self.expel_as(id, close, departure);
    }

    fn expel_as(&mut self, id: PeerId, close: Close, departure: Departure) {
        self.leave_room(id, departure);
        if self.close(id, close) && self.config.host.is_some() && id == PeerId::HOST {
            self.shut_down(match departure {
                Departure::Left => "the host left the game",
                Departure::Dropped => "the host's game stopped responding",
            });
        }
    }

    /// Closes a connection and leaves its room alone. Returns whether it had been admitted.
    pub(crate) fn close(&mut self, id: PeerId, close: Close) -> bool {
        let Some(peer) = self.peers.get_mut(&id) else { return false };
        peer.closed.get_or_insert(close);
        peer.room = None;
        let PeerState::Admitted(account) = std::mem::replace(&mut peer.state, PeerState::Closed)
        else {
            return false;
        };
        self.events.push(HubEvent::Departed { peer: id, key: account.key });
        true
    }

    /// Ends a key's connections, even one that still awaits admission, and frees its place.
    pub(crate) fn expel_key(&mut self, key: PlayerKey, close: &Close) {
        let has_key = |state: &PeerState| match state {
            PeerState::AwaitingAdmission { who, .. } => who.key == key,
            PeerState::Admitted(account) => account.key == key,
            PeerState::AwaitingHello | PeerState::Closed => false,
        };
        let theirs = self.peers.iter().filter(|(_, peer)| has_key(&peer.state));
        for id in theirs.map(|(&id, _)| id).collect::<Vec<_>>() {
            self.expel(id, close.clone());
        }
        if let Some(room) = self.room_of(key) {
            self.with_room(room, |room, context| room.leave(key, context));
        }
    }

    /// Takes a peer out of its room.
    pub(crate) fn leave_room(&mut self, id: PeerId, departure: Departure) {
        let Some(peer) = self.peers.get_mut(&id) else { return };
        let Some((room, account)) = peer.leave_room().zip(peer.account().cloned()) else { return };
        self.with_room(room, |room, context| match departure {
            Departure::Left => room.leave(account.key, context),
            Departure::Dropped => room.hold_place(account, context),
        });
    }
}
