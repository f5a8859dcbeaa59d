//! Rations the packets that reach QUIC from each address and port.
//!
//! The hub's token buckets come too late for a flood: by then each packet has been queued without
//! limit, decrypted and acknowledged, all on the thread that ticks. Here one costs only its read.

use std::collections::HashMap;
use std::io::{self, IoSliceMut};
use std::net::SocketAddr;
use std::pin::Pin;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::task::{Context, Poll, ready};
use std::time::{Duration, Instant};

use quinn::udp::{RecvMeta, Transmit};
use quinn::{AsyncUdpSocket, UdpPoller};

const WINDOW: Duration = Duration::from_millis(100);
/// What one sender may spend in a window: 128 small packets, or two seconds of inputs at once.
const RATION_BYTES: usize = 32 * 1024;
/// A packet costs at least this, since a small one is nearly as much work as a full one.
const LEAST_PACKET_BYTES: usize = 256;
/// Senders counted in a window. More are let through, so that forged ones shut nobody out.
const MAX_SENDERS: usize = 8 * setpiece_net::limits::MAX_PEERS;

/// What each sender has spent in this window.
#[derive(Debug)]
struct Rations {
    since: Instant,
    spent: HashMap<SocketAddr, usize>,
}

impl Rations {
    /// How many of these packets, each of this size, may come in.
    fn admit(&mut self, sender: SocketAddr, packets: usize, size: usize, now: Instant) -> usize {
        if now.duration_since(self.since) >= WINDOW {
            self.since = now;
            self.spent.clear();
        }
        if self.spent.len() >= MAX_SENDERS && !self.spent.contains_key(&sender) {
            return packets;
        }
        let (spent, cost) = (self.spent.entry(sender).or_default(), size.max(LEAST_PACKET_BYTES));
        let admitted = packets.min((RATION_BYTES - *spent) / cost);
        *spent += admitted * cost;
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
        let rations = Mutex::new(Rations { since: Instant::now(), spent: HashMap::new() });
        Self { socket, rations, dropped: AtomicU64::new(0) }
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
        let mut rations = self.rations.lock().unwrap_or_else(PoisonError::into_inner);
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
        let mut rations = Rations { since: start, spent: HashMap::new() };
        assert_eq!(rations.admit(from(1), 50, 1200, start), 27);
        assert_eq!(rations.admit(from(1), 50, 1200, start + WINDOW / 2), 0);
        assert_eq!(rations.admit(from(2), 1000, 60, start + WINDOW / 2), 128);
        assert_eq!(rations.admit(from(1), 1, 1200, start + WINDOW), 1);

        let all_pass =
            (2..u16::MAX).all(|port| rations.admit(from(port), 1, 60, start + WINDOW) == 1);
        assert!(all_pass && rations.spent.len() == MAX_SENDERS);
    }
}
