//! The playbooks that a client holds, and the download of one that it lacks.

use std::collections::VecDeque;
use std::sync::Arc;

use setpiece_playbook::Playbook;
use setpiece_protocol::limits::{CHUNK_BYTES, CHUNKS_IN_FLIGHT, KEPT_PLAYBOOKS};
use setpiece_protocol::wire::{HashBytes, PlaybookOffer, PlaybookRequest};
use setpiece_protocol::{Outbox, Violation};

#[derive(Debug)]
pub(crate) struct PlaybookCache {
    /// The most recently offered is last.
    kept: VecDeque<Arc<Playbook>>,
    offer: Option<PlaybookOffer>,
    /// What has arrived of an offer that is not in `kept`.
    download: Option<Vec<u8>>,
}

impl PlaybookCache {
    pub fn new(playbook: Option<Arc<Playbook>>) -> Self {
        Self { kept: playbook.into_iter().collect(), offer: None, download: None }
    }

    pub fn find(&self, hash: HashBytes) -> Option<&Arc<Playbook>> {
        self.kept.iter().find(|playbook| playbook.hash().0 == hash)
    }

    pub fn wanted(&self) -> Option<&Arc<Playbook>> {
        self.find(self.offer?.hash)
    }

    /// Returns the offered playbook if it is here, and otherwise starts to fetch it.
    pub fn on_offer(&mut self, offer: PlaybookOffer, outbox: &mut Outbox) -> Option<Arc<Playbook>> {
        (self.offer, self.download) = (Some(offer), None);
        if let Some(playbook) = self.wanted().cloned() {
            return Some(self.keep(playbook, outbox));
        }
        self.download = Some(Vec::new());
        (0..CHUNKS_IN_FLIGHT).for_each(|chunk| fetch(offer, chunk, outbox));
        None
    }

    /// Returns the playbook if this chunk completes it.
    pub fn on_chunk(
        &mut self,
        chunk: &[u8],
        outbox: &mut Outbox,
    ) -> Result<Option<Arc<Playbook>>, Violation> {
        let (Some(offer), Some(bytes)) = (self.offer, &mut self.download) else {
            return Err(Violation::Unexpected("no chunk was asked for"));
        };
        let missing = offer.bytes as usize - bytes.len();
        if chunk.len() != missing.min(CHUNK_BYTES) {
            return Err(Violation::Unexpected("a chunk has the wrong length"));
        }
        // Each chunk in lets one more be asked for, so the server never holds more than a few.
        fetch(offer, bytes.len() / CHUNK_BYTES + CHUNKS_IN_FLIGHT, outbox);
        bytes.extend_from_slice(chunk);
        if chunk.len() < missing {
            return Ok(None);
        }
        let playbook = Playbook::from_bytes(bytes)?;
        if playbook.hash().0 != offer.hash {
            return Err(Violation::Unexpected("the playbook is not the one that was offered"));
        }
        self.download = None;
        Ok(Some(self.keep(Arc::new(playbook), outbox)))
    }

    fn keep(&mut self, playbook: Arc<Playbook>, outbox: &mut Outbox) -> Arc<Playbook> {
        self.kept.retain(|kept| kept.hash() != playbook.hash());
        if self.kept.len() == KEPT_PLAYBOOKS {
            self.kept.pop_front();
        }
        self.kept.push_back(Arc::clone(&playbook));
        outbox.send(&PlaybookRequest::Have(playbook.hash().0));
        playbook
    }
}

fn fetch(offer: PlaybookOffer, chunk: usize, outbox: &mut Outbox) {
    if chunk * CHUNK_BYTES < offer.bytes as usize {
        outbox.send(&PlaybookRequest::Fetch { serial: offer.serial, chunk: chunk as u32 });
    }
}
