//! The counts of inputs and claims that a result and the server's metrics report.

use std::ops::AddAssign;

/// What became of the inputs that matches needed from connected players.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct InputCounts {
    /// Used on the tick that they were sent for.
    pub on_time: u64,
    /// Late or lost, and made up by the server.
    pub missed: u64,
    /// Those of the missed that came afterwards.
    pub late: u64,
    /// Late presses whose wind-up was shortened.
    pub graced: u64,
    /// Claims of a touch that were rewound and measured.
    pub claims: u64,
    /// Claims that drifted too far.
    pub denied: u64,
}

impl AddAssign for InputCounts {
    fn add_assign(&mut self, Self { on_time, missed, late, graced, claims, denied }: Self) {
        self.on_time += on_time;
        self.missed += missed;
        self.late += late;
        self.graced += graced;
        self.claims += claims;
        self.denied += denied;
    }
}
