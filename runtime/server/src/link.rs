//! Moves one connection's bytes to and from the hub, a bounded amount each tick and never waiting.
//!
//! QUIC's own buffers are the only queues. What a peer sends past its share stays in them, where
//! flow control holds its stream back and its oldest datagrams are dropped.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use quinn_proto::{
    Connection, ConnectionError, ConnectionEvent, ConnectionHandle, Dir, Endpoint, EndpointEvent,
    Event, StreamId, VarInt,
};
use setpiece_hub::Hub;
use setpiece_protocol::limits::SNAPSHOT_INTERVAL;
use setpiece_protocol::{Close, CloseCode, PeerId};
use setpiece_quic as quic;
use tracing::{info, warn};

use crate::Datagrams;
use crate::socket::Sender;

/// Datagrams read from one peer in a tick: half a second of inputs, when a stalled path clears.
const DATAGRAMS_PER_TICK: usize = 32;
/// Stream bytes read from one peer in a tick, which is several of the longest request.
const STREAM_BYTES_PER_TICK: usize = 512;
/// Batches of packets to one peer in a tick, which is more than a download has in flight.
const SENDS_PER_TICK: usize = 128;
/// How long a handshake may take, however lively it looks.
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
/// How long a closed link may stay. QUIC's own wait is a few round trips, which a peer can stretch.
const LINGER: Duration = Duration::from_secs(3);

/// One moment, by QUIC's clock and by the hub's.
pub(crate) type Time = (Instant, Duration);

/// What all links send through.
pub(crate) struct Wire {
    pub endpoint: Endpoint,
    pub port: Sender,
    /// Where QUIC writes the next packets.
    pub buffer: Vec<u8>,
}

#[derive(Clone, Copy, Debug)]
enum Stage {
    Handshake {
        deadline: Instant,
    },
    Open(PeerId),
    /// QUIC stays a moment, to repeat its goodbye.
    Closed {
        deadline: Instant,
    },
}

pub(crate) struct Link {
    stage: Stage,
    /// The reliable lane, once the client has opened it.
    stream: Option<StreamId>,
    /// What is left of this tick's share.
    datagrams_left: usize,
    stream_bytes_left: usize,
    /// Whether the hub may have something to read. This and the next few fields save asking the
    /// connection, which is kilobytes of memory that have left the cache since it was last used.
    has_news: bool,
    is_stream_readable: bool,
    /// Whether QUIC has been given something to send.
    is_stirred: bool,
    /// Whether a packet has come, which QUIC may want to answer.
    has_heard: bool,
    /// Ticks until the next snapshot is expected, which an answer can share a packet with.
    until_snapshot: i32,
    timer: Option<Instant>,
    lost: Option<ConnectionError>,
    connection: Box<Connection>,
}

/// Why a link is finished.
#[derive(Debug, thiserror::Error)]
enum Ended {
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
    pub fn new(connection: Connection, now: Instant) -> Self {
        Self {
            stage: Stage::Handshake { deadline: now + HANDSHAKE_TIMEOUT },
            stream: None,
            datagrams_left: DATAGRAMS_PER_TICK,
            stream_bytes_left: STREAM_BYTES_PER_TICK,
            has_news: true,
            is_stream_readable: true,
            is_stirred: true,
            has_heard: false,
            until_snapshot: 0,
            timer: None,
            lost: None,
            connection: Box::new(connection),
        }
    }

    /// Where its packets come from now, which a client's router can change.
    pub fn address(&self) -> SocketAddr {
        self.connection.remote_address()
    }

    pub fn is_handshaking(&self) -> bool {
        matches!(self.stage, Stage::Handshake { .. })
    }

    pub fn is_open(&self) -> bool {
        matches!(self.stage, Stage::Open(_))
    }

    pub fn take_packet(&mut self, packet: ConnectionEvent) {
        self.connection.handle_event(packet);
        (self.has_news, self.has_heard) = (true, true);
    }

    /// Gives the hub what has arrived, up to this tick's share. A failed connection is left for
    /// [`Self::send`] to report.
    pub fn receive(&mut self, hub: &mut Hub, (now, uptime): Time, received: &mut Datagrams) {
        if !std::mem::take(&mut self.has_news) {
            return;
        }
        while let Some(event) = self.connection.poll() {
            match event {
                Event::Connected if self.is_handshaking() => self.introduce(hub, (now, uptime)),
                Event::ConnectionLost { reason } => self.lost = Some(reason),
                Event::Stream(_) => self.is_stream_readable = true,
                _ => {}
            }
        }
        let Stage::Open(peer) = self.stage else { return };
        if self.lost.is_some() {
            // There is no next tick for what it said last, and flow control has kept that short.
            self.stream_bytes_left = usize::MAX;
        }
        if self.is_stream_readable {
            self.is_stream_readable = self.read_stream(|bytes| hub.receive_stream(peer, bytes));
        }
        let datagrams = std::iter::from_fn(|| self.connection.datagrams().recv());
        for datagram in datagrams.take(self.datagrams_left) {
            self.datagrams_left -= 1;
            received.add(&datagram);
            hub.receive_datagram(peer, &datagram);
        }
        self.has_news = self.is_stream_readable || self.datagrams_left == 0;
    }

