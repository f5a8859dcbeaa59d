//! The snapshots that a client holds: the baselines of deltas, and what others are drawn between.

use std::collections::VecDeque;
use std::time::Duration;

use setpiece_protocol::limits::{HISTORY, SNAPSHOT_INTERVAL};
use setpiece_protocol::time::{Epoch, TICK, Tick};
use setpiece_protocol::wire::Stamp;
use setpiece_sim::State;

/// How far behind the snapshots' usual arrival others are drawn, in ticks. One may then be lost.
const MIN_DELAY: f64 = 2.0 * SNAPSHOT_INTERVAL as f64;
/// The most that jitter stretches that to.
const MAX_DELAY: f64 = 12.0;
/// The share of its error that each arrival moves the estimates by.
const GAIN: f64 = 1.0 / 32.0;

#[derive(Debug, Default)]
pub(crate) struct SnapshotBuffer {
    /// The oldest first.
    kept: VecDeque<(Stamp, State)>,
    /// A snapshot's tick less the local time of its arrival, in ticks: the mean, and the mean error.
    offset: f64,
    jitter: f64,
}

impl SnapshotBuffer {
    pub fn newest(&self) -> Option<&(Stamp, State)> {
        self.kept.back()
    }

    pub fn epochs(&self) -> impl Iterator<Item = Epoch> {
        self.kept.iter().map(|kept| kept.0.epoch)
    }

    pub fn get(&self, stamp: Stamp) -> Option<&State> {
        self.kept.iter().find(|kept| kept.0 == stamp).map(|kept| &kept.1)
    }

    /// Keeps a newer snapshot. The server never goes back past the `base` that it used.
    pub fn push(&mut self, stamp: Stamp, state: State, base: Option<Tick>, now: Duration) {
        let error = f64::from(stamp.tick) - ticks(now) - self.offset;
        if self.kept.is_empty() || error.abs() > 2.0 * MAX_DELAY {
            self.offset += error;
        } else {
            self.offset += error * GAIN;
            self.jitter += (error.abs() - self.jitter) * GAIN;
        }
        let drawn = stamp.tick - 2 * MAX_DELAY as Tick;
        let oldest = base.unwrap_or(stamp.tick - HISTORY).min(drawn);
        while self.kept.pop_front_if(|kept| kept.0.tick < oldest).is_some() {}
        self.kept.push_back((stamp, state));
    }

    /// The two states of the newest epoch to draw between at `now`, and how far from the first.
    pub fn around(&self, now: Duration) -> Option<(Epoch, [&State; 2], f32)> {
        let shown = ticks(now) + self.offset - (MIN_DELAY + 2.0 * self.jitter).min(MAX_DELAY);
        let mut later = self.kept.back()?;
        for earlier in self.kept.iter().rev().take_while(move |kept| kept.0.epoch == later.0.epoch)
        {
            let (from, to) = (f64::from(earlier.0.tick), f64::from(later.0.tick));
            if from <= shown {
                let share = if to > from { (shown - from) / (to - from) } else { 0.0 };
                return Some((later.0.epoch, [&earlier.1, &later.1], share as f32));
            }
            later = earlier;
        }
        Some((later.0.epoch, [&later.1; 2], 0.0))
    }
}

fn ticks(time: Duration) -> f64 {
    time.div_duration_f64(TICK)
}
