//! Checks a member's cue and passes it on, or takes an official's choice for the spotlight.

use setpiece_protocol::guard::Unchecked;
use setpiece_protocol::limits::MAX_CUE_DISTANCE;
use setpiece_protocol::wire::cues::{CueRequest, CueUpdate};
use setpiece_protocol::wire::{ControlMessage, cues};
use setpiece_protocol::{Member, PeerId, Role, Violation};
use setpiece_sim::{PlayerId, State, Vec3};

use super::Replicator;
use crate::room_io::RoomOutputs;

/// A member with this much unread gets no cues, so that no sender can overflow a slow reader's
/// outbox.
const CUE_BACKLOG_BYTES: usize = 32 * 1024;

impl Replicator {
    /// An official's choice for the spotlight lasts only while the room has an official to undo it.
    pub fn check_spotlight(&mut self, members: &[Member]) {
        self.poses.chosen.take_if(|_| members.iter().all(|member| member.role != Role::Official));
    }

    /// Returns whether the request was valid. An invalid one is no violation: it may name a player
    /// who was sent off while it was on its way.
    pub fn cue(
        &mut self,
        from: PeerId,
        request: &CueRequest<'_>,
        state: &State,
        members: &[Member],
        out: &mut RoomOutputs,
    ) -> Result<bool, Violation> {
        let Some(sender) = members.iter().find(|member| member.peer == from) else {
            return Ok(false);
        };
        match *request {
            CueRequest::Send(bytes) => {
                let Ok(cue) = cues::decode(bytes)?.cue(Some(state)) else { return Ok(false) };
                let frame = CueUpdate::Cue(from, bytes).to_frame();
                let hears =
                    |member: &&Member| !cue.team_only || member.role.team() == sender.role.team();
                out.broadcast_droppable(members.iter().filter(hears), &frame, CUE_BACKLOG_BYTES);
            }
            CueRequest::Spotlight(player) => {
                let target =
                    |id| Unchecked::from(PlayerId(id)).target(state, Vec3::ZERO, MAX_CUE_DISTANCE);
                match player.map(target).transpose() {
                    Ok(chosen) if sender.role == Role::Official => self.poses.chosen = chosen,
                    _ => return Ok(false),
                }
            }
        }
        Ok(true)
    }
}
