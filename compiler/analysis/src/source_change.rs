//! An edit to a playbook's source, as plain data that any front end can show or apply.

use std::collections::BTreeMap;
use std::ops::Range;

/// Replaces part of a file's decoded text, which has `\n` line ends and no byte order mark.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextEdit {
    /// The bytes to replace, counted before any edit is made. An empty range inserts.
    pub range: Range<usize>,
    /// What goes there. Each `\n` is written as the file's own line end.
    pub text: String,
}

/// Text edits by file, to be made together by [`Sources::apply`](crate::Sources::apply).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SourceChange {
    /// By the path inside the playbook's folder. A file's edits must not overlap, and insertions
    /// at one offset keep their order, but for new tables, which go last. A file that does not exist is taken to be empty.
    pub files: BTreeMap<String, Vec<TextEdit>>,
}

impl SourceChange {
    /// A change to the file at `path` alone.
    pub fn in_file(path: &str, edits: Vec<TextEdit>) -> Self {
        let file = (!edits.is_empty()).then(|| (path.to_owned(), edits));
        Self { files: file.into_iter().collect() }
    }

    /// Adds the edits of `other`, which was made from the same sources.
    pub fn merge(&mut self, other: Self) {
        for (path, edits) in other.files {
            self.files.entry(path).or_default().extend(edits);
        }
    }
}

/// Why a file could not be edited.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{path} cannot be edited: {reason}")]
pub struct SourceEditError {
    path: String,
    reason: String,
}

impl SourceEditError {
    pub(crate) fn new(path: &str, reason: impl Into<String>) -> Self {
        Self { path: path.to_owned(), reason: reason.into() }
    }
}
