//! Positions in a playbook's files.
//!
//! An offset counts bytes of a file's decoded text: UTF-8, with no byte order mark and with `\n`
//! line ends. Lines and columns are the same in that text as in the file.

use std::ops::Range;

/// One of the files of an [`Analysis`](crate::Analysis).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub(crate) usize);

/// Bytes of a file's [decoded text](crate::Analysis::text).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// The file.
    pub file: FileId,
    /// The first byte.
    pub start: usize,
    /// The byte after the last.
    pub end: usize,
}

impl Span {
    /// Its bytes, for slicing the text.
    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }

    pub(crate) fn contains(self, file: FileId, offset: usize) -> bool {
        self.file == file && self.range().contains(&offset)
    }
}
