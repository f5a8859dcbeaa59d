//! Every QUIC connection, driven by the hub's tick.
//!
//! quinn's usual interface gives each connection a task, a channel and a timer. Here all of them
//! act at the same moments, so its state machines are called directly: packets are taken in as they
//! are read, and each connection runs its timers and sends once a tick.

mod handshake_limiter;
mod packet_limiter;
mod peer_connection;
mod socket;

use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::net::UdpSocket;
use std::sync::Arc;
use std::time::{Duration, Instant};

use quinn_proto::{
    ConnectionHandle, DatagramEvent, EcnCodepoint, Endpoint, Incoming, ServerConfig,
};
use setpiece_hub::Hub;
use setpiece_protocol::Close;

use self::handshake_limiter::{HandshakeDecision, HandshakeLimiter};
use self::packet_limiter::PacketLimiter;
pub(crate) use self::peer_connection::Clocks;
use self::peer_connection::{PeerConnection, SharedEndpoint};
use self::socket::SocketReader;
use crate::DatagramCounts;

/// Handshakes begun in a tick. Each takes a signature, and a league may arrive at once.
const HANDSHAKES_PER_TICK: usize = 8;
/// The time from one list of the connections' addresses for the packet limiter to the next.
const ADDRESS_LIST_INTERVAL: Duration = Duration::from_secs(1);

pub(crate) struct Transport {
    reader: SocketReader,
    shared: SharedEndpoint,
    packet_limiter: PacketLimiter,
    next_address_list: Instant,
    handshake_limiter: HandshakeLimiter,
    /// Attempts that the handshake limiter has let through, and whose handshakes have yet to begin.
    waiting: VecDeque<Incoming>,
    connections: BTreeMap<ConnectionHandle, PeerConnection>,
    is_closed: bool,
    pub received: DatagramCounts,
    pub sent: DatagramCounts,
}

impl Transport {
    pub fn new(socket: UdpSocket, config: ServerConfig, now: Instant) -> io::Result<Self> {
        let (reader, port) = socket::split(socket, now)?;
        let endpoint = Endpoint::new(Arc::default(), Some(Arc::new(config)), false, None);
        Ok(Self {
            reader,
            shared: SharedEndpoint { endpoint, port, buffer: Vec::new() },
            packet_limiter: PacketLimiter::new(now),
            next_address_list: now,
            handshake_limiter: HandshakeLimiter::new(),
            waiting: VecDeque::new(),
            connections: BTreeMap::new(),
            is_closed: false,
            received: DatagramCounts::default(),
            sent: DatagramCounts::default(),
        })
    }

    /// Packets dropped unread so far.
    pub fn dropped(&self) -> u64 {
        self.packet_limiter.dropped()
    }

    /// Whether every connection is gone, with its goodbyes.
    pub fn is_idle(&self) -> bool {
        self.connections.is_empty()
    }

    /// When to [`read`](Self::read) next. With no connections, each tick's own read is enough.
    pub fn next_read(&self) -> Option<Instant> {
        (!self.is_idle()).then(|| self.reader.next_read())
    }

    /// Gives QUIC the packets that are waiting, and the hub what is in them.
    pub fn read(&mut self, hub: &mut Hub, (now, uptime): Clocks) {
        let Self {
            reader,
            shared,
            packet_limiter,
            handshake_limiter,
            waiting,
            connections,
            is_closed,
            received,
            ..
        } = self;
        let SharedEndpoint { endpoint, port, buffer } = shared;
        reader.read(port, now, |arrival, bytes| {
            let (from, packets) = (arrival.addr, bytes.chunks(arrival.stride.max(1)));
            let admitted = packet_limiter.admit(from, packets.len(), arrival.stride, now);
            let ecn = arrival.ecn.and_then(|ecn| EcnCodepoint::from_bits(ecn as u8));
            for packet in packets.take(admitted) {
                let event = endpoint.handle(now, from, arrival.dst_ip, ecn, packet.into(), buffer);
                let reply = match event {
                    None => None,
                    Some(DatagramEvent::Response(reply)) => Some(reply),
                    Some(DatagramEvent::ConnectionEvent(handle, packet)) => {
                        if let Some(connection) = connections.get_mut(&handle) {
                            connection.take_packet(packet);
                            connection.receive(hub, (now, uptime), received);
                        }
                        None
                    }
                    Some(DatagramEvent::NewConnection(attempt)) if *is_closed => {
                        Some(endpoint.refuse(attempt, buffer))
                    }
                    Some(DatagramEvent::NewConnection(attempt)) => {
                        let is_proven = attempt.remote_address_validated();
                        match handshake_limiter.decide(from.ip(), is_proven, uptime) {
                            HandshakeDecision::Accept => {
                                waiting.push_back(attempt);
                                None
                            }
                            // This fails only for an address that has been proven already.
                            HandshakeDecision::Retry => (endpoint.retry(attempt, buffer))
                                .map_err(|error| endpoint.ignore(error.into_incoming()))
                                .ok(),
                            HandshakeDecision::Ignore => {
                                endpoint.ignore(attempt);
                                None
                            }
                        }
                    }
                };
                reply.inspect(|reply| port.send(reply, buffer));
            }
        });
    }

    /// Reads, and also gives the hub what was past the last tick's share, and QUIC's time-outs.
    pub fn receive(&mut self, hub: &mut Hub, time: Clocks) {
        self.read(hub, time);
        for connection in self.connections.values_mut() {
            connection.receive(hub, time, &mut self.received);
        }
    }

    /// Sends each peer its batch.
    pub fn send(&mut self, hub: &mut Hub, now: Instant) {
        self.connections.retain(|&handle, connection| {
            connection.send(hub, now, &mut self.sent);
            connection.flush(handle, &mut self.shared, now)
        });
    }

    /// Begins a few handshakes, which can wait until a tick's packets have left.
    pub fn begin_handshakes(&mut self, now: Instant) {
        let count = self.waiting.len().min(HANDSHAKES_PER_TICK);
        for attempt in self.waiting.drain(..count) {
            let shared = &mut self.shared;
            match shared.endpoint.accept(attempt, now, &mut shared.buffer, None) {
                Ok((handle, connection)) => {
                    let mut connection = PeerConnection::new(connection, now);
                    if connection.flush(handle, shared, now) {
                        self.connections.insert(handle, connection);
                    }
                }
                Err(error) => {
                    _ = error.response.map(|it| shared.port.send(&it, &mut shared.buffer))
                }
            }
        }
        let begun = self
            .connections
            .values()
            .filter(|connection| connection.is_handshaking())
            .map(PeerConnection::address);
        let under_way = begun.chain(self.waiting.iter().map(Incoming::remote_address));
        self.handshake_limiter.recount(under_way.map(|address| address.ip()));
        if now >= self.next_address_list {
            self.next_address_list = now + ADDRESS_LIST_INTERVAL;
            let open = self.connections.values().filter(|connection| connection.is_open());
            self.packet_limiter.set_connected(open.map(PeerConnection::address).collect());
        }
    }

    /// Closes every connection, and refuses new ones.
    pub fn close(&mut self, close: &Close, now: Instant) {
        self.is_closed = true;
        self.connections.values_mut().for_each(|connection| connection.close(close, now));
        let SharedEndpoint { endpoint, port, buffer } = &mut self.shared;
        for attempt in self.waiting.drain(..) {
            port.send(&endpoint.refuse(attempt, buffer), buffer);
        }
    }
}

#[cfg(test)]
mod tests;
