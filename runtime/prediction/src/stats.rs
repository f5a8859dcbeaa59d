//! A client's counts of its snapshots and predictions.

use setpiece_playbook::Ticks;

/// How replication is going.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PlayStats {
    /// Snapshots taken in, leaving out any that came after a newer one.
    pub snapshots: u64,
    /// Snapshots in which this player or the ball was not as predicted.
    pub corrections: u64,
    /// Touches of the ball that were predicted.
    pub touches: u64,
    /// Those of them that were reserved, and that the server did not give.
    pub touches_lost: u64,
    /// How far the prediction was past the newest snapshot when that arrived.
    pub lead: Ticks,
}
