//! The download of a clip.

use serde::{Deserialize, Serialize};
use setpiece_replay::limits::MAX_CLIP_BYTES;
use setpiece_replay::{ClipId, ClipReason};

use super::control::{ControlMessage, at_most};
use super::frame::Channel;
use crate::Violation;

/// A part of a clip, from the server.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum ClipUpdate<'a> {
    /// The chunks that follow add up to a replay file of this many bytes.
    Start {
        /// Which clip of its match.
        id: ClipId,
        /// Why it is worth watching.
        reason: ClipReason,
        /// The length of the file.
        bytes: u32,
    },
    /// The next bytes of that file.
    Chunk(&'a [u8]),
}

impl<'a> ControlMessage<'a> for ClipUpdate<'a> {
    const CHANNEL: Channel = Channel::Clips;

    fn check(&self) -> Result<(), Violation> {
        match self {
            Self::Start { bytes, .. } => {
                at_most(*bytes as usize, MAX_CLIP_BYTES, "bytes in a clip")
            }
            Self::Chunk(_) => Ok(()),
        }
    }
}
