//! Puts a clip back together from its chunks.

use std::sync::Arc;

use setpiece_protocol::Violation;
use setpiece_protocol::wire::ClipUpdate;
use setpiece_replay::{Clip, ClipId, ClipReason};

use crate::Event;

/// The clip that is on its way, with its length and the bytes so far.
#[derive(Debug, Default)]
pub(crate) struct ClipDownload(Option<(ClipId, ClipReason, usize, Vec<u8>)>);

impl ClipDownload {
    /// Returns the clip that this completes.
    pub fn receive(&mut self, update: &ClipUpdate<'_>) -> Result<Option<Event>, Violation> {
        match (update, &mut self.0) {
            // The server gives up on a clip when the client leaves its room.
            (&ClipUpdate::Start { id, reason, bytes }, _) => {
                self.0 = Some((id, reason, bytes as usize, Vec::new()));
            }
            (ClipUpdate::Chunk(chunk), Some((.., length, file)))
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
