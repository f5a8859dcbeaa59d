//! What waits to leave for one peer.

use crate::limits::{MAX_BACKLOG_BYTES, MAX_DATAGRAM_BYTES};
use crate::wire::frame::{self, Channel};
use crate::wire::{ControlMessage, SentCounts};
use crate::{Close, CloseCode};

/// One peer's next batch on each lane. The transport empties it once a tick.
#[derive(Debug, Default)]
pub struct Outbox {
    stream: Vec<u8>,
    datagram: Vec<u8>,
    overflowed: bool,
    /// Messages on each channel, which only a client counts.
    sent: Option<Box<SentCounts>>,
}

impl Outbox {
    /// Offers the reliable lane's bytes to `write`, which says how many it took. The rest wait.
    pub fn flush_stream(&mut self, write: impl FnOnce(&[u8]) -> usize) {
        if !self.stream.is_empty() {
            let taken = write(&self.stream).min(self.stream.len());
            self.stream.drain(..taken);
            if self.stream.is_empty() {
                // A download's worth of buffer is not kept for the rest of the connection.
                self.stream.shrink_to(MAX_DATAGRAM_BYTES);
            }
        }
    }

    /// Takes the unreliable lane's batch, if there is one.
    pub fn take_datagram(&mut self) -> Option<Vec<u8>> {
        count(&mut self.sent, &self.datagram);
        (!self.datagram.is_empty()).then(|| std::mem::take(&mut self.datagram))
    }

    /// Queues a message on the reliable lane.
    pub fn send<'a>(&mut self, message: &impl ControlMessage<'a>) {
        self.send_bytes(&message.to_frame());
    }

    /// Queues whole frames on the reliable lane, such as a broadcast that was encoded once.
    pub fn send_bytes(&mut self, frames: &[u8]) {
        count(&mut self.sent, frames);
        self.overflowed |= self.stream.len() + frames.len() > MAX_BACKLOG_BYTES;
        if !self.overflowed {
            self.stream.extend_from_slice(frames);
        }
    }

    /// Starts the datagram afresh: one that has not left yet is stale by now.
    pub fn new_datagram(&mut self, capacity: usize) -> &mut Vec<u8> {
        self.datagram.clear();
        self.datagram.reserve_exact(capacity);
        &mut self.datagram
    }

    /// Counts every message from now on.
    pub fn start_counting(&mut self) {
        self.sent = Some(Box::new(SentCounts([0; Channel::ALL.len()])));
    }

    /// Sends the counts so far.
    pub fn send_report(&mut self) {
        let frame = self.sent.as_ref().map(|report| report.to_frame());
        self.send_bytes(&frame.unwrap_or_default());
    }

    /// Bytes that the reliable lane has not taken yet.
    pub fn backlog(&self) -> usize {
        self.stream.len()
    }

    /// Fails once a reliable message has been lost, after which the connection is of no use.
    pub fn check(&self) -> Result<(), Close> {
        if !self.overflowed {
            return Ok(());
        }
        let reason = format!("more than {} KiB was waiting to be read", MAX_BACKLOG_BYTES / 1024);
        Err(Close::new(CloseCode::STALLED, reason))
    }
}

fn count(sent: &mut Option<Box<SentCounts>>, mut frames: &[u8]) {
    while let Some(report) = sent
        && let Ok(Some(frame)) = frame::read(&mut frames)
    {
        report.0[frame.channel as usize] += 1;
    }
}
