//! Who gets onto the server, under which name, and what happens when they go.

mod connections;
mod departures;
mod handshake;
mod names;

use setpiece_protocol::{PeerId, PlayerKey};

pub(crate) use self::departures::Departure;
pub use self::names::NameUser;
use crate::Hub;
use crate::account::Account;
use crate::peer::Peer;
use crate::room::Room;

impl Hub {
    /// The connection that a key is admitted on.
    pub fn peer_of(&self, key: PlayerKey) -> Option<PeerId> {
        let has_key = |peer: &Peer| peer.account().is_some_and(|account| account.key == key);
        self.peers.iter().find(|(_, peer)| has_key(peer)).map(|(&id, _)| id)
    }

    /// Everyone who is connected, or whose place is held.
    pub(crate) fn accounts(&self) -> impl Iterator<Item = &Account> {
        let held = self.rooms.values().flat_map(Room::held_accounts);
        self.peers.values().filter_map(Peer::account).chain(held)
    }

    pub(crate) fn account(&self, key: PlayerKey) -> Option<&Account> {
        self.accounts().find(|account| account.key == key)
    }

    pub(crate) fn account_mut(&mut self, key: PlayerKey) -> Option<&mut Account> {
        let held = self.rooms.values_mut().flat_map(Room::held_accounts_mut);
        let connected = self.peers.values_mut().filter_map(Peer::account_mut);
        connected.chain(held).find(|account| account.key == key)
    }
}
