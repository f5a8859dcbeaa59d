//! Where shots were taken from, on a fixed grid over the attacking half.

use serde::{Deserialize, Serialize};
use setpiece_sim::{Pitch, Team, Vec3};

/// Shots and goals from each square of the attacking half. Longer shots count in the last row.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ShotMap(Vec<[u64; 2]>);

impl Default for ShotMap {
    fn default() -> Self {
        Self(vec![[0; 2]; Self::COLUMNS * Self::ROWS])
    }
}

impl ShotMap {
    /// Squares from one touchline to the other.
    pub const COLUMNS: usize = 25;
    /// Squares from the goal line to the halfway line.
    pub const ROWS: usize = 19;

    /// The square of a shot by `team`, as seen from behind the shooter.
    pub(crate) fn square(pitch: &Pitch, team: Team, at: Vec3) -> usize {
        let cell = |share: f32, count: usize| ((share * count as f32) as usize).min(count - 1);
        let row = cell(1.0 - at.x * team.attack() / pitch.half_length, Self::ROWS);
        let column = cell(0.5 + at.z * team.attack() / pitch.half_width / 2.0, Self::COLUMNS);
        row * Self::COLUMNS + column
    }

    pub(crate) fn record(&mut self, square: usize, scored: bool) {
        self.0[square][0] += 1;
        self.0[square][1] += u64::from(scored);
    }

    pub(crate) fn add(&mut self, other: &Self) {
        let pairs = self.0.as_flattened_mut().iter_mut().zip(other.0.as_flattened());
        pairs.for_each(|(sum, &more)| *sum = sum.saturating_add(more));
    }

    pub(crate) fn has_every_square(&self) -> bool {
        self.0.len() == Self::COLUMNS * Self::ROWS
    }

    /// The `[column, row]` of each square that has a shot, with its `[shots, goals]`.
    pub fn squares(&self) -> impl Iterator<Item = ([usize; 2], [u64; 2])> {
        let squares = self.0.iter().enumerate().filter(|(_, counts)| counts[0] > 0);
        squares.map(|(at, &counts)| ([at % Self::COLUMNS, at / Self::COLUMNS], counts))
    }
}
