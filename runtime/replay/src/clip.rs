//! A clip, as a server keeps and sends it.

use std::sync::Arc;

use miniz_oxide::deflate::{CompressionLevel, compress_to_vec};
use miniz_oxide::inflate::decompress_to_vec_with_limit;
use serde::{Deserialize, Serialize};

use crate::Replay;
use crate::limits::{FRAME_INTERVAL, MAX_CLIP_BYTES, RING_TICKS};

/// One clip of a match. They count up from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ClipId(pub u32);

/// Why a clip is worth watching now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ClipReason {
    /// It shows a goal.
    Goal,
    /// It shows the call that is being voted on.
    Review,
}

/// A few seconds that have been frozen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clip {
    /// Which clip.
    pub id: ClipId,
    /// What it was last wanted for.
    pub reason: ClipReason,
    /// The clip as a deflated replay file, which halves what a room holds and sends.
    pub packed: Arc<[u8]>,
}

impl Clip {
    /// Makes a clip, unless it would be past the limit.
    pub(crate) fn pack(id: ClipId, reason: ClipReason, replay: Replay) -> Option<Self> {
        let file = replay.to_bytes();
        // So that the compressor's tables can take the place of the frames.
        drop(replay);
        let packed = compress_to_vec(&file, CompressionLevel::DefaultLevel as u8);
        let fits = file.len().max(packed.len()) <= MAX_CLIP_BYTES;
        fits.then(|| Self { id, reason, packed: packed.into() })
    }

    /// Opens what [`packed`](Self::packed) held, unless it is damaged or longer than a clip can be.
    pub fn unpack(packed: &[u8]) -> Option<Replay> {
        let file = decompress_to_vec_with_limit(packed, MAX_CLIP_BYTES).ok()?;
        let is_short = |it: &Replay| it.frames().len() <= (RING_TICKS / FRAME_INTERVAL) as usize;
        Replay::from_bytes(&file).ok().filter(is_short)
    }
}

#[cfg(test)]
mod tests {
    use setpiece_playbook::Draft;
    use setpiece_sim::{Game, Setup};

    use super::*;
    use crate::{ReplayFrame, ReplayHeader};

    #[test]
    fn a_clip_that_inflates_past_the_limit_is_neither_made_nor_opened() {
        let playbook = Draft::one_of_each_kind().build().unwrap();
        let mut header = ReplayHeader::new(&Game::new(playbook.into(), Setup::even(1)).unwrap());
        header.cast.clear();
        for (length, fits) in [(MAX_CLIP_BYTES - 2000, true), (MAX_CLIP_BYTES, false)] {
            header.title = "a".repeat(length);
            let replay =
                Replay::new(header.clone(), vec![ReplayFrame::default()], vec![], vec![]).unwrap();
            let forged = compress_to_vec(&replay.to_bytes(), 1);
            assert_eq!(Clip::unpack(&forged).as_ref(), fits.then_some(&replay));
            assert_eq!(Clip::pack(ClipId(1), ClipReason::Goal, replay).is_some(), fits);
        }
    }
}
