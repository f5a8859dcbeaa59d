//! Relays a member's chat to the room, or to their own side of it.

use setpiece_protocol::limits::MAX_BACKLOG_BYTES;
use setpiece_protocol::wire::{ChatRequest, ControlMessage};
use setpiece_protocol::{Chat, Member, PeerId, Refusal};

use super::Room;
use crate::HubEvent;
use crate::room_io::RoomContext;

/// A peer with this much unread misses chat, so that chat cannot overflow its outbox.
const CHAT_BACKLOG_BYTES: usize = MAX_BACKLOG_BYTES / 2;

impl Room {
    pub fn chat(
        &self,
        id: PeerId,
        say: ChatRequest,
        context: &mut RoomContext<'_>,
    ) -> Result<(), Refusal> {
        let roster = &self.roster;
        let speaker = roster.members.iter().find(|it| it.peer == id).ok_or(Refusal::NotInRoom)?;
        let ChatRequest { team_only, text } = say;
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
        context.out.broadcast_droppable(
            roster.members.iter().filter(hears),
            &frame,
            CHAT_BACKLOG_BYTES,
        );
        context.out.events.push(HubEvent::Chat { room, key, name, team_only, text });
        Ok(())
    }
}
