//! Records a whole match as a replay file, in memory.

use setpiece_sim::{self as sim, Game, State};

use crate::{FrameCapture, ReplayHeader, ReplayWriter};

/// A capture joined to a writer.
#[derive(Debug)]
pub struct MatchRecorder {
    capture: FrameCapture,
    writer: ReplayWriter,
}

impl MatchRecorder {
    /// Starts a file. The header's cast must be the match's line-up.
    pub fn new(header: &ReplayHeader) -> Self {
        Self { capture: FrameCapture::default(), writer: ReplayWriter::new(header) }
    }

    /// Call this after every step, with the state and the events that it left.
    pub fn record(&mut self, game: &Game, state: &State, events: &[sim::Event]) {
        self.writer.add(&self.capture.capture(game, state, events));
    }

    /// The whole file.
    pub fn finish(self) -> Vec<u8> {
        self.writer.finish()
    }
}
