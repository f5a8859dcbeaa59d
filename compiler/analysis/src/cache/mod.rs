//! What the passes keep of a file, which stays true for as long as its text is the same.
//!
//! Every run makes every pass. With the caches of an earlier run, it skips the parsing and the
//! reading that they hold. Nothing that gave a diagnostic is kept, so none is ever replayed, and
//! nothing that is kept has a file's or a move's position, so files can come and go.

mod moves;
mod parse_ahead;

use std::sync::{Arc, OnceLock};

pub(crate) use moves::{MoveSlot, MoveValues};
pub(crate) use parse_ahead::parse_ahead;

use crate::edit::TomlEditor;
use crate::syntax::{SoundTree, count_marks};

/// One file's cache. The passes fill it as they go.
#[derive(Default)]
pub(crate) struct FileCache {
    /// What [`count_marks`] says of the text.
    pub marks: usize,
    pub tree: SoundTree,
    /// Opened for the first fix that edits the file.
    pub editor: OnceLock<Option<Arc<TomlEditor>>>,
    moves: OnceLock<Box<[MoveSlot]>>,
}

impl FileCache {
    pub fn new(text: &str) -> Self {
        Self { marks: count_marks(text), ..Self::default() }
    }

    /// A slot for each of the file's `count` moves, in the order written.
    pub fn move_slots(&self, count: usize) -> &[MoveSlot] {
        self.moves.get_or_init(|| (0..count).map(|_| MoveSlot::default()).collect())
    }
}

impl std::fmt::Debug for FileCache {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("FileCache").finish_non_exhaustive()
    }
}
