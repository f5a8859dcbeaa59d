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

use super::socket::SocketSender;
use crate::DatagramCounts;

/// Datagrams read from one peer in a tick: half a second of inputs, when a stalled path clears.
const DATAGRAMS_PER_TICK: usize = 32;
/// Stream bytes read from one peer in a tick, which is several of the longest request.
const STREAM_BYTES_PER_TICK: usize = 512;
/// Batches of packets to one peer in a tick, which is more than a download has in flight.
const SENDS_PER_TICK: usize = 128;
/// How long a handshake may take, even if packets keep coming.
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
/// How long a closed connection is kept. QUIC's own wait is a few round trips, which a peer can
/// stretch.
const LINGER: Duration = Duration::from_secs(3);

/// One moment, by QUIC's clock and by the hub's.
pub(crate) type Clocks = (Instant, Duration);

/// What all connections send through.
pub(crate) struct SharedEndpoint {
    pub endpoint: Endpoint,
    pub port: SocketSender,
    /// Where QUIC writes the next packets.
    pub buffer: Vec<u8>,
}

#[derive(Clone, Copy, Debug)]
enum ConnectionPhase {
    Handshake {
        deadline: Instant,
    },
    Open(PeerId),
    /// QUIC stays a moment, to repeat its goodbye.
    Closed {
        deadline: Instant,
    },
}

pub(crate) struct PeerConnection {
    phase: ConnectionPhase,
    /// The reliable lane, once the client has opened it.
    stream: Option<StreamId>,
    /// What is left of this tick's share.
    datagrams_left: usize,
    stream_bytes_left: usize,
    /// Whether the hub may have something to read. This and the next few fields save asking the
    /// connection, which is kilobytes of memory that have left the cache since it was last used.
    has_input: bool,
    is_stream_readable: bool,
    /// Whether QUIC has been given something to send.
    has_output: bool,
    /// Whether a packet has come, which QUIC may want to answer.
    has_received: bool,
    /// Ticks until the next snapshot is expected, which an answer can share a packet with.
    until_snapshot: i32,
    /// Ticks until the hub is next told the round trip.
    until_ping: u32,
    timer: Option<Instant>,
    lost: Option<ConnectionError>,
    connection: Box<Connection>,
}

/// Why a connection has ended.
#[derive(Debug, thiserror::Error)]
enum DisconnectReason {
    #[error("left")]
    Left,
    #[error("timed out")]
    TimedOut,
    #[error("lost the connection")]
    Lost,
    #[error("was dropped: {0}")]
    Dropped(Close),
}

