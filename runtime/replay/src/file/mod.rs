//! The replay file: writing one as a match goes, and reading what there is of one.

pub(crate) mod blocks;
mod budget;
mod frames;

use serde::de::DeserializeOwned;

use self::blocks::{BlockReader, BlockWriter, HEAD, Tag};
pub use self::blocks::{FileKind, ReadError};
use self::budget::EventBudget;
use crate::limits::{FLUSH_TICKS, MAX_EVENTS, MAX_FRAMES, MAX_TICKS};
use crate::{CapturedTick, ReplayEvent, ReplayFrame, ReplayHeader, ReplaySound};

const FRAMES: Tag = *b"POSE";
const EVENTS: Tag = *b"EVNT";
const SOUNDS: Tag = *b"SOND";

/// Events or sounds in one block, which keeps it far below the limit on JSON.
const BLOCK_ITEMS: usize = 512;

/// Writes a replay file a second at a time.
#[derive(Debug)]
pub struct ReplayWriter {
    blocks: BlockWriter,
    previous: ReplayFrame,
    frames: Vec<u8>,
    events: Vec<ReplayEvent>,
    sounds: Vec<ReplaySound>,
    flushed_at: u32,
    budget: EventBudget,
}

impl ReplayWriter {
    /// Starts a file. Each frame must have a pose for each of the header's cast.
    pub fn new(header: &ReplayHeader) -> Self {
        let mut blocks = BlockWriter::new(FileKind::Replay);
        blocks.json(HEAD, header);
        let (frames, events, sounds) = Default::default();
        let (previous, budget) = (frames::blank(header), EventBudget::new(MAX_EVENTS));
        Self { blocks, previous, frames, events, sounds, flushed_at: 0, budget }
    }

    /// Adds one tick.
    pub fn add(&mut self, captured: &CapturedTick) {
        self.events
            .extend(captured.events.iter().filter(|it| self.budget.take_event(it.kind)).cloned());
        self.sounds.extend(captured.sounds.iter().filter(|_| self.budget.take_sound()).cloned());
        if let Some(frame) = &captured.frame {
            self.add_frame(frame);
        }
    }

    /// Takes the bytes that are ready. Those taken so far always play, as a file cut short.
    pub fn drain(&mut self) -> Vec<u8> {
        self.blocks.drain()
    }

    /// Ends the file, and returns all of it that has not been drained.
    pub fn finish(mut self) -> Vec<u8> {
        self.flush();
        self.blocks.finish()
    }

    fn add_frame(&mut self, frame: &ReplayFrame) {
        frames::write(&self.previous, frame, &mut self.frames);
        self.previous.clone_from(frame);
        if frame.tick.saturating_sub(self.flushed_at) >= FLUSH_TICKS {
            self.flush();
        }
    }

    fn flush(&mut self) {
        // Frames go last, so that a cut never leaves frames without their events.
        self.events.chunks(BLOCK_ITEMS).for_each(|events| self.blocks.json(EVENTS, events));
        self.sounds.chunks(BLOCK_ITEMS).for_each(|sounds| self.blocks.json(SOUNDS, sounds));
        if !self.frames.is_empty() {
            self.blocks.block(FRAMES, &self.frames);
        }
        self.frames.clear();
        self.events.clear();
        self.sounds.clear();
        self.flushed_at = self.previous.tick;
    }
}

/// A match or a clip, ready to play. It has at least one frame.
#[derive(Clone, Debug, PartialEq)]
pub struct Replay {
    header: ReplayHeader,
    frames: Vec<ReplayFrame>,
    events: Vec<ReplayEvent>,
    sounds: Vec<ReplaySound>,
    cut_short: bool,
}

impl Replay {
    /// Puts a replay together, leaving out the events and sounds that are outside its frames.
    pub(crate) fn new(
        header: ReplayHeader,
        frames: Vec<ReplayFrame>,
        mut events: Vec<ReplayEvent>,
        mut sounds: Vec<ReplaySound>,
    ) -> Option<Self> {
        let span = frames.first()?.tick..=frames.last()?.tick;
        events.retain(|event| span.contains(&event.tick));
        sounds.retain(|sound| span.contains(&sound.tick));
        events.sort_by_key(|event| event.tick);
        sounds.sort_by_key(|sound| sound.tick);
        Some(Self { header, frames, events, sounds, cut_short: false })
    }

