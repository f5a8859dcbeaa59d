//! Rations the packets that reach QUIC from each port, and from each address over all its ports.
//!
//! The hub's token buckets come too late for a flood: by then each packet has been queued without
//! limit, decrypted and acknowledged, all on the thread that ticks. Here one costs only its read.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::io::{self, IoSliceMut};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::pin::Pin;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, ready};
use std::time::{Duration, Instant};

use quinn::udp::{RecvMeta, Transmit};
use quinn::{AsyncUdpSocket, UdpPoller};
use setpiece_net::guard::Network;

const WINDOW: Duration = Duration::from_millis(100);
/// What one sender may spend in a window: 128 small packets, or two seconds of inputs at once.
const RATION_BYTES: usize = 32 * 1024;
/// The part of that which a connection always has: 16 small packets, three times what play takes.
const OWN_BYTES: usize = 4 * 1024;
/// What all the ports of one address share for the rest, and for all that has no connection.
const POOL_BYTES: usize = 128 * 1024;
/// A packet costs at least this, since a small one is nearly as much work as a full one.
const LEAST_PACKET_BYTES: usize = 256;
/// Ports, and addresses, counted in a window. More are let through, so that forged ones shut nobody out.
const MAX_SENDERS: usize = 8 * setpiece_net::limits::MAX_PEERS;

/// Whether this is the operator's own machine, whose load tests no limit on an address should stop.
pub(crate) fn is_this_machine(address: IpAddr) -> bool {
    let address = address.to_canonical();
    address == Ipv4Addr::LOCALHOST || address == Ipv6Addr::LOCALHOST
}

/// One address and port in this window.
#[derive(Debug)]
struct Sender {
    spent: usize,
    /// What it may spend before it draws on its address's pool.
    own: usize,
}

/// What has been spent in this window.
#[derive(Debug)]
struct Rations {
    since: Instant,
    senders: HashMap<SocketAddr, Sender>,
    pools: HashMap<Network, usize>,
    /// The senders that have a connection.
    seated: HashSet<SocketAddr>,
}

impl Rations {
    fn new(since: Instant) -> Self {
        Self { since, senders: HashMap::new(), pools: HashMap::new(), seated: HashSet::new() }
    }

    /// How many of these packets, each of this size, may come in.
    fn admit(&mut self, from: SocketAddr, packets: usize, size: usize, now: Instant) -> usize {
        if now.duration_since(self.since) >= WINDOW {
            self.since = now;
            self.senders.clear();
            self.pools.clear();
        }
        let mut uncounted = Sender { spent: 0, own: 0 };
        let has_room = self.senders.len() < MAX_SENDERS;
        let sender = match self.senders.entry(from) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) if self.seated.contains(&from) => {
                entry.insert(Sender { spent: 0, own: OWN_BYTES })
            }
            Entry::Vacant(entry) if has_room => entry.insert(Sender { spent: 0, own: 0 }),
            Entry::Vacant(_) => &mut uncounted,
        };
        let (cost, own) = (size.max(LEAST_PACKET_BYTES), sender.own.saturating_sub(sender.spent));
        let mut admitted = packets.min((RATION_BYTES - sender.spent) / cost);
        if admitted * cost > own && !is_this_machine(from.ip()) {
            let network = Network::of(from.ip());
            if self.pools.len() < MAX_SENDERS || self.pools.contains_key(&network) {
                let pool = self.pools.entry(network).or_default();
                admitted = admitted.min((own + POOL_BYTES - *pool) / cost);
                *pool += (admitted * cost).saturating_sub(own);
            }
        }
        sender.spent += admitted * cost;
        admitted
    }
}

/// A socket that drops what is past a sender's ration, as a congested path would.
#[derive(Debug)]
pub(crate) struct Turnstile {
    socket: Arc<dyn AsyncUdpSocket>,
    rations: Mutex<Rations>,
    dropped: AtomicU64,
}

