//! The last second of snapshots: the baselines of deltas, and what claims are rewound to.

use setpiece_protocol::limits::{HISTORY, SNAPSHOT_INTERVAL};
use setpiece_protocol::time::Tick;
use setpiece_protocol::wire::Stamp;
use setpiece_sim::State;

const SLOTS: Tick = HISTORY / SNAPSHOT_INTERVAL + 1;

#[derive(Debug)]
pub(super) struct SnapshotHistory(Vec<Option<(Stamp, State)>>);

impl SnapshotHistory {
    pub fn new() -> Self {
        Self(vec![None; SLOTS as usize])
    }

    pub fn record(&mut self, stamp: Stamp, state: &State) {
        self.0[slot(stamp.tick)] = Some((stamp, state.clone()));
    }

    /// The state that was sent with this stamp. A stamp holds its epoch, so none from before a
    /// swap is found by a stamp from after it.
    pub fn get(&self, stamp: Stamp) -> Option<&State> {
        self.0[slot(stamp.tick)].as_ref().filter(|kept| kept.0 == stamp).map(|kept| &kept.1)
    }
}

fn slot(tick: Tick) -> usize {
    tick.div_euclid(SNAPSHOT_INTERVAL).rem_euclid(SLOTS) as usize
}