    /// The same footage under another header, with `extra` among its events.
    pub(crate) fn with_header(
        mut self,
        header: ReplayHeader,
        extra: Option<ReplayEvent>,
    ) -> Option<Self> {
        self.events.extend(extra);
        Self::new(header, self.frames, self.events, self.sounds)
    }

    /// Reads a replay file, or as much as there is of one that was [cut short](Self::is_cut_short).
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ReadError> {
        let mut blocks = BlockReader::new(FileKind::Replay, bytes)?;
        let header: ReplayHeader = blocks::json(blocks.expect(HEAD)?)?;
        if !header.is_within_limits() {
            return Err(ReadError::invalid("its pitch or its cast is past the limit"));
        }
        let blank = frames::blank(&header);
        let (mut all, mut events, mut sounds) = (Vec::<ReplayFrame>::new(), Vec::new(), Vec::new());
        while let Some((tag, mut payload)) = blocks.next()? {
            match tag {
                FRAMES => {
                    while !payload.is_empty() {
                        let frame = frames::read(all.last().unwrap_or(&blank), &mut payload)?;
                        if all.last().is_some_and(|last| last.tick >= frame.tick) {
                            return Err(ReadError::invalid("its frames are out of order"));
                        } else if all.len() == MAX_FRAMES || frame.tick > MAX_TICKS {
                            return Err(ReadError::too_long());
                        }
                        all.push(frame);
                    }
                }
                EVENTS => append(&mut events, payload)?,
                SOUNDS => append(&mut sounds, payload)?,
                // A later release may add blocks that a replay can do without.
                _ => {}
            }
        }
        let is_cast =
            |event: &ReplayEvent| event.player.is_none() || header.look(event.player).is_some();
        if !events.iter().all(is_cast) {
            return Err(ReadError::invalid("an event names a player who is not in the cast"));
        }
        let replay = Self::new(header, all, events, sounds).ok_or(ReadError::Empty)?;
        Ok(Self { cut_short: !blocks.is_whole(), ..replay })
    }

    /// This replay as a whole file of the newest version.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut writer = ReplayWriter::new(&self.header);
        self.frames.iter().for_each(|frame| writer.add_frame(frame));
        (writer.events, writer.sounds) = (self.events.clone(), self.sounds.clone());
        writer.finish()
    }

    /// The ground, the clubs and the cast.
    pub fn header(&self) -> &ReplayHeader {
        &self.header
    }

    /// The frames, in order.
    pub fn frames(&self) -> &[ReplayFrame] {
        &self.frames
    }

    /// The frame that it starts with.
    pub fn first_frame(&self) -> &ReplayFrame {
        &self.frames[0]
    }

    /// The frame that it ends with.
    pub fn last_frame(&self) -> &ReplayFrame {
        &self.frames[self.frames.len() - 1]
    }

    /// The position in [`frames`](Self::frames) of the one that is showing at a tick.
    pub fn frame_at(&self, tick: u32) -> usize {
        self.frames.partition_point(|frame| frame.tick <= tick).saturating_sub(1)
    }

    /// What happened, in order.
    pub fn events(&self) -> &[ReplayEvent] {
        &self.events
    }

    /// What was heard, in order.
    pub fn sounds(&self) -> &[ReplaySound] {
        &self.sounds
    }

    /// Whether the file stopped before its end, as after a crash or while a match is still on.
    pub fn is_cut_short(&self) -> bool {
        self.cut_short
    }
}

fn append<T: DeserializeOwned>(all: &mut Vec<T>, payload: &[u8]) -> Result<(), ReadError> {
    all.extend(blocks::json::<Vec<T>>(payload)?);
    if all.len() > MAX_EVENTS {
        return Err(ReadError::Invalid(format!("it has over {MAX_EVENTS} events or sounds")));
    }
    Ok(())
}