impl Turnstile {
    pub fn new(socket: Arc<dyn AsyncUdpSocket>) -> Self {
        let rations = Mutex::new(Rations::new(Instant::now()));
        Self { socket, rations, dropped: AtomicU64::new(0) }
    }

    /// Says which senders have a connection, and so a ration that no neighbour can take.
    pub fn seat(&self, senders: HashSet<SocketAddr>) {
        self.rations().seated = senders;
    }

    fn rations(&self) -> MutexGuard<'_, Rations> {
        self.rations.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Packets dropped so far.
    pub fn dropped(&self) -> u64 {
        self.dropped.load(Ordering::Relaxed)
    }
}

impl AsyncUdpSocket for Turnstile {
    fn poll_recv(
        &self,
        context: &mut Context,
        buffers: &mut [IoSliceMut<'_>],
        arrivals: &mut [RecvMeta],
    ) -> Poll<io::Result<usize>> {
        let count = ready!(self.socket.poll_recv(context, buffers, arrivals))?;
        let mut rations = self.rations();
        let now = Instant::now();
        // The system may join one sender's packets into one arrival, at a fixed stride.
        for arrival in arrivals.iter_mut().take(count) {
            let packets = arrival.len.div_ceil(arrival.stride.max(1));
            let admitted = rations.admit(arrival.addr, packets, arrival.stride, now);
            if admitted < packets {
                arrival.len = admitted * arrival.stride;
                self.dropped.fetch_add((packets - admitted) as u64, Ordering::Relaxed);
            }
        }
        Poll::Ready(Ok(count))
    }

    fn try_send(&self, transmit: &Transmit) -> io::Result<()> {
        self.socket.try_send(transmit)
    }

    fn create_io_poller(self: Arc<Self>) -> Pin<Box<dyn UdpPoller>> {
        Arc::clone(&self.socket).create_io_poller()
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }

    fn max_transmit_segments(&self) -> usize {
        self.socket.max_transmit_segments()
    }

    fn max_receive_segments(&self) -> usize {
        self.socket.max_receive_segments()
    }

    fn may_fragment(&self) -> bool {
        self.socket.may_fragment()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_spends_its_own_ration_and_not_its_neighbours() {
        let (start, from) = (Instant::now(), |port| SocketAddr::from(([127, 0, 0, 1], port)));
        let mut rations = Rations::new(start);
        assert_eq!(rations.admit(from(1), 50, 1200, start), 27);
        assert_eq!(rations.admit(from(1), 50, 1200, start + WINDOW / 2), 0);
        assert_eq!(rations.admit(from(2), 1000, 60, start + WINDOW / 2), 128);
        assert_eq!(rations.admit(from(1), 1, 1200, start + WINDOW), 1);

        let all_pass =
            (2..u16::MAX).all(|port| rations.admit(from(port), 1, 60, start + WINDOW) == 1);
        assert!(all_pass && rations.senders.len() == MAX_SENDERS);
    }

    #[test]
    fn a_flood_from_every_port_of_an_address_shares_one_pool_and_starves_no_connection() {
        let (now, at) = (Instant::now(), |host, port| SocketAddr::from(([192, 0, 2, host], port)));
        let mut rations = Rations::new(now);
        rations.seated = (1..=256).map(|port| at(1, port)).collect();
        let mut flood = |ports: std::ops::RangeInclusive<u16>| -> usize {
            ports.map(|port| rations.admit(at(1, port), 1000, 60, now)).sum()
        };
        assert_eq!(flood(257..=u16::MAX), 512);
        assert_eq!(flood(2..=256), 255 * 16);
        assert_eq!(rations.admit(at(1, 1), 6, 100, now), 6);
        assert_eq!(rations.admit(at(2, 1), 3, 1200, now), 3);

        // An IPv6 subscriber has 2^64 addresses, and they share a pool too.
        let within = |host| SocketAddr::from(([0x2001, 0xdb8, 0, 0, 0, 0, 0, host], 1));
        assert_eq!(
            (0..999).map(|host| rations.admit(within(host), 9, 60, now)).sum::<usize>(),
            512
        );
    }
}
