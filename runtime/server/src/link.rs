//! Moves one connection's bytes to and from the hub, a bounded amount each tick and never waiting.
//!
//! quinn's own buffers are the only queues. What a peer sends past its share stays in them, where
//! flow control holds its stream back and its oldest datagrams are dropped.

use std::pin::pin;
use std::task::{Context, Poll, Waker};

use quinn::{Connection, ConnectionError, RecvStream, SendStream, VarInt};
use setpiece_net::{Close, CloseCode, Hub, PeerId};

use crate::Datagrams;

/// Datagrams read from one peer in a tick: half a second of inputs, when a stalled path clears.
const DATAGRAMS_PER_TICK: usize = 32;
/// Stream bytes read from one peer in a tick, which is several of the longest request.
const STREAM_BYTES_PER_TICK: usize = 512;

#[derive(Debug)]
pub(crate) struct Link {
    connection: Connection,
    /// The reliable lane, once the client has opened it.
    stream: Option<(SendStream, RecvStream)>,
}

/// Why a link is finished.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Ended {
    #[error("left")]
    Left,
    #[error("timed out")]
    TimedOut,
    #[error("lost the connection")]
    Lost,
    #[error("was dropped: {0}")]
    Dropped(Close),
}

impl Link {
    pub fn new(connection: Connection) -> Self {
        Self { connection, stream: None }
    }

    /// Gives the hub what has arrived. A failed connection is left for [`Self::send`] to report.
    pub fn receive(&mut self, peer: PeerId, hub: &mut Hub, received: &mut Datagrams) {
        if self.stream.is_none() {
            self.stream = if_ready(self.connection.accept_bi()).and_then(Result::ok);
        }
        if let Some((_, stream)) = &mut self.stream {
            let mut buffer = [0; STREAM_BYTES_PER_TICK];
            if let Some(Ok(Some(length))) = if_ready(stream.read(&mut buffer)) {
                hub.receive_stream(peer, &buffer[..length]);
            }
        }
        for _ in 0..DATAGRAMS_PER_TICK {
            let Some(Ok(datagram)) = if_ready(self.connection.read_datagram()) else { break };
            received.add(&datagram);
            hub.receive_datagram(peer, &datagram);
        }
    }

    /// Hands this tick's batches to quinn.
    pub fn send(&mut self, peer: PeerId, hub: &mut Hub, sent: &mut Datagrams) -> Result<(), Ended> {
        match self.connection.close_reason() {
            None => {}
            Some(ConnectionError::ApplicationClosed(close))
                if close.error_code == VarInt::from_u32(CloseCode::LEFT.0) =>
            {
                return Err(Ended::Left);
            }
            Some(ConnectionError::TimedOut) => return Err(Ended::TimedOut),
            Some(_) => return Err(Ended::Lost),
        }
        let outbox = hub.outbox(peer).map_err(|close| self.close(close))?;
        if let Some((stream, _)) = &mut self.stream {
            // If the stream takes nothing for long, the backlog's limit ends the connection.
            outbox
                .flush_stream(|bytes| if_ready(stream.write(bytes)).map_or(0, |n| n.unwrap_or(0)));
        }
        if let Some(datagram) = outbox.take_datagram() {
            sent.add(&datagram);
            self.connection.send_datagram(datagram.into()).map_err(|error| {
                self.close(Close::new(CloseCode::MALFORMED, format!("no snapshot can go: {error}")))
            })?;
        }
        Ok(())
    }

    pub fn close(&self, close: Close) -> Ended {
        self.connection.close(close.code.0.into(), close.reason.as_bytes());
        Ended::Dropped(close)
    }
}

/// The future's output if it has one already. Every quinn future used here is safe to drop.
fn if_ready<T>(future: impl Future<Output = T>) -> Option<T> {
    match pin!(future).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(output) => Some(output),
        Poll::Pending => None,
    }
}
