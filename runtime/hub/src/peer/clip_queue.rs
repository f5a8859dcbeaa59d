//! Sends one peer its clips a little at a time, so that they never hold up the match.

use std::collections::VecDeque;
use std::sync::Arc;

use setpiece_protocol::Outbox;
use setpiece_protocol::limits::CLIP_BYTES_PER_TICK;
use setpiece_protocol::wire::ClipUpdate;
use setpiece_replay::Clip;
use setpiece_replay::limits::MAX_CLIPS;

/// A clip's bytes are shared with the room and with every other peer that waits for them.
#[derive(Debug, Default)]
pub(crate) struct ClipQueue {
    /// A clip that has been announced, and how much of it has gone.
    sending: Option<(Arc<[u8]>, usize)>,
    waiting: VecDeque<Clip>,
    /// Whether those that wait include the answer to a request for all of them.
    is_fetching: bool,
}

impl ClipQueue {
    /// Puts a clip ahead of those that wait, since the newest is the one being talked about.
    pub fn push(&mut self, clip: &Clip) {
        self.waiting.retain(|other| !Arc::ptr_eq(&other.packed, &clip.packed));
        self.waiting.push_front(clip.clone());
        self.waiting.truncate(MAX_CLIPS);
    }

    /// Queues every kept clip. Asking again while some of them still wait costs nothing.
    pub fn fetch(&mut self, kept: &[Clip]) {
        if !self.is_fetching {
            kept.iter().for_each(|clip| self.push(clip));
            self.is_fetching = !self.waiting.is_empty();
        }
    }

    /// Sends this tick's share, unless the peer is behind with its reading.
    pub fn send(&mut self, outbox: &mut Outbox) {
        if outbox.backlog() > CLIP_BYTES_PER_TICK {
            return;
        }
        if self.sending.is_none()
            && let Some(Clip { id, reason, packed, .. }) = self.waiting.pop_front()
        {
            outbox.send(&ClipUpdate::Start { id, reason, bytes: packed.len() as u32 });
            self.sending = Some((packed, 0));
            self.is_fetching &= !self.waiting.is_empty();
        }
        if let Some((file, sent)) = self.sending.take() {
            let end = file.len().min(sent + CLIP_BYTES_PER_TICK);
            outbox.send(&ClipUpdate::Chunk(&file[sent..end]));
            self.sending = (end < file.len()).then_some((file, end));
        }
    }
}
