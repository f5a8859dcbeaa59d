//! One connection as the hub sees it: its handshake, its queues and its copy of the playbook.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use setpiece_playbook::Playbook;

use super::clips::ClipQueue;
use crate::close::Violation;
use crate::limits::{CHUNK_BYTES, HELLO_TIMEOUT, LIST_INTERVAL};
use crate::wire::control::{HashBytes, Offer, PlaybookNews};
use crate::wire::frame::Inbox;
use crate::wire::preamble::{self, PREAMBLE_BYTES};
use crate::{Close, CloseCode, Name, Outbox, PeerId, RoomId};

pub(super) type Peers = BTreeMap<PeerId, Peer>;

#[derive(Debug, Default)]
pub(super) struct Peer {
    pub inbox: Inbox,
    pub outbox: Outbox,
    /// Set by its hello.
    pub name: Option<Name>,
    pub room: Option<RoomId>,
    /// The playbook that it last said it holds.
    pub holds: Option<HashBytes>,
    pub wants_list: bool,
    /// Whether its room has changed since it was last sent the roster.
    pub roster_is_stale: bool,
    pub clips: ClipQueue,
    pub closed: Option<Close>,
    connected_at: Duration,
    preamble: Vec<u8>,
    /// Shared with the hub, so a download costs only the chunks on their way.
    offered: Option<Arc<Playbook>>,
    offer_serial: u32,
    next_chunk: u32,
    next_list_at: Duration,
}

impl Peer {
    pub fn new(now: Duration) -> Self {
        Self { connected_at: now, ..Self::default() }
    }

    pub fn is_open(&self) -> bool {
        self.closed.is_none()
    }

    /// Takes what is left of the preamble off the front of `bytes`, and checks it once it is whole.
    pub fn after_preamble<'a>(&mut self, bytes: &'a [u8]) -> Result<&'a [u8], Violation> {
        let missing = PREAMBLE_BYTES - self.preamble.len();
        let (part, rest) = bytes.split_at(missing.min(bytes.len()));
        self.preamble.extend_from_slice(part);
        if missing > 0 && part.len() == missing {
            preamble::check(&self.preamble)?;
        }
        Ok(rest)
    }

    /// Fails if the peer has kept the hub waiting too long, to hear from it or to be heard.
    pub fn check(&self, now: Duration) -> Result<(), Close> {
        if self.name.is_none() && now >= self.connected_at + HELLO_TIMEOUT {
            let reason = format!("no hello came within {} s", HELLO_TIMEOUT.as_secs());
            return Err(Close::new(CloseCode::SILENT, reason));
        }
        self.outbox.check()
    }

    /// Whether to send it the list of rooms now.
    pub fn take_list_turn(&mut self, now: Duration) -> bool {
        let due = self.wants_list && now >= self.next_list_at;
        if due {
            (self.wants_list, self.next_list_at) = (false, now + LIST_INTERVAL);
        }
        due
    }

    /// Tells the peer that it needs this playbook, unless it knows. Returns whether it holds it.
    pub fn offer(&mut self, playbook: &Arc<Playbook>) -> bool {
        let hash = playbook.hash();
        let is_news = self.offered.as_ref().is_none_or(|offered| offered.hash() != hash);
        if is_news && self.name.is_some() {
            self.offered = Some(Arc::clone(playbook));
            self.offer_serial = self.offer_serial.wrapping_add(1);
            self.next_chunk = 0;
            let bytes = playbook.as_bytes().len() as u32;
            let offer = Offer { serial: self.offer_serial, hash: hash.0, bytes };
            self.outbox.send(&PlaybookNews::Offer(offer));
        }
        self.holds == Some(hash.0)
    }

    /// Answers a request for part of the playbook on offer.
    pub fn send_chunk(&mut self, serial: u32, chunk: u32) -> Result<(), Violation> {
        let Some(playbook) = self.offered.as_ref().filter(|_| serial == self.offer_serial) else {
            return Ok(());
        };
        // So a few bytes of requests cannot keep the server uploading for ever.
        if chunk != self.next_chunk {
            return Err(Violation::Unexpected("each chunk is fetched once, in order"));
        }
        self.next_chunk += 1;
        let bytes = playbook.as_bytes().chunks(CHUNK_BYTES).nth(chunk as usize);
        let bytes = bytes.ok_or(Violation::Unexpected("the playbook has no such chunk"))?;
        // A peer that asks for more than it reads is on its way out, and is not worth the copy.
        if self.outbox.check().is_ok() {
            self.outbox.send(&PlaybookNews::Chunk(bytes));
        }
        Ok(())
    }
}
