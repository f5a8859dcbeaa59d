//! One direction of a connection in memory: both lanes over a faulty link.

use std::collections::VecDeque;
use std::time::Duration;

use setpiece_protocol::Outbox;
use setpiece_protocol::limits::MAX_DATAGRAM_BYTES;

use crate::link::{Dice, Faults, Link, ms};

/// What the stream holds before flow control pushes back, as QUIC's window would.
const WINDOW_BYTES: usize = 128 * 1024;

#[derive(Clone, Debug)]
pub enum Delivery {
    Stream(Vec<u8>),
    Datagram(Vec<u8>),
}

#[derive(Debug)]
pub struct Pipe {
    pub faults: Faults,
    /// Whether the stream is held up while datagrams still get through.
    pub stream_stalled: bool,
    pub link: Link,
    /// The datagrams that were sent, and their bytes.
    pub carried: [u64; 2],
    pub largest_datagram: usize,
    pub delivered: Vec<Delivery>,
    dice: Dice,
    stream: VecDeque<(Duration, Vec<u8>)>,
}

impl Pipe {
    pub fn new(faults: Faults, seed: u64) -> Self {
        Self {
            faults,
            stream_stalled: false,
            link: Link::new(seed),
            carried: [0; 2],
            largest_datagram: 0,
            delivered: Vec::new(),
            dice: Dice(!seed),
            stream: VecDeque::new(),
        }
    }

    pub fn send(&mut self, now: Duration, outbox: &mut Outbox) {
        outbox.flush_stream(|bytes| {
            let held: usize = self.stream.iter().map(|(_, piece)| piece.len()).sum();
            let taken = bytes.len().min(WINDOW_BYTES - held);
            // Cut anywhere, as QUIC may.
            let (front, back) = bytes[..taken].split_at(self.dice.below(taken as u64 + 1) as usize);
            for piece in [front, back].into_iter().filter(|piece| !piece.is_empty()) {
                // A lost piece comes a round trip late instead.
                let resent = if self.dice.percent(self.faults.loss) { self.faults.ping } else { 0 };
                let arrival = self.link.arrival(now, &self.faults) + ms(resent);
                self.stream.push_back((arrival, piece.to_vec()));
            }
            taken
        });
        if let Some(datagram) = outbox.take_datagram() {
            debug_assert!(datagram.len() <= MAX_DATAGRAM_BYTES, "{} bytes", datagram.len());
            self.largest_datagram = self.largest_datagram.max(datagram.len());
            self.carried = [self.carried[0] + 1, self.carried[1] + datagram.len() as u64];
            self.link.send(now, &self.faults, &datagram);
        }
    }

    pub fn receive(&mut self, now: Duration) -> Option<Delivery> {
        if self.faults.cut {
            return None;
        }
        let delivery = match self.stream.pop_front_if(|(at, _)| *at <= now && !self.stream_stalled)
        {
            Some((_, piece)) => Delivery::Stream(piece),
            None => Delivery::Datagram(self.link.receive(now)?),
        };
        self.delivered.push(delivery.clone());
        Some(delivery)
    }
}