    fn introduce(&mut self, hub: &mut Hub, (now, uptime): Time) {
        let address = SocketAddr::new(self.address().ip().to_canonical(), self.address().port());
        let tls = self.connection.crypto_session();
        let binding = quic::binding(|out, label| tls.export_keying_material(out, label, b""));
        match binding.and_then(|binding| hub.connect(uptime, address.ip(), binding)) {
            Ok(peer) => {
                info!(%peer, %address, "connected");
                self.stage = Stage::Open(peer);
            }
            Err(close) => {
                self.close(&close, now);
                warn!(%address, "{}", Ended::Dropped(close));
            }
        }
    }

    /// Reads this tick's share of the stream, and says whether there may be more.
    fn read_stream(&mut self, mut take: impl FnMut(&[u8])) -> bool {
        self.stream = self.stream.or_else(|| self.connection.streams().accept(Dir::Bi));
        let Some(id) = self.stream else { return false };
        let (mut stream, left) = (self.connection.recv_stream(id), &mut self.stream_bytes_left);
        let Ok(mut chunks) = stream.read(true) else { return false };
        while *left > 0
            && let Ok(Some(chunk)) = chunks.next(*left)
        {
            take(&chunk.bytes);
            *left -= chunk.bytes.len();
        }
        self.is_stirred |= chunks.finalize().should_transmit();
        *left == 0
    }

    /// Hands this tick's batches to QUIC, or tells the hub that the connection is over.
    pub fn send(&mut self, hub: &mut Hub, now: Instant, sent: &mut Datagrams) {
        (self.datagrams_left, self.stream_bytes_left) = (DATAGRAMS_PER_TICK, STREAM_BYTES_PER_TICK);
        self.until_snapshot = (self.until_snapshot - 1).max(0);
        let peer = match self.stage {
            Stage::Open(peer) => peer,
            Stage::Handshake { deadline } if now >= deadline || self.lost.is_some() => {
                return self.close(&Close::new(CloseCode::DROPPED, ""), now);
            }
            Stage::Handshake { .. } | Stage::Closed { .. } => return,
        };
        let written = match self.lost.take() {
            Some(error) => Err(error.into()),
            None => self.write(peer, hub, sent).map_err(Ended::Dropped),
        };
        let Err(ended) = written else { return };
        info!(%peer, "{ended}");
        self.end(now);
        match ended {
            Ended::TimedOut | Ended::Lost => hub.lose(peer),
            Ended::Left => hub.disconnect(peer),
            Ended::Dropped(close) => {
                self.close(&close, now);
                hub.disconnect(peer);
            }
        }
    }

    fn write(&mut self, peer: PeerId, hub: &mut Hub, sent: &mut Datagrams) -> Result<(), Close> {
        let outbox = hub.outbox(peer)?;
        if let Some(id) = self.stream {
            // If the stream takes nothing for long, the backlog's limit ends the connection.
            outbox.flush_stream(|bytes| {
                self.is_stirred = true;
                self.connection.send_stream(id).write(bytes).unwrap_or(0)
            });
        }
        let Some(datagram) = outbox.take_datagram() else { return Ok(()) };
        sent.add(&datagram);
        (self.is_stirred, self.until_snapshot) = (true, SNAPSHOT_INTERVAL);
        self.connection.datagrams().send(datagram.into(), true).map_err(|error| {
            Close::new(CloseCode::MALFORMED, format!("no snapshot can go: {error}"))
        })
    }

    pub fn close(&mut self, close: &Close, now: Instant) {
        self.connection.close(now, close.code.0.into(), close.reason.clone().into());
        quic::clear_the_way(&self.connection);
        self.end(now);
    }

    fn end(&mut self, now: Instant) {
        if !matches!(self.stage, Stage::Closed { .. }) {
            (self.stage, self.is_stirred) = (Stage::Closed { deadline: now + LINGER }, true);
        }
    }

    /// Runs QUIC's timers and sends its packets. Returns whether the link is still needed.
    pub fn flush(&mut self, handle: ConnectionHandle, wire: &mut Wire, now: Instant) -> bool {
        let must_answer = self.has_heard && self.until_snapshot == 0;
        if !self.is_stirred && !must_answer && self.timer.is_none_or(|timer| now < timer) {
            return true;
        }
        self.has_heard = false;
        if self.connection.poll_timeout().is_some_and(|timer| timer <= now) {
            self.connection.handle_timeout(now);
            self.has_news = true;
        }
        // A late packet can revive a drained connection, and the endpoint must hear of it only once.
        while let Some(event) = self.connection.poll_endpoint_events() {
            if !event.is_drained()
                && let Some(answer) = wire.endpoint.handle_event(handle, event)
            {
                self.connection.handle_event(answer);
            }
        }
        let segments = wire.port.max_segments();
        self.is_stirred = (0..SENDS_PER_TICK).all(|_| {
            let transmit = self.connection.poll_transmit(now, segments, &mut wire.buffer);
            transmit.map(|transmit| wire.port.send(&transmit, &mut wire.buffer)).is_some()
        });
        self.timer = self.connection.poll_timeout();
        // One that timed out or was reset stays until the hub has heard of it.
        let Stage::Closed { deadline } = self.stage else { return true };
        self.timer = Some(self.timer.map_or(deadline, |timer| timer.min(deadline)));
        let is_over = now >= deadline || self.connection.is_drained();
        if is_over {
            wire.endpoint.handle_event(handle, EndpointEvent::drained());
        }
        !is_over
    }
}
