//! The last 32 seconds of a match.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::limits::{MAX_RING_EVENTS, RING_TICKS};
use crate::{Event, Frame, Header, Replay, Sound, Take};

/// A buffer of frames, events and sounds that forgets the oldest as the newest arrive.
#[derive(Debug, Default)]
pub struct Ring {
    /// Shared with any [`since`](Self::since), since one is kept for every call that may be reviewed.
    frames: VecDeque<Arc<Frame>>,
    events: VecDeque<Event>,
    sounds: VecDeque<Sound>,
}

impl Ring {
    /// Adds the next tick of the match.
    pub fn add(&mut self, take: Take) {
        self.frames.extend(take.frame.map(Arc::new));
        self.events.extend(take.events);
        self.sounds.extend(take.sounds);
        let newest = self.frames.back().map_or(0, |frame| frame.tick);
        let oldest = newest.saturating_sub(RING_TICKS);
        while self.frames.pop_front_if(|frame| frame.tick < oldest).is_some() {}
        forget(&mut self.events, |event| event.tick < oldest);
        forget(&mut self.sounds, |sound| sound.tick < oldest);
    }

    /// The buffer as it is now, without the frames before a tick.
    pub(crate) fn since(&self, from: u32) -> Self {
        let frames = self.frames.iter().filter(|frame| frame.tick >= from).cloned().collect();
        Self { frames, events: self.events.clone(), sounds: self.sounds.clone() }
    }

    /// A copy of what there is from a tick on, with `extra` added to the events.
    pub fn cut(&self, header: Header, from: u32, extra: Option<Event>) -> Option<Replay> {
        let Self { frames, events, sounds } = self.since(from);
        let frames = frames.into_iter().map(Arc::unwrap_or_clone).collect();
        Replay::new(header, frames, events.into_iter().chain(extra).collect(), sounds.into())
    }
}

fn forget<T>(items: &mut VecDeque<T>, is_old: impl Fn(&T) -> bool) {
    let old = items.iter().take_while(|item| is_old(item)).count();
    items.drain(..old.max(items.len().saturating_sub(MAX_RING_EVENTS)));
}
