//! Puts a clip back together from its chunks.

use std::sync::Arc;

use setpiece_protocol::close::Violation;
use setpiece_protocol::wire::control::ClipNews;
use setpiece_replay::{Clip, ClipId, ClipReason};

use super::Event;

/// The clip that is on its way, with its length and the bytes so far.
#[derive(Debug, Default)]
pub(super) struct ClipInbox(Option<(ClipId, ClipReason, usize, Vec<u8>)>);

impl ClipInbox {
    /// Returns the clip that this completes.
    pub fn receive(&mut self, news: &ClipNews<'_>) -> Result<Option<Event>, Violation> {
        match (news, &mut self.0) {
            // The server gives up on a clip when the client leaves its room.
            (&ClipNews::Start { id, reason, bytes }, _) => {
                self.0 = Some((id, reason, bytes as usize, Vec::new()));
            }
            (ClipNews::Chunk(chunk), Some((.., length, file)))
                if file.len() + chunk.len() <= *length =>
            {
                file.extend_from_slice(chunk);
            }
            _ => return Err(Violation::Unexpected("a chunk belongs to no clip")),
        }
        let whole = self.0.take_if(|(.., length, file)| file.len() == *length);
        let Some((id, reason, _, file)) = whole else { return Ok(None) };
        let replay = Clip::unpack(&file).ok_or(Violation::Unexpected("a clip does not play"))?;
        Ok(Some(Event::Clip { id, reason, replay: Arc::new(replay) }))
    }
}
