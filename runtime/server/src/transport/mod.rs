//! Every QUIC connection, driven by the hub's tick.
//!
//! quinn's usual interface gives each connection a task, a channel and a timer. Here all of them
//! act at the same moments, so its state machines are called directly: packets are taken in as they
//! are read, and each connection runs its timers and sends once a tick.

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

use crate::Datagrams;
use crate::gate::{Answer, Gate};
use crate::link::{Link, Time, Wire};
use crate::socket::{self, Reader};
use crate::turnstile::Turnstile;

/// Handshakes begun in a tick. Each takes a signature, and a league may arrive at once.
const HANDSHAKES_PER_TICK: usize = 8;
/// The time from one list of the connections' addresses for the turnstile to the next.
const SEATING_INTERVAL: Duration = Duration::from_secs(1);

pub(crate) struct Transport {
    reader: Reader,
    wire: Wire,
    turnstile: Turnstile,
    next_seating: Instant,
    gate: Gate,
    /// Attempts that the gate has let through, and whose handshakes have yet to begin.
    waiting: VecDeque<Incoming>,
    links: BTreeMap<ConnectionHandle, Link>,
    is_closed: bool,
    pub received: Datagrams,
    pub sent: Datagrams,
}

impl Transport {
    pub fn new(socket: UdpSocket, config: ServerConfig, now: Instant) -> io::Result<Self> {
        let (reader, port) = socket::split(socket, now)?;
        let endpoint = Endpoint::new(Arc::default(), Some(Arc::new(config)), false, None);
        Ok(Self {
            reader,
            wire: Wire { endpoint, port, buffer: Vec::new() },
            turnstile: Turnstile::new(now),
            next_seating: now,
            gate: Gate::new(),
            waiting: VecDeque::new(),
            links: BTreeMap::new(),
            is_closed: false,
            received: Datagrams::default(),
            sent: Datagrams::default(),
        })
    }

    /// Packets dropped unread so far.
    pub fn dropped(&self) -> u64 {
        self.turnstile.dropped()
    }

    /// Whether every connection is gone, with its goodbyes.
    pub fn is_idle(&self) -> bool {
        self.links.is_empty()
    }

    /// When to [`read`](Self::read) next. With no connections, each tick's own read is enough.
    pub fn next_read(&self) -> Option<Instant> {
        (!self.is_idle()).then(|| self.reader.next_read())
    }

    /// Gives QUIC the packets that are waiting, and the hub what is in them.
    pub fn read(&mut self, hub: &mut Hub, (now, uptime): Time) {
        let Self { reader, wire, turnstile, gate, waiting, links, is_closed, received, .. } = self;
        let Wire { endpoint, port, buffer } = wire;
        reader.read(port, now, |arrival, bytes| {
            let (from, packets) = (arrival.addr, bytes.chunks(arrival.stride.max(1)));
            let admitted = turnstile.admit(from, packets.len(), arrival.stride, now);
            let ecn = arrival.ecn.and_then(|ecn| EcnCodepoint::from_bits(ecn as u8));
            for packet in packets.take(admitted) {
                let event = endpoint.handle(now, from, arrival.dst_ip, ecn, packet.into(), buffer);
                let reply = match event {
                    None => None,
                    Some(DatagramEvent::Response(reply)) => Some(reply),
                    Some(DatagramEvent::ConnectionEvent(handle, packet)) => {
                        if let Some(link) = links.get_mut(&handle) {
                            link.take_packet(packet);
                            link.receive(hub, (now, uptime), received);
                        }
                        None
                    }
                    Some(DatagramEvent::NewConnection(attempt)) if *is_closed => {
                        Some(endpoint.refuse(attempt, buffer))
                    }
                    Some(DatagramEvent::NewConnection(attempt)) => {
                        let is_proven = attempt.remote_address_validated();
                        match gate.answer(from.ip(), is_proven, uptime) {
                            Answer::Accept => {
                                waiting.push_back(attempt);
                                None
                            }
                            // This fails only for an address that has been proven already.
                            Answer::Retry => (endpoint.retry(attempt, buffer))
                                .map_err(|error| endpoint.ignore(error.into_incoming()))
                                .ok(),
                            Answer::Ignore => {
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
    pub fn receive(&mut self, hub: &mut Hub, time: Time) {
        self.read(hub, time);
        for link in self.links.values_mut() {
            link.receive(hub, time, &mut self.received);
        }
    }

    /// Sends each peer its batch.
    pub fn send(&mut self, hub: &mut Hub, now: Instant) {
        self.links.retain(|&handle, link| {
            link.send(hub, now, &mut self.sent);
            link.flush(handle, &mut self.wire, now)
        });
    }

    /// Begins a few handshakes, which can wait until a tick's packets have left.
    pub fn greet(&mut self, now: Instant) {
        let count = self.waiting.len().min(HANDSHAKES_PER_TICK);
        for attempt in self.waiting.drain(..count) {
            let wire = &mut self.wire;
            match wire.endpoint.accept(attempt, now, &mut wire.buffer, None) {
                Ok((handle, connection)) => {
                    let mut link = Link::new(connection, now);
                    if link.flush(handle, wire, now) {
                        self.links.insert(handle, link);
                    }
                }
                Err(error) => _ = error.response.map(|it| wire.port.send(&it, &mut wire.buffer)),
            }
        }
        let begun = self.links.values().filter(|link| link.is_handshaking()).map(Link::address);
        let under_way = begun.chain(self.waiting.iter().map(Incoming::remote_address));
        self.gate.recount(under_way.map(|address| address.ip()));
        if now >= self.next_seating {
            self.next_seating = now + SEATING_INTERVAL;
            let open = self.links.values().filter(|link| link.is_open());
            self.turnstile.seat(open.map(Link::address).collect());
        }
    }

    /// Closes every connection, and refuses new ones.
    pub fn close(&mut self, close: &Close, now: Instant) {
        self.is_closed = true;
        self.links.values_mut().for_each(|link| link.close(close, now));
        let Wire { endpoint, port, buffer } = &mut self.wire;
        for attempt in self.waiting.drain(..) {
            port.send(&endpoint.refuse(attempt, buffer), buffer);
        }
    }
}

#[cfg(test)]
mod tests;
