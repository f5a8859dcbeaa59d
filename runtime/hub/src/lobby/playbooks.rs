//! Decides who is offered the hub's playbook. A peer in a room is offered what that room needs.

use std::sync::Arc;

use setpiece_bots::MoveCatalog;
use setpiece_playbook::Playbook;
use setpiece_protocol::PeerId;
use setpiece_protocol::wire::HashBytes;

use crate::Hub;
use crate::room::Room;

impl Hub {
    /// Makes this the playbook of every new match, and of the running ones in tuning rooms.
    pub fn set_playbook(&mut self, playbook: Arc<Playbook>) {
        self.playbook = playbook;
        for peer in self.peers.values_mut().filter(|peer| peer.room.is_none()) {
            peer.offer_playbook(&self.playbook);
        }
        self.with_each_room(Room::offer_playbook);
    }

    /// Gives the bots the measured moves of the playbook. Without that, each match's bots measure
    /// them in their first tick, which takes longer than a tick has.
    pub fn set_catalog(&mut self, catalog: Option<Arc<MoveCatalog>>) {
        self.catalog = catalog;
    }

    pub(crate) fn on_playbook_loaded(&mut self, id: PeerId, hash: HashBytes) {
        let Some(peer) = self.peers.get_mut(&id) else { return };
        match peer.room {
            Some(room) => {
                _ = self.with_room(room, |room, context| room.on_playbook_loaded(id, hash, context))
            }
            None => peer.offer_playbook(&self.playbook),
        }
    }
}
