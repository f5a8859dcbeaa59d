//! What a study tells its caller while it plays.

use std::num::NonZero;

/// A step toward a study's [size](super::Study::size).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// A match has ended.
    Played,
    /// This many turned out not to be needed.
    Skipped(u64),
}

/// The threads that a study is played on, and who hears of its progress.
#[derive(Clone, Copy)]
pub(crate) struct Workers<'a> {
    pub threads: NonZero<usize>,
    pub progress: &'a (dyn Fn(Progress) + Sync),
}

impl Workers<'_> {
    pub fn played(self) {
        (self.progress)(Progress::Played);
    }

    pub fn skip(self, matches: impl Into<u64>) {
        (self.progress)(Progress::Skipped(matches.into()));
    }
}
