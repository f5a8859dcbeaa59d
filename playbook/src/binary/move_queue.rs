//! Lets the loader keep what it decoded of an earlier playbook, wherever the bytes are the same.
//!
//! A move's values depend only on its kind and their bytes, and the rest of it on its category too.
//! So the result is the one that decoding them again would give.

use std::cmp::Ordering;
use std::collections::VecDeque;

use crate::{CategoryDefinition, Fields, Kind, Move, Playbook};

/// Offsets of a played move in its file.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MoveOffsets {
    pub start: u32,
    /// Where its form and its kind's own values start.
    pub values: u32,
    pub end: u32,
}

/// The played moves of a playbook that is being replaced, and behind them those that replace them.
/// In a full ring, a move that is kept goes from the front to the back without being copied.
#[derive(Default)]
pub(super) struct MoveQueue {
    moves: VecDeque<Move>,
    /// One for each earlier move that is left.
    offsets: std::vec::IntoIter<MoveOffsets>,
    earlier_file: Vec<u8>,
    /// By an earlier category's position, whether the new one there is the same.
    same_categories: Vec<bool>,
    /// How many of the new moves have an earlier one's name.
    same_names: usize,
}

impl MoveQueue {
    /// For a new playbook with these `categories`.
    pub fn of(earlier: Playbook, categories: &[CategoryDefinition]) -> Self {
        let is_same = |(at, category)| categories.get(at) == Some(category);
        let same_categories = earlier.categories.iter().enumerate().map(is_same).collect();
        let Playbook { mut moves, move_offsets, bytes, .. } = earlier;
        // These are from other sections.
        for each in &mut moves {
            (each.fields, each.former_names) = (Fields::default(), Vec::new());
        }
        let (moves, offsets) = (moves.into(), move_offsets.into_iter());
        Self { moves, offsets, earlier_file: bytes, same_categories, same_names: 0 }
    }

    /// Makes room for `count` moves in all.
    pub fn reserve(&mut self, count: usize) {
        self.moves.reserve_exact(count.saturating_sub(self.moves.len()));
    }

    /// Keeps the next earlier move, if `input` starts with all of its bytes, and they still mean the
    /// same among this many `movesets`. It gives the offsets that the move had.
    #[inline]
    pub fn keep(&mut self, input: &[u8], movesets: usize) -> Option<MoveOffsets> {
        let (&offsets, next) = self.offsets.as_slice().first().zip(self.moves.front())?;
        let is_same = self.same_categories[next.listed_in.index()]
            && usize::from(next.moveset.0) < movesets
            && input.starts_with(&self.earlier_file[offsets.start as usize..offsets.end as usize]);
        is_same.then(|| {
            self.offsets.next();
            self.moves.rotate_left(1);
            self.same_names += 1;
            offsets
        })
    }

    /// The earlier move of this name and kind, and how many bytes its values take, if `input` starts
    /// with them. It drops any that sorts before, so ask for names in rising order.
    #[inline]
    pub fn take(&mut self, name: &str, kind: Kind, input: &[u8]) -> Option<(Move, usize)> {
        loop {
            let (offsets, next) = self.offsets.as_slice().first().zip(self.moves.front())?;
            let values = &self.earlier_file[offsets.values as usize..offsets.end as usize];
            let order = next.name.as_str().cmp(name);
            if order == Ordering::Greater {
                return None;
            }
            let is_same = next.kind() == kind && input.starts_with(values);
            self.offsets.next();
            let next = self.moves.pop_front()?;
            if order == Ordering::Equal {
                self.same_names += 1;
                return is_same.then_some((next, values.len()));
            }
        }
    }

    #[inline]
    pub fn push(&mut self, new: Move) {
        self.moves.push_back(new);
    }

    /// The new moves, and whether their names are all earlier ones, in the earlier order.
    pub fn finish(mut self) -> (Vec<Move>, bool) {
        self.moves.drain(..self.offsets.len());
        let has_earlier_names = self.same_names == self.moves.len();
        (self.moves.into(), has_earlier_names)
    }
}
