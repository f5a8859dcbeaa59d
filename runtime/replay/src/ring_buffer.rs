//! The last 32 seconds of a match.

use std::collections::VecDeque;

use crate::limits::{MAX_RING_EVENTS, RING_TICKS};
use crate::{CapturedTick, Replay, ReplayEvent, ReplayFrame, ReplayHeader, ReplaySound};

/// A buffer of frames, events and sounds that forgets the oldest as the newest arrive.
#[derive(Debug, Default)]
pub struct RingBuffer {
    frames: VecDeque<ReplayFrame>,
    events: VecDeque<ReplayEvent>,
    sounds: VecDeque<ReplaySound>,
}

impl RingBuffer {
    /// Adds the next tick of the match.
    pub fn add(&mut self, captured: CapturedTick) {
        self.frames.extend(captured.frame);
        self.events.extend(captured.events);
        self.sounds.extend(captured.sounds);
        let newest = self.frames.back().map_or(0, |frame| frame.tick);
        let oldest = newest.saturating_sub(RING_TICKS);
        while self.frames.pop_front_if(|frame| frame.tick < oldest).is_some() {}
        forget(&mut self.events, |event| event.tick < oldest);
        forget(&mut self.sounds, |sound| sound.tick < oldest);
    }

    /// A copy of what there is from a tick on.
    pub fn cut(&self, header: ReplayHeader, from: u32) -> Option<Replay> {
        let frames = self.frames.iter().filter(|frame| frame.tick >= from).cloned().collect();
        Replay::new(header, frames, self.events.clone().into(), self.sounds.clone().into())
    }
}

fn forget<T>(items: &mut VecDeque<T>, is_old: impl Fn(&T) -> bool) {
    let old = items.iter().take_while(|item| is_old(item)).count();
    items.drain(..old.max(items.len().saturating_sub(MAX_RING_EVENTS)));
}