impl From<ConnectionError> for DisconnectReason {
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

impl PeerConnection {
    pub fn new(connection: Connection, now: Instant) -> Self {
        Self {
            phase: ConnectionPhase::Handshake { deadline: now + HANDSHAKE_TIMEOUT },
            stream: None,
            datagrams_left: DATAGRAMS_PER_TICK,
            stream_bytes_left: STREAM_BYTES_PER_TICK,
            has_input: true,
            is_stream_readable: true,
            has_output: true,
            has_received: false,
            until_snapshot: 0,
            until_ping: 0,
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
        matches!(self.phase, ConnectionPhase::Handshake { .. })
    }

    pub fn is_open(&self) -> bool {
        matches!(self.phase, ConnectionPhase::Open(_))
    }

    pub fn take_packet(&mut self, packet: ConnectionEvent) {
        self.connection.handle_event(packet);
        (self.has_input, self.has_received) = (true, true);
    }

    /// Gives the hub what has arrived, up to this tick's share. A failed connection is left for
    /// [`Self::send`] to report.
    pub fn receive(&mut self, hub: &mut Hub, (now, uptime): Clocks, received: &mut DatagramCounts) {
        if !std::mem::take(&mut self.has_input) {
            return;
        }
        while let Some(event) = self.connection.poll() {
            match event {
                Event::Connected if self.is_handshaking() => {
                    self.connect_to_hub(hub, (now, uptime))
                }
                Event::ConnectionLost { reason } => self.lost = Some(reason),
                Event::Stream(_) => self.is_stream_readable = true,
                _ => {}
            }
        }
        let ConnectionPhase::Open(peer) = self.phase else { return };
        if self.lost.is_some() {
            // The connection is lost, so all that is left on its stream is read now. Flow control
            // has kept that short.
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
        self.has_input = self.is_stream_readable || self.datagrams_left == 0;
    }

    fn connect_to_hub(&mut self, hub: &mut Hub, (now, uptime): Clocks) {
        let address = SocketAddr::new(self.address().ip().to_canonical(), self.address().port());
        let tls = self.connection.crypto_session();
        let binding = quic::binding(|out, label| tls.export_keying_material(out, label, b""));
        match binding.and_then(|binding| hub.connect(uptime, address.ip(), binding)) {
            Ok(peer) => {
                info!(%peer, %address, "connected");
                self.phase = ConnectionPhase::Open(peer);
            }
            Err(close) => {
                self.close(&close, now);
                warn!(%address, "{}", DisconnectReason::Dropped(close));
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
        self.has_output |= chunks.finalize().should_transmit();
        *left == 0
    }

    /// Hands this tick's batches to QUIC, or tells the hub that the connection is over.
    pub fn send(&mut self, hub: &mut Hub, now: Instant, sent: &mut DatagramCounts) {
        (self.datagrams_left, self.stream_bytes_left) = (DATAGRAMS_PER_TICK, STREAM_BYTES_PER_TICK);
        self.until_snapshot = (self.until_snapshot - 1).max(0);
        let peer = match self.phase {
            ConnectionPhase::Open(peer) => peer,
            ConnectionPhase::Handshake { deadline } if now >= deadline || self.lost.is_some() => {
                return self.close(&Close::new(CloseCode::DROPPED, ""), now);
            }
            ConnectionPhase::Handshake { .. } | ConnectionPhase::Closed { .. } => return,
        };
        self.until_ping = self.until_ping.checked_sub(1).unwrap_or_else(|| {
            hub.note_ping(peer, self.connection.rtt());
            setpiece_playbook::TICK_RATE
        });
        let written = match self.lost.take() {
            Some(error) => Err(error.into()),
            None => self.write(peer, hub, sent).map_err(DisconnectReason::Dropped),
        };
        let Err(ended) = written else { return };
        info!(%peer, "{ended}");
        self.end(now);
        match ended {
            DisconnectReason::TimedOut | DisconnectReason::Lost => hub.lose(peer),
            DisconnectReason::Left => hub.disconnect(peer),
            DisconnectReason::Dropped(close) => {
                self.close(&close, now);
                hub.disconnect(peer);
            }
        }
    }

    fn write(
        &mut self,
        peer: PeerId,
        hub: &mut Hub,
        sent: &mut DatagramCounts,
    ) -> Result<(), Close> {
        let outbox = hub.outbox(peer)?;
        if let Some(id) = self.stream {
            // If the stream takes nothing for long, the backlog's limit ends the connection.
            outbox.flush_stream(|bytes| {
                self.has_output = true;
                self.connection.send_stream(id).write(bytes).unwrap_or(0)
            });
        }
        let Some(datagram) = outbox.take_datagram() else { return Ok(()) };
        sent.add(&datagram);
        (self.has_output, self.until_snapshot) = (true, SNAPSHOT_INTERVAL);
        self.connection.datagrams().send(datagram.into(), true).map_err(|error| {
            Close::new(CloseCode::MALFORMED, format!("no snapshot can go: {error}"))
        })
    }

    pub fn close(&mut self, close: &Close, now: Instant) {
        self.connection.close(now, close.code.0.into(), close.reason.clone().into());
        quic::lift_congestion_limit(&self.connection);
        self.end(now);
    }

    fn end(&mut self, now: Instant) {
        if !matches!(self.phase, ConnectionPhase::Closed { .. }) {
            (self.phase, self.has_output) =
                (ConnectionPhase::Closed { deadline: now + LINGER }, true);
        }
    }

    /// Runs QUIC's timers and sends its packets. Returns whether the connection is still needed.
    pub fn flush(
        &mut self,
        handle: ConnectionHandle,
        shared: &mut SharedEndpoint,
        now: Instant,
    ) -> bool {
        let must_answer = self.has_received && self.until_snapshot == 0;
        if !self.has_output && !must_answer && self.timer.is_none_or(|timer| now < timer) {
            return true;
        }
        self.has_received = false;
        if self.connection.poll_timeout().is_some_and(|timer| timer <= now) {
            self.connection.handle_timeout(now);
            self.has_input = true;
        }
        // A late packet can revive a drained connection, and the endpoint must hear of it only once.
        while let Some(event) = self.connection.poll_endpoint_events() {
            if !event.is_drained()
                && let Some(answer) = shared.endpoint.handle_event(handle, event)
            {
                self.connection.handle_event(answer);
            }
        }
        let segments = shared.port.max_segments();
        self.has_output = (0..SENDS_PER_TICK).all(|_| {
            let transmit = self.connection.poll_transmit(now, segments, &mut shared.buffer);
            transmit.map(|transmit| shared.port.send(&transmit, &mut shared.buffer)).is_some()
        });
        self.timer = self.connection.poll_timeout();
        // One that timed out or was reset stays until the hub has heard of it.
        let ConnectionPhase::Closed { deadline } = self.phase else { return true };
        self.timer = Some(self.timer.map_or(deadline, |timer| timer.min(deadline)));
        let is_over = now >= deadline || self.connection.is_drained();
        if is_over {
            shared.endpoint.handle_event(handle, EndpointEvent::drained());
        }
        !is_over
    }
}
