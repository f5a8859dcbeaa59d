//! The offer and the download of a playbook.

use serde::{Deserialize, Serialize};
use setpiece_playbook::limits::MAX_BINARY_BYTES;

use super::control::{ControlMessage, at_most};
use super::frame::Channel;
use crate::Violation;
use crate::limits::CHUNK_BYTES;

/// A playbook's hash.
pub type HashBytes = [u8; 32];

/// What a client says during a download.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum PlaybookRequest {
    /// Send this chunk. The server ignores a request that crossed a newer offer.
    Fetch {
        /// The offer's.
        serial: u32,
        /// Counted from 0.
        chunk: u32,
    },
    /// The client has loaded the playbook with this hash.
    Have(HashBytes),
}

impl ControlMessage<'_> for PlaybookRequest {
    const CHANNEL: Channel = Channel::Playbook;
}

/// The playbook that a client needs next.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlaybookOffer {
    /// Counts the offers on this connection.
    pub serial: u32,
    /// The playbook's hash.
    pub hash: HashBytes,
    /// The playbook's length.
    pub bytes: u32,
}

/// What a server says during a download.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum PlaybookUpdate<'a> {
    /// The client needs this playbook.
    Offer(PlaybookOffer),
    /// The next chunk that was asked for.
    Chunk(&'a [u8]),
}

impl<'a> ControlMessage<'a> for PlaybookUpdate<'a> {
    const CHANNEL: Channel = Channel::Playbook;

    fn check(&self) -> Result<(), Violation> {
        match self {
            Self::Offer(PlaybookOffer { bytes: 0, .. }) => {
                Err(Violation::Unexpected("the playbook is empty"))
            }
            Self::Offer(offer) => {
                at_most(offer.bytes as usize, MAX_BINARY_BYTES, "bytes in a playbook")
            }
            Self::Chunk(bytes) => at_most(bytes.len(), CHUNK_BYTES, "bytes in a chunk"),
        }
    }
}
