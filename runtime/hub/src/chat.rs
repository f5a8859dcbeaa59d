//! Relays chat within a room, and the operator's word to everyone.

use setpiece_protocol::limits::MAX_BACKLOG_BYTES;
use setpiece_protocol::wire::control::Control;
use setpiece_protocol::wire::lobby::{LobbyNews, Say};
use setpiece_protocol::{Chat, Line, Member, Notice, PeerId, Refusal};

use crate::{Hub, HubEvent};

/// A peer with this much unread misses chat, so that nobody can talk them off the server.
const CHAT_BACKLOG_BYTES: usize = MAX_BACKLOG_BYTES / 2;

impl Hub {
    /// Shows a line to everyone who is connected.
    pub fn announce(&mut self, text: &Line) {
        self.tell_everyone(Notice::Announcement(text.clone()));
    }

    pub(crate) fn tell_everyone(&mut self, notice: Notice) {
        let frame = LobbyNews::Notice(notice).to_frame();
        for peer in self.peers.values_mut().filter(|peer| peer.account().is_some()) {
            peer.outbox.send_bytes(&frame);
        }
    }

    pub(crate) fn on_say(&mut self, id: PeerId, say: Say) -> Result<(), Refusal> {
        let Some(peer) = self.peers.get(&id) else { return Ok(()) };
        if let Some(term) = peer.account().and_then(|account| account.standing(self.now()).mute) {
            return Err(Refusal::Muted(term));
        }
        let room = peer.room.and_then(|room| self.rooms.get(&room));
        let roster = &room.ok_or(Refusal::NotInRoom)?.roster;
        let speaker = roster.members.iter().find(|it| it.peer == id).ok_or(Refusal::NotInRoom)?;
        let Say { team_only, text } = say;
        if text.as_str().is_empty() {
            return Ok(());
        }

        let (room, key, name) = (roster.room, speaker.key, speaker.name.clone());
        let frame = Chat::new(id, name.clone(), team_only, text.clone()).to_frame();
        let hears = |member: &&Member| match speaker.role.team() {
            _ if !team_only => true,
            Some(team) => member.role.team() == Some(team),
            None => member.role == speaker.role,
        };
        for member in roster.members.iter().filter(hears) {
            if let Some(peer) = self.peers.get_mut(&member.peer)
                && peer.outbox.backlog() < CHAT_BACKLOG_BYTES
            {
                peer.outbox.send_bytes(&frame);
            }
        }
        self.shared.events.push(HubEvent::Chat { room, key, name, team_only, text });
        Ok(())
    }
}
