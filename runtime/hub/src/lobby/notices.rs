//! Sends notices, to one peer or to everyone who is admitted.

use setpiece_protocol::wire::{ControlMessage, LobbyUpdate};
use setpiece_protocol::{Line, Notice, PeerId};

use crate::Hub;

impl Hub {
    /// Shows a line to everyone who is connected.
    pub fn announce(&mut self, text: &Line) {
        self.notify_everyone(Notice::Announcement(text.clone()));
    }

    pub(crate) fn notify_everyone(&mut self, notice: Notice) {
        let frame = LobbyUpdate::Notice(notice).to_frame();
        for peer in self.peers.values_mut().filter(|peer| peer.account().is_some()) {
            peer.outbox.send_bytes(&frame);
        }
    }

    pub(crate) fn notify(&mut self, id: PeerId, notice: Notice) {
        if let Some(peer) = self.peers.get_mut(&id) {
            peer.outbox.send(&LobbyUpdate::Notice(notice));
        }
    }
}
