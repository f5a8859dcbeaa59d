//! Calls into a room: gives it its context, applies its outputs, and contains a panic in it.
//!
//! A room can change only itself, the counters of [`MatchIds`](crate::room_io::MatchIds) and its
//! list of outputs. A panic leaves the last two valid, so the other rooms can play on.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use setpiece_protocol::{PeerId, Refusal, Removal, RoomId};

use crate::room::Room;
use crate::room_io::{PeerOutput, RoomContext, RoomOutputs};
use crate::{Hub, HubEvent};

impl Hub {
    /// Runs `act` on a room and applies its outputs. The room is removed if it empties or panics.
    pub(crate) fn with_room<T>(
        &mut self,
        id: RoomId,
        act: impl FnOnce(&mut Room, &mut RoomContext<'_>) -> T,
    ) -> Option<T> {
        self.catch_room_panic(id, |hub| {
            let (room, mut context) = hub.room_and_context(id)?;
            let result = act(room, &mut context);
            if room.roster().members.is_empty() {
                hub.rooms.remove(&id);
            }
            hub.apply_room_outputs();
            Some(result)
        })?
    }

    /// Puts a peer's request to the room that it is in. If that panics, the peer is told of the
    /// crash and gets no refusal.
    pub(crate) fn with_room_of(
        &mut self,
        peer: PeerId,
        act: impl FnOnce(&mut Room, &mut RoomContext<'_>) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let room = self.peers.get(&peer).and_then(|peer| peer.room).ok_or(Refusal::NotInRoom)?;
        self.with_room(room, act).unwrap_or(Ok(()))
    }

    pub(crate) fn with_each_room(&mut self, act: impl Fn(&mut Room, &mut RoomContext<'_>)) {
        self.for_each_room(|hub, id| _ = hub.with_room(id, &act));
    }

    /// Visits the rooms, the oldest first. `visit` may remove any of them.
    pub(crate) fn for_each_room(&mut self, visit: impl Fn(&mut Self, RoomId)) {
        let mut from = RoomId(0);
        while let Some((&id, _)) = self.rooms.range(from..).next() {
            visit(self, id);
            from = RoomId(id.0 + 1);
        }
    }

    /// Runs `act`. If it panics, this room is taken to be broken, and is removed.
    pub(crate) fn catch_room_panic<T>(
        &mut self,
        id: RoomId,
        act: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        let panic = match catch_unwind(AssertUnwindSafe(|| act(self))) {
            Ok(result) => return Some(result),
            Err(panic) => panic,
        };
        if let Some((room, mut context)) = self.room_and_context(id) {
            // The input log is how the bug will be found, so it is ended if that can be done.
            let _ = catch_unwind(AssertUnwindSafe(|| room.finish_recording(&mut context)));
        }
        // What the room put out before the panic still stands.
        self.apply_room_outputs();
        self.events.push(HubEvent::RoomCrashed { room: id, message: panic_message(&*panic) });
        self.remove_room(id, &Removal::Crashed);
        None
    }

    /// Removes a room, and sends its members back to the list of rooms.
    pub(crate) fn remove_room(&mut self, room: RoomId, why: &Removal) {
        self.rooms.remove(&room);
        // The peers say who was in it, since a broken room's roster cannot be trusted.
        for peer in self.peers.values_mut().filter(|peer| peer.room == Some(room)) {
            peer.remove_from_room(why.clone(), &self.playbook);
        }
    }

    fn room_and_context(&mut self, id: RoomId) -> Option<(&mut Room, RoomContext<'_>)> {
        let context = RoomContext {
            config: &self.config,
            playbook: &self.playbook,
            catalog: self.catalog.as_ref(),
            now: self.now,
            draining: self.draining,
            queued_recording_chunks: self.recording_chunks.len(),
            ids: &mut self.match_ids,
            out: &mut self.room_outputs,
        };
        Some((self.rooms.get_mut(&id)?, context))
    }

    fn apply_room_outputs(&mut self) {
        let RoomOutputs { to_peers, bytes, events, recording_chunks, input_counts } =
            &mut self.room_outputs;
        for (id, output) in to_peers.drain(..) {
            let Some(peer) = self.peers.get_mut(&id) else { continue };
            match output {
                PeerOutput::Frames(range) => peer.outbox.send_bytes(&bytes[range]),
                PeerOutput::DroppableFrames { range, max_backlog } => {
                    if peer.outbox.backlog() < max_backlog {
                        peer.outbox.send_bytes(&bytes[range]);
                    }
                }
                // Its exact size lets the transport take it over with no second allocation.
                PeerOutput::Datagram(range) => {
                    peer.outbox.new_datagram(range.len()).extend_from_slice(&bytes[range]);
                }
                PeerOutput::Joined(room) => peer.room = Some(room),
                PeerOutput::Removed(why) => peer.remove_from_room(why, &self.playbook),
                PeerOutput::RosterChanged => peer.roster_is_stale = true,
                PeerOutput::NeedsPlaybook(playbook) => peer.offer_playbook(&playbook),
                PeerOutput::NewClip(clip) => peer.clips.push(&clip),
                PeerOutput::KeptClips(clips) => peer.clips.fetch(&clips),
                PeerOutput::Refused(refusal) => peer.refuse(refusal),
                PeerOutput::DriftWarning { flagged } => {
                    if let Some(account) = peer.account_mut() {
                        account.conduct.drift_warnings += 1;
                        account.conduct.flags += u64::from(flagged);
                    }
                }
            }
        }
        bytes.clear();
        events.drain(..).for_each(|event| self.events.push(event));
        self.recording_chunks.extend(recording_chunks.drain(..));
        self.input_counts += std::mem::take(input_counts);
    }
}

fn panic_message(panic: &(dyn Any + Send)) -> String {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message").to_owned()
}
