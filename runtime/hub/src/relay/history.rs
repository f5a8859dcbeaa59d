//! The last second of snapshots: the baselines of deltas, and what claims are rewound to.

use setpiece_protocol::limits::{HISTORY, SNAPSHOT_INTERVAL};
use setpiece_protocol::time::Tick;
use setpiece_protocol::wire::play::Stamp;
use setpiece_sim::State;

const SLOTS: Tick = HISTORY / SNAPSHOT_INTERVAL + 1;

#[derive(Debug)]
pub(super) struct History(Vec<Option<(Stamp, State)>>);

impl History {
    pub fn new() -> Self {
        Self(vec![None; SLOTS as usize])
    }

    pub fn record(&mut self, stamp: Stamp, state: &State) {
        self.0[slot(stamp.tick)] = Some((stamp, state.clone()));
    }

    /// The state that was sent with this stamp. Asking by epoch is what a swap clears it by.
    pub fn get(&self, stamp: Stamp) -> Option<&State> {
        self.0[slot(stamp.tick)].as_ref().filter(|kept| kept.0 == stamp).map(|kept| &kept.1)
    }
}

fn slot(tick: Tick) -> usize {
    tick.div_euclid(SNAPSHOT_INTERVAL).rem_euclid(SLOTS) as usize
}
