//! A state's players, with what a tick would otherwise work out about all of them again.
//!
//! What is kept beside the players follows from them, and changes no result. Borrowing a player
//! mutably marks their part of it as stale, so it cannot be left out of date.

use std::ops::{Deref, DerefMut, Index, IndexMut};

use arrayvec::ArrayVec;
use glam::{Vec3, Vec3Swizzles};

use super::Player;
use super::batch::Batch;
use super::neighbours::Neighbours;
use crate::lanes::set_bits;
use crate::{Game, Input, MAX_PLAYERS};

/// The players, in the order of the line-up.
#[derive(Clone)]
pub(crate) struct Roster {
    players: ArrayVec<Player, MAX_PLAYERS>,
    /// A bit for each player who may have changed since `batch` loaded them.
    stale: u32,
    batch: Batch,
    neighbours: Neighbours,
}

impl Roster {
    /// A bit for each player.
    pub fn everyone(&self) -> u32 {
        (1 << self.players.len()) - 1
    }

    /// A bit for each player who is at most `range` from a point, along the ground.
    #[inline]
    pub fn within(&mut self, point: Vec3, range: f32) -> u32 {
        self.refresh();
        self.batch.places().within(self.players.len(), point.xz(), range)
    }

    /// A bit for each player who is more than `limit` from the halfway line.
    #[inline]
    pub fn beyond_ends(&mut self, limit: f32) -> u32 {
        self.refresh();
        self.batch.places().beyond_x(self.players.len(), limit)
    }

    /// Steps each player who has an input, is on the ground and is only running. Gives a bit for
    /// each of the others.
    #[inline]
    pub fn step_runners(&mut self, game: &Game, inputs: &[Input]) -> u32 {
        self.refresh();
        self.batch.step(game, &mut self.players, inputs)
    }

    /// Gives `each` every two players who are less than `apart` from each other along the ground:
    /// the later in the line-up, then the earlier, in rising order of both.
    #[inline]
    pub fn for_close_pairs(&mut self, apart: f32, mut each: impl FnMut(&[Player], usize, usize)) {
        self.refresh();
        let players = &self.players[..];
        self.neighbours
            .for_close_pairs(self.batch.places(), players.len(), apart, |a, b| each(players, a, b));
    }

    #[inline(always)]
    fn refresh(&mut self) {
        if self.stale != 0 {
            self.load_stale();
        }
    }

    #[inline(never)]
    fn load_stale(&mut self) {
        for lane in set_bits(std::mem::take(&mut self.stale) & self.everyone()) {
            self.batch.load(lane, &self.players[lane]);
        }
    }
}

impl FromIterator<Player> for Roster {
    fn from_iter<I: IntoIterator<Item = Player>>(players: I) -> Self {
        let (batch, neighbours) = Default::default();
        Self { players: players.into_iter().collect(), stale: u32::MAX, batch, neighbours }
    }
}

impl Deref for Roster {
    type Target = ArrayVec<Player, MAX_PLAYERS>;

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.players
    }
}

/// This marks everyone as stale. Indexing marks only one.
impl DerefMut for Roster {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.stale = u32::MAX;
        &mut self.players
    }
}

impl Index<usize> for Roster {
    type Output = Player;

    #[inline]
    fn index(&self, at: usize) -> &Player {
        &self.players[at]
    }
}

impl IndexMut<usize> for Roster {
    #[inline]
    fn index_mut(&mut self, at: usize) -> &mut Player {
        let player = &mut self.players[at];
        self.stale |= 1 << at;
        player
    }
}

impl PartialEq for Roster {
    fn eq(&self, other: &Self) -> bool {
        self.players == other.players
    }
}

impl std::fmt::Debug for Roster {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.players.fmt(f)
    }
}
