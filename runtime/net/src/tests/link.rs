//! One direction of a seeded, faulty connection.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use crate::Outbox;
use crate::limits::MAX_DATAGRAM_BYTES;

/// What the stream holds before flow control pushes back, as QUIC's window would.
const WINDOW_BYTES: usize = 128 * 1024;

pub const fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

/// SplitMix64.
#[derive(Clone, Debug)]
pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, bound: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed ^ (mixed >> 31)) % bound
    }

    pub fn percent(&mut self, chance: u64) -> bool {
        self.below(100) < chance
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Faults {
    /// The round trip, in milliseconds.
    pub ping: u64,
    /// The most that is added to a one-way trip, in milliseconds. It reorders datagrams.
    pub jitter: u64,
    /// In percent. A lost piece of the stream comes a round trip late instead.
    pub loss: u64,
    /// In percent.
    pub duplicates: u64,
    /// Whether nothing gets through at all.
    pub cut: bool,
}

impl Faults {
    pub fn ping(ping: u64) -> Self {
        Self { ping, ..Self::default() }
    }

    pub fn rough(ping: u64) -> Self {
        Self { ping, jitter: 20, loss: 5, duplicates: 2, cut: false }
    }
}

#[derive(Clone)]
pub enum Delivery {
    Stream(Vec<u8>),
    Datagram(Vec<u8>),
}

pub struct Pipe {
    pub faults: Faults,
    /// Whether the stream is held up while datagrams still get through.
    pub stream_stalled: bool,
    pub largest_datagram: usize,
    pub delivered: Vec<Delivery>,
    dice: Dice,
    stream: VecDeque<(Duration, Vec<u8>)>,
    datagrams: BTreeMap<(Duration, u64), Vec<u8>>,
}

impl Pipe {
    pub fn new(faults: Faults, seed: u64) -> Self {
        let (stream_stalled, largest_datagram, delivered, stream, datagrams) = Default::default();
        Self {
            faults,
            stream_stalled,
            largest_datagram,
            delivered,
            dice: Dice(seed),
            stream,
            datagrams,
        }
    }

    pub fn send(&mut self, now: Duration, outbox: &mut Outbox) {
        outbox.flush_stream(|bytes| {
            let held: usize = self.stream.iter().map(|(_, piece)| piece.len()).sum();
            let taken = bytes.len().min(WINDOW_BYTES - held);
            // Cut anywhere, as QUIC may.
            let (front, back) = bytes[..taken].split_at(self.dice.below(taken as u64 + 1) as usize);
            for piece in [front, back].into_iter().filter(|piece| !piece.is_empty()) {
                let resent = if self.dice.percent(self.faults.loss) { self.faults.ping } else { 0 };
                let arrival = self.arrival(now) + ms(resent);
                self.stream.push_back((arrival, piece.to_vec()));
            }
            taken
        });
        let Some(datagram) = outbox.take_datagram() else { return };
        assert!(datagram.len() <= MAX_DATAGRAM_BYTES, "{} bytes", datagram.len());
        self.largest_datagram = self.largest_datagram.max(datagram.len());
        for _ in 0..=u8::from(self.dice.percent(self.faults.duplicates)) {
            if !self.faults.cut && !self.dice.percent(self.faults.loss) {
                let key = (self.arrival(now), self.dice.below(u64::MAX));
                self.datagrams.insert(key, datagram.clone());
            }
        }
    }

    pub fn receive(&mut self, now: Duration) -> Option<Delivery> {
        if self.faults.cut {
            return None;
        }
        let delivery = match self.stream.pop_front_if(|(at, _)| *at <= now && !self.stream_stalled)
        {
            Some((_, piece)) => Delivery::Stream(piece),
            None => {
                let first = self.datagrams.first_entry().filter(|first| first.key().0 <= now)?;
                Delivery::Datagram(first.remove())
            }
        };
        self.delivered.push(delivery.clone());
        Some(delivery)
    }

    fn arrival(&mut self, now: Duration) -> Duration {
        now + ms(self.faults.ping) / 2 + ms(self.dice.below(self.faults.jitter + 1))
    }
}
