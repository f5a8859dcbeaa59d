//! How well a server is keeping time, and how much it holds.

use std::time::{Duration, Instant};

use setpiece_hub::{HubCounts, InputCounts};
use setpiece_playbook::Hash;
use setpiece_protocol::TICK;

/// The upper bounds of [`ServerStats::tick_delays`]. A last bucket holds all that are longer.
pub const DELAY_BOUNDS: [Duration; 9] = [
    Duration::from_millis(1),
    Duration::from_millis(2),
    Duration::from_millis(4),
    Duration::from_millis(8),
    Duration::from_millis(12),
    TICK,
    Duration::from_millis(33),
    Duration::from_millis(100),
    Duration::from_secs(1),
];

/// The game's datagrams in one direction.
#[derive(Clone, Copy, Debug, Default)]
pub struct DatagramCounts {
    /// How many.
    pub count: u64,
    /// Their size, with no headers.
    pub bytes: u64,
}

impl DatagramCounts {
    pub(crate) fn add(&mut self, datagram: &[u8]) {
        self.count += 1;
        self.bytes += datagram.len() as u64;
    }
}

/// A server's figures as of its latest tick. Counts are totals since it started.
#[derive(Clone, Debug)]
pub struct ServerStats {
    /// Ticks that have come due, with any that were given up after a stall.
    pub ticks: u64,
    /// Those that were not done before the next was due.
    pub late_ticks: u64,
    /// Ticks by their delay: the time from being due until their packets had been sent.
    pub tick_delays: [u64; DELAY_BOUNDS.len() + 1],
    /// The sum of those delays.
    pub total_delay: Duration,
    /// Time spent in ticks. The reading of packets between them is not in it.
    pub busy: Duration,
    /// When the latest tick was done.
    pub last_tick: Instant,
    /// How many of the players' inputs were used on their tick.
    pub inputs: InputCounts,
    /// What clients have sent.
    pub received: DatagramCounts,
    /// What has been sent to them.
    pub sent: DatagramCounts,
    /// Packets dropped unread, because their sender was flooding.
    pub packets_dropped: u64,
    /// What the hub holds now.
    pub census: HubCounts,
    /// The playbook of new matches.
    pub playbook: Hash,
}

impl ServerStats {
    pub(crate) fn new(census: HubCounts, playbook: Hash) -> Self {
        Self {
            ticks: 0,
            late_ticks: 0,
            tick_delays: Default::default(),
            total_delay: Duration::ZERO,
            busy: Duration::ZERO,
            last_tick: Instant::now(),
            inputs: InputCounts::default(),
            packets_dropped: 0,
            received: DatagramCounts::default(),
            sent: DatagramCounts::default(),
            census,
            playbook,
        }
    }

    /// Counts the ticks that were due from `first` until `next`, all of which were `done` together.
    pub(crate) fn count_ticks(&mut self, first: Duration, next: Duration, done: Duration) {
        for due in std::iter::successors(Some(first), |due| Some(*due + TICK)) {
            if due >= next {
                break;
            }
            let delay = done.saturating_sub(due);
            self.ticks += 1;
            self.late_ticks += u64::from(delay > TICK);
            self.tick_delays[DELAY_BOUNDS.partition_point(|bound| *bound < delay)] += 1;
            self.total_delay += delay;
        }
    }
}

#[cfg(test)]
mod tests {
    use setpiece_playbook::Draft;

    use super::*;

    #[test]
    fn a_stall_makes_every_tick_that_it_held_up_late() {
        let playbook = Draft::one_of_each_kind().build().unwrap().hash();
        let mut stats = ServerStats::new(HubCounts::default(), playbook);
        stats.count_ticks(Duration::ZERO, TICK, TICK);
        assert_eq!((stats.ticks, stats.late_ticks), (1, 0));
        stats.count_ticks(TICK, 5 * TICK, 4 * TICK + Duration::from_millis(3));
        assert_eq!((stats.ticks, stats.late_ticks), (5, 3));
        assert_eq!(stats.tick_delays, [0, 0, 1, 0, 0, 1, 1, 2, 0, 0]);
    }
}
