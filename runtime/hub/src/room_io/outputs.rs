//! What a room asks the hub to send, note and store.

use std::ops::Range;
use std::sync::Arc;

use setpiece_playbook::Playbook;
use setpiece_protocol::wire::ControlMessage;
use setpiece_protocol::{Member, PeerId, Refusal, Removal, RoomId, Tenure};
use setpiece_replay::Clip;

use crate::{HubEvent, InputCounts};

/// The outputs of one call into a room. The hub applies each list in order, and empties it.
#[derive(Debug, Default)]
pub(crate) struct RoomOutputs {
    pub to_peers: Vec<(PeerId, PeerOutput)>,
    /// The encoded messages that the ranges in `to_peers` point into. A broadcast is here once.
    pub bytes: Vec<u8>,
    pub events: Vec<HubEvent>,
    pub recording_chunks: Vec<RecordingChunk>,
    /// What to add to the hub's totals.
    pub input_counts: InputCounts,
}

/// Something for one peer.
#[derive(Debug)]
pub(crate) enum PeerOutput {
    /// Frames for its reliable lane.
    Frames(Range<usize>),
    /// Frames for its reliable lane, which it misses if it has `max_backlog` bytes unread.
    DroppableFrames { range: Range<usize>, max_backlog: usize },
    /// Its next datagram.
    Datagram(Range<usize>),
    /// It is now a member of this room.
    Joined(RoomId),
    /// The room has put it out.
    Removed(Removal),
    /// Its copy of the roster is out of date.
    RosterChanged,
    /// It is to be offered this playbook, unless that was its last offer.
    NeedsPlaybook(Arc<Playbook>),
    /// A clip that has just been made.
    NewClip(Clip),
    /// The answer to its request for every clip.
    KeptClips(Vec<Clip>),
    /// An appeal that it made earlier is refused.
    Refused(Refusal),
    /// One of its claims drifted too far, which goes on its player's record.
    DriftWarning { flagged: bool },
}

/// The next second of one match's files. Each is to be appended to what came before.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RecordingChunk {
    /// Where the match is played.
    pub room: RoomId,
    /// The match's seed, which no other match of this hub has.
    pub seed: u64,
    /// The tenure of the match's most established player.
    pub tenure: Tenure,
    /// Whether the files start here.
    pub is_first: bool,
    /// Whether no more will come.
    pub is_last: bool,
    /// Bytes of the replay.
    pub replay: Vec<u8>,
    /// Bytes of the input log.
    pub inputs: Vec<u8>,
}

impl RoomOutputs {
    pub fn push(&mut self, to: PeerId, output: PeerOutput) {
        self.to_peers.push((to, output));
    }

    pub fn send<'a>(&mut self, to: PeerId, message: &impl ControlMessage<'a>) {
        let range = self.store(&message.to_frame());
        self.push(to, PeerOutput::Frames(range));
    }

    /// Sends frames to every member who is connected.
    pub fn broadcast(&mut self, members: &[Member], frames: &[u8]) {
        if !frames.is_empty() {
            let range = self.store(frames);
            self.push_to_each(members, || PeerOutput::Frames(range.clone()));
        }
    }

    /// As [`Self::broadcast`], for frames that a member with `max_backlog` bytes unread misses.
    pub fn broadcast_droppable<'a>(
        &mut self,
        members: impl IntoIterator<Item = &'a Member>,
        frames: &[u8],
        max_backlog: usize,
    ) {
        let range = self.store(frames);
        self.push_to_each(members, || PeerOutput::DroppableFrames {
            range: range.clone(),
            max_backlog,
        });
    }

    /// Adds an output for each of these members who is connected.
    pub fn push_to_each<'a>(
        &mut self,
        members: impl IntoIterator<Item = &'a Member>,
        output: impl Fn() -> PeerOutput,
    ) {
        let connected = members.into_iter().filter(|member| !member.away);
        self.to_peers.extend(connected.map(|member| (member.peer, output())));
    }

    fn store(&mut self, frames: &[u8]) -> Range<usize> {
        let start = self.bytes.len();
        self.bytes.extend_from_slice(frames);
        start..self.bytes.len()
    }
}
