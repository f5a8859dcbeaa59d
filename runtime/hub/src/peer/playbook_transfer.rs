//! Offers one peer the playbook that it needs, and serves its download.

use std::sync::Arc;

use setpiece_playbook::Playbook;
use setpiece_protocol::limits::CHUNK_BYTES;
use setpiece_protocol::wire::{HashBytes, PlaybookOffer, PlaybookUpdate};
use setpiece_protocol::{Outbox, Violation};

#[derive(Debug, Default)]
pub(crate) struct PlaybookTransfer {
    /// The playbook that the peer last said it has loaded.
    pub loaded: Option<HashBytes>,
    /// Shared with the hub, so a download costs only the chunks on their way.
    offered: Option<Arc<Playbook>>,
    offer_serial: u32,
    unanswered_offers: u32,
    next_chunk: u32,
}

impl PlaybookTransfer {
    /// Sends an offer, unless the last was of the same playbook.
    pub fn offer(&mut self, playbook: &Arc<Playbook>, outbox: &mut Outbox) {
        let hash = playbook.hash();
        if self.offered.as_ref().is_some_and(|offered| offered.hash() == hash) {
            return;
        }
        self.offered = Some(Arc::clone(playbook));
        self.offer_serial = self.offer_serial.wrapping_add(1);
        self.unanswered_offers = self.unanswered_offers.saturating_add(1);
        self.next_chunk = 0;
        let bytes = playbook.as_bytes().len() as u32;
        outbox.send(&PlaybookUpdate::Offer(PlaybookOffer {
            serial: self.offer_serial,
            hash: hash.0,
            bytes,
        }));
    }

    /// Notes that the peer has loaded a playbook, which it may say once for each offer. That
    /// message is not metered and changes a roster, so with no limit it could stop every countdown.
    pub fn confirm(&mut self, hash: HashBytes) -> Result<(), Violation> {
        let unasked = Violation::Unexpected("each offer is answered once");
        self.unanswered_offers = self.unanswered_offers.checked_sub(1).ok_or(unasked)?;
        self.loaded = Some(hash);
        Ok(())
    }

    /// Answers a request for part of the playbook on offer.
    pub fn send_chunk(
        &mut self,
        serial: u32,
        chunk: u32,
        outbox: &mut Outbox,
    ) -> Result<(), Violation> {
        let Some(playbook) = self.offered.as_ref().filter(|_| serial == self.offer_serial) else {
            return Ok(());
        };
        // Otherwise a few bytes of requests could keep the server uploading for ever.
        if chunk != self.next_chunk {
            return Err(Violation::Unexpected("each chunk is fetched once, in order"));
        }
        self.next_chunk += 1;
        let bytes = playbook.as_bytes().chunks(CHUNK_BYTES).nth(chunk as usize);
        let bytes = bytes.ok_or(Violation::Unexpected("the playbook has no such chunk"))?;
        // A peer whose outbox has overflowed is about to be closed, so the copy is skipped.
        if outbox.check().is_ok() {
            outbox.send(&PlaybookUpdate::Chunk(bytes));
        }
        Ok(())
    }
}
