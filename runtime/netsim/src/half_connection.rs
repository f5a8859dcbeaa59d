//! One direction of a connection in memory: both lanes over a faulty link.

use std::collections::VecDeque;
use std::time::Duration;

use setpiece_protocol::Outbox;
use setpiece_protocol::limits::MAX_DATAGRAM_BYTES;

use crate::link::{Faults, SimulatedLink, ms};
use crate::rng::SplitMix64;

/// What the stream holds before flow control pushes back, as QUIC's window would.
const WINDOW_BYTES: usize = 128 * 1024;

/// Bytes that have arrived on one of the lanes.
#[derive(Clone, Debug)]
pub enum Delivery {
    /// The next piece of the reliable lane.
    Stream(Vec<u8>),
    /// One datagram.
    Datagram(Vec<u8>),
}

/// The datagrams that were sent one way, whether or not they arrived.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SentDatagrams {
    /// How many.
    pub count: u64,
    /// Their bytes together.
    pub bytes: u64,
    /// The bytes of the largest.
    pub largest: usize,
}

/// Carries what is in one end's [`Outbox`] to the other end.
#[derive(Debug)]
pub struct HalfConnection {
    /// What is wrong with it from now on.
    pub faults: Faults,
    /// Whether the stream is held up while datagrams still get through.
    pub stream_stalled: bool,
    /// The datagrams on their way.
    pub link: SimulatedLink,
    sent: SentDatagrams,
    rng: SplitMix64,
    stream: VecDeque<(Duration, Vec<u8>)>,
}

impl HalfConnection {
    /// One with nothing on its way. The same seed and calls give the same deliveries.
    pub fn new(faults: Faults, seed: u64) -> Self {
        Self {
            faults,
            stream_stalled: false,
            link: SimulatedLink::new(seed),
            sent: SentDatagrams::default(),
            rng: SplitMix64(!seed),
            stream: VecDeque::new(),
        }
    }

    /// The datagrams that have been sent so far.
    pub fn datagrams_sent(&self) -> SentDatagrams {
        self.sent
    }

    /// Takes the outbox's datagram, and as much of its stream as the window has room for.
    pub fn send(&mut self, now: Duration, outbox: &mut Outbox) {
        outbox.flush_stream(|bytes| {
            let held: usize = self.stream.iter().map(|(_, piece)| piece.len()).sum();
            let taken = bytes.len().min(WINDOW_BYTES - held);
            // Cut anywhere, as QUIC may.
            let (front, back) = bytes[..taken].split_at(self.rng.below(taken as u64 + 1) as usize);
            for piece in [front, back].into_iter().filter(|piece| !piece.is_empty()) {
                // A lost piece comes a round trip late instead.
                let resent = if self.rng.percent(self.faults.loss) { self.faults.ping } else { 0 };
                let arrival = self.link.arrival(now, &self.faults) + ms(resent);
                self.stream.push_back((arrival, piece.to_vec()));
            }
            taken
        });
        if let Some(datagram) = outbox.take_datagram() {
            debug_assert!(datagram.len() <= MAX_DATAGRAM_BYTES, "{} bytes", datagram.len());
            self.sent.count += 1;
            self.sent.bytes += datagram.len() as u64;
            self.sent.largest = self.sent.largest.max(datagram.len());
            self.link.send(now, &self.faults, &datagram);
        }
    }

    /// Takes the next thing that has arrived by `now`.
    pub fn receive(&mut self, now: Duration) -> Option<Delivery> {
        if self.faults.cut {
            return None;
        }
        match self.stream.pop_front_if(|(at, _)| *at <= now && !self.stream_stalled) {
            Some((_, piece)) => Some(Delivery::Stream(piece)),
            None => self.link.receive(now).map(Delivery::Datagram),
        }
    }
}
