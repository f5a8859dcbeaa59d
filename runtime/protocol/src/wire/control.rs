//! What the reliable lane's messages have in common: each is coded with postcard.
//! Variants are numbered in order.

use serde::{Deserialize, Serialize};

use super::frame::{self, Channel};
use crate::Violation;

/// A message with a channel of its own in one direction.
pub trait ControlMessage<'a>: Serialize + Deserialize<'a> {
    /// The channel that it travels on.
    const CHANNEL: Channel;

    /// Fails if its lists or numbers are not ones that an honest peer could send.
    fn check(&self) -> Result<(), Violation> {
        Ok(())
    }

    /// Reads and checks a frame's payload.
    fn decode(payload: &'a [u8]) -> Result<Self, Violation> {
        match postcard::take_from_bytes::<Self>(payload)? {
            (message, []) => message.check().map(|()| message),
            _ => Err(Violation::Unexpected("it has bytes after its end")),
        }
    }

    /// The whole frame, which can go to any number of peers.
    fn to_frame(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        frame::write(&mut bytes, Self::CHANNEL, |out| super::put(self, out));
        bytes
    }
}

/// Fails, naming the limit, if there are more than `limit` of `what`.
pub(super) fn at_most(count: usize, limit: usize, what: &'static str) -> Result<(), Violation> {
    if count <= limit { Ok(()) } else { Err(Violation::PastLimit(limit, what)) }
}
