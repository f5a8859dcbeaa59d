//! Moves one connection's bytes to and from the hub, a bounded amount each tick and never waiting.
//!
//! quinn's own buffers are the only queues. What a peer sends past its share stays in them, where
//! flow control holds its stream back and its oldest datagrams are dropped.

use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, Wake, Waker};

use quinn::{Connection, ConnectionError, RecvStream, SendDatagramError, SendStream, VarInt};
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
    readable: Arc<Readable>,
    ended: Option<Ended>,
}

/// Whether the stream may have something. Asking each one on each tick took a tenth of a server's
/// time, so quinn raises this flag.
#[derive(Debug)]
struct Readable(AtomicBool);

impl Wake for Readable {
    fn wake(self: Arc<Self>) {
        self.0.store(true, Ordering::Release);
    }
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

impl From<ConnectionError> for Ended {
    fn from(error: ConnectionError) -> Self {
        match error {
            ConnectionError::ApplicationClosed(close)
                if close.error_code == VarInt::from_u32(CloseCode::LEFT.0) =>
            {
                Self::Left
            }
            ConnectionError::TimedOut => Self::TimedOut,
            _ => Self::Lost,
        }
    }
}

impl Link {
    pub fn new(connection: Connection) -> Self {
        Self { connection, stream: None, readable: Arc::new(Readable(true.into())), ended: None }
    }

    /// Gives the hub what has arrived. A failed connection is left for [`Self::send`] to report.
    pub fn receive(&mut self, peer: PeerId, hub: &mut Hub, received: &mut Datagrams) {
        if self.stream.is_none() {
            self.stream = if_ready(self.connection.accept_bi()).and_then(Result::ok);
        }
        if let Some((_, stream)) = &mut self.stream
            && self.readable.0.swap(false, Ordering::Acquire)
        {
            let (mut buffer, waker) =
                ([0; STREAM_BYTES_PER_TICK], Arc::clone(&self.readable).into());
            if let Poll::Ready(Ok(length @ 1..)) =
                stream.poll_read(&mut Context::from_waker(&waker), &mut buffer)
            {
                hub.receive_stream(peer, &buffer[..length]);
                // quinn keeps the waker only from a read that finds nothing.
                waker.wake();
            }
        }
        for _ in 0..DATAGRAMS_PER_TICK {
            let datagram = match if_ready(self.connection.read_datagram()) {
                None => break,
                Some(Ok(datagram)) => datagram,
                Some(Err(error)) => return self.ended = Some(error.into()),
            };
            received.add(&datagram);
            hub.receive_datagram(peer, &datagram);
        }
    }

    /// Hands this tick's batches to quinn.
    pub fn send(&mut self, peer: PeerId, hub: &mut Hub, sent: &mut Datagrams) -> Result<(), Ended> {
        self.ended.take().map_or(Ok(()), Err)?;
        let outbox = hub.outbox(peer).map_err(|close| self.close(close))?;
        if let Some((stream, _)) = &mut self.stream {
            // If the stream takes nothing for long, the backlog's limit ends the connection.
            outbox
                .flush_stream(|bytes| if_ready(stream.write(bytes)).map_or(0, |n| n.unwrap_or(0)));
        }
        if let Some(datagram) = outbox.take_datagram() {
            sent.add(&datagram);
            self.connection.send_datagram(datagram.into()).map_err(|error| match error {
                SendDatagramError::ConnectionLost(error) => error.into(),
                _ => self.close(Close::new(
                    CloseCode::MALFORMED,
                    format!("no snapshot can go: {error}"),
                )),
            })?;
        }
        Ok(())
    }

    /// Where its packets come from now, which a client's router can change.
    pub fn address(&self) -> std::net::SocketAddr {
        self.connection.remote_address()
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
