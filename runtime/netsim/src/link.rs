//! One direction of a seeded, faulty path for packets.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::rng::SplitMix64;

/// Packets on their way at once. Any more are lost, as a full router would lose them.
const MAX_IN_FLIGHT: usize = 4096;

pub(crate) const fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

/// What is wrong with a connection, in each direction. The default is a perfect one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Faults {
    /// The round trip, in milliseconds.
    pub ping: u64,
    /// The most that is added to a one-way trip, in milliseconds. It reorders packets.
    pub jitter: u64,
    /// The packets that are lost, in percent.
    pub loss: f64,
    /// The packets that arrive twice, in percent.
    pub duplicates: f64,
    /// How long a stall holds every packet back, in milliseconds. One comes about every 10 s.
    pub stall: u64,
    /// Whether nothing gets through at all.
    pub cut: bool,
}

impl Faults {
    /// A round trip of this many milliseconds, and nothing else wrong.
    pub const fn ping(ping: u64) -> Self {
        Self { ping, jitter: 0, loss: 0.0, duplicates: 0.0, stall: 0, cut: false }
    }
}

/// Packets on their way. The same seed and calls give the same fate to each.
#[derive(Debug)]
pub struct SimulatedLink {
    rng: SplitMix64,
    /// By their time of arrival, and then in the order that they were sent.
    packets: BTreeMap<(Duration, u64), Vec<u8>>,
    sent: u64,
    next_stall: Option<Duration>,
    held_until: Duration,
}

impl SimulatedLink {
    /// An empty link.
    pub fn new(seed: u64) -> Self {
        let (packets, sent, next_stall, held_until) = Default::default();
        Self { rng: SplitMix64(seed), packets, sent, next_stall, held_until }
    }

    /// Puts a packet on its way, unless `faults` lose it.
    pub fn send(&mut self, now: Duration, faults: &Faults, packet: &[u8]) {
        for _ in 0..=u8::from(self.rng.percent(faults.duplicates)) {
            if !faults.cut && !self.rng.percent(faults.loss) && self.packets.len() < MAX_IN_FLIGHT {
                self.sent += 1;
                let arrival = self.arrival(now, faults);
                self.packets.insert((arrival, self.sent), packet.to_vec());
            }
        }
    }

    /// When the next packet arrives.
    pub fn next_arrival(&self) -> Option<Duration> {
        self.packets.first_key_value().map(|(key, _)| key.0)
    }

    /// Takes a packet that has arrived by `now`.
    pub fn receive(&mut self, now: Duration) -> Option<Vec<u8>> {
        Some(self.packets.first_entry().filter(|first| first.key().0 <= now)?.remove())
    }

    /// Makes whatever is sent before `until` leave only then.
    pub fn hold(&mut self, until: Duration) {
        self.held_until = self.held_until.max(until);
    }

    /// When something that is sent `now` arrives, if it is not lost.
    pub(crate) fn arrival(&mut self, now: Duration, faults: &Faults) -> Duration {
        if faults.stall > 0 && self.next_stall.is_none_or(|at| at <= now) {
            if self.next_stall.is_some() {
                self.hold(now + ms(faults.stall));
            }
            self.next_stall = Some(now + ms(faults.stall) + ms(5_000 + self.rng.below(10_000)));
        }
        let jitter =
            Duration::from_micros(self.rng.below(faults.jitter.saturating_mul(1000).max(1)));
        now.max(self.held_until) + ms(faults.ping) / 2 + jitter
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How long each packet that arrived took, of one sent every 10 ms for 100 s, and which it was.
    fn trips(seed: u64, faults: Faults) -> Vec<(u64, u64)> {
        let (mut link, mut trips) = (SimulatedLink::new(seed), Vec::new());
        for now in 0..101_000_u64 {
            if now % 10 == 0 && now < 100_000 {
                link.send(ms(now), &faults, &now.to_le_bytes());
            }
            while let Some(packet) = link.receive(ms(now)) {
                let sent = u64::from_le_bytes(packet.try_into().unwrap());
                trips.push((now - sent, sent));
            }
        }
        trips
    }

    #[test]
    fn each_fault_has_the_size_that_it_was_asked_for_and_a_seed_repeats_it() {
        let clean = Faults::ping(80);
        assert!(trips(1, clean).into_iter().eq((0..10_000).map(|at| (40, at * 10))));
        assert!((9_400..9_600).contains(&trips(1, Faults { loss: 5.0, ..clean }).len()));
        assert!((10_030..10_080).contains(&trips(1, Faults { duplicates: 0.5, ..clean }).len()));
        assert_eq!(trips(1, Faults { cut: true, ..clean }), []);

        let shaken = trips(1, Faults { jitter: 30, ..clean });
        assert!(shaken.iter().all(|trip| (40..=70).contains(&trip.0)));
        assert!(!shaken.is_sorted_by_key(|trip| trip.1));
        let stalled = trips(1, Faults { stall: 200, ..clean });
        assert!((7..=13).contains(&stalled.iter().filter(|trip| trip.0 == 240).count()));

        let rough = Faults { jitter: 20, loss: 5.0, duplicates: 2.0, ..clean };
        assert_eq!(trips(2, rough), trips(2, rough));
        assert_ne!(trips(2, rough), trips(3, rough));
    }
}
