//! Limits the packets that reach QUIC from each port, and from each address over all its ports.
//!
//! The hub's token buckets come too late for a flood: by then each packet has been decrypted
//! and acknowledged, all on the thread that ticks. Here one costs only its read.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::{Duration, Instant};

use setpiece_protocol::guard::Subnet;

const WINDOW: Duration = Duration::from_millis(100);
/// What one sender may spend in a window: 128 small packets, or two seconds of inputs at once.
const RATION_BYTES: usize = 32 * 1024;
/// The part of that which a connection always has: 16 small packets, three times what play takes.
const OWN_BYTES: usize = 4 * 1024;
/// What all the ports of one address share for the rest, and for all that has no connection.
const POOL_BYTES: usize = 128 * 1024;
/// What all senders with no connection share, whatever addresses they claim: a league arriving at once.
const UNCONNECTED_BYTES: usize = 1024 * 1024;
/// A packet costs at least this, since a small one is nearly as much work as a full one.
const LEAST_PACKET_BYTES: usize = 256;
/// Ports, and addresses, counted in a window. Any more draw only on what senders with no connection
/// share.
const MAX_SENDERS: usize = 8 * setpiece_protocol::limits::MAX_PEERS;

/// Whether this is the operator's own machine, whose load tests no limit on an address should stop.
pub(crate) fn is_this_machine(address: IpAddr) -> bool {
    let address = address.to_canonical();
    address == Ipv4Addr::LOCALHOST || address == Ipv6Addr::LOCALHOST
}

/// One address and port in this window.
#[derive(Debug)]
struct SenderBudget {
    spent: usize,
    /// What it may spend before it draws on its address's pool.
    own: usize,
}

/// Counts what has been spent in this window, and drops the rest as a congested path would.
#[derive(Debug)]
pub(crate) struct PacketLimiter {
    since: Instant,
    senders: HashMap<SocketAddr, SenderBudget>,
    pools: HashMap<Subnet, usize>,
    unconnected_spent: usize,
    /// The senders that have a connection.
    connected: HashSet<SocketAddr>,
    dropped: u64,
}

impl PacketLimiter {
    pub fn new(since: Instant) -> Self {
        let (senders, pools, connected) = Default::default();
        Self { since, senders, pools, unconnected_spent: 0, connected, dropped: 0 }
    }

    /// Says which senders have a connection, and so a ration that no other sender can use up.
    pub fn set_connected(&mut self, senders: HashSet<SocketAddr>) {
        self.connected = senders;
    }

    /// Packets dropped so far.
    pub fn dropped(&self) -> u64 {
        self.dropped
    }

    /// How many of these packets, each of this size, may come in.
    pub fn admit(&mut self, from: SocketAddr, packets: usize, size: usize, now: Instant) -> usize {
        if now.duration_since(self.since) >= WINDOW {
            self.since = now;
            self.senders.clear();
            self.pools.clear();
            self.unconnected_spent = 0;
        }
        let mut uncounted = SenderBudget { spent: 0, own: 0 };
        let has_room = self.senders.len() < MAX_SENDERS;
        let sender = match self.senders.entry(from) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) if self.connected.contains(&from) => {
                entry.insert(SenderBudget { spent: 0, own: OWN_BYTES })
            }
            Entry::Vacant(entry) if has_room => entry.insert(SenderBudget { spent: 0, own: 0 }),
            Entry::Vacant(_) => &mut uncounted,
        };
        let (cost, own) = (size.max(LEAST_PACKET_BYTES), sender.own.saturating_sub(sender.spent));
        let mut admitted = packets.min((RATION_BYTES - sender.spent) / cost);
        if admitted * cost > own && !is_this_machine(from.ip()) {
            let is_unconnected = sender.own == 0;
            if is_unconnected {
                admitted = admitted.min((UNCONNECTED_BYTES - self.unconnected_spent) / cost);
            }
            let network = Subnet::of(from.ip());
            if self.pools.len() < MAX_SENDERS || self.pools.contains_key(&network) {
                let pool = self.pools.entry(network).or_default();
                admitted = admitted.min((own + POOL_BYTES - *pool) / cost);
                *pool += (admitted * cost).saturating_sub(own);
            }
            self.unconnected_spent += if is_unconnected { admitted * cost } else { 0 };
        }
        sender.spent += admitted * cost;
        self.dropped += (packets - admitted) as u64;
        admitted
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_spends_its_own_ration_and_not_its_neighbours() {
        let (start, from) = (Instant::now(), |port| SocketAddr::from(([127, 0, 0, 1], port)));
        let mut limiter = PacketLimiter::new(start);
        assert_eq!(limiter.admit(from(1), 50, 1200, start), 27);
        assert_eq!(limiter.admit(from(1), 50, 1200, start + WINDOW / 2), 0);
        assert_eq!(limiter.admit(from(2), 1000, 60, start + WINDOW / 2), 128);
        assert_eq!(limiter.admit(from(1), 1, 1200, start + WINDOW), 1);

        let all_pass =
            (2..u16::MAX).all(|port| limiter.admit(from(port), 1, 60, start + WINDOW) == 1);
        assert!(all_pass && limiter.senders.len() == MAX_SENDERS);
    }

    #[test]
    fn a_flood_from_every_port_of_an_address_shares_one_pool_and_starves_no_connection() {
        let (now, at) = (Instant::now(), |host, port| SocketAddr::from(([192, 0, 2, host], port)));
        let mut limiter = PacketLimiter::new(now);
        limiter.connected = (1..=256).map(|port| at(1, port)).collect();
        let mut flood = |ports: std::ops::RangeInclusive<u16>| -> usize {
            ports.map(|port| limiter.admit(at(1, port), 1000, 60, now)).sum()
        };
        assert_eq!(flood(257..=u16::MAX), 512);
        assert_eq!(flood(2..=256), 255 * 16);
        assert_eq!(limiter.admit(at(1, 1), 6, 100, now), 6);
        assert_eq!(limiter.admit(at(2, 1), 3, 1200, now), 3);

        // An IPv6 subscriber has 2^64 addresses, and they share a pool too.
        let within = |host| SocketAddr::from(([0x2001, 0xdb8, 0, 0, 0, 0, 0, host], 1));
        assert_eq!(
            (0..999).map(|host| limiter.admit(within(host), 9, 60, now)).sum::<usize>(),
            512
        );
    }

    #[test]
    fn a_flood_from_forged_addresses_is_bounded_and_starves_no_connection() {
        let (now, at) = (Instant::now(), |host| SocketAddr::from((Ipv4Addr::from_bits(host), 1)));
        let mut limiter = PacketLimiter::new(now);
        limiter.set_connected([at(0)].into());
        assert_eq!(
            (1..99_999).map(|host| limiter.admit(at(host), 1, 1200, now)).sum::<usize>(),
            873
        );
        assert_eq!(limiter.admit(at(0), 6, 100, now), 6);
        assert_eq!(limiter.admit(at(1), 1, 1200, now + WINDOW), 1);
    }
}
