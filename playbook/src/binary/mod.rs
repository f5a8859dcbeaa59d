//! The `.pbk` format: its envelope and its errors. `docs/reference/pbk.md` describes every byte.

mod fields;
mod move_queue;
mod read;
mod record;
mod values;
mod write;
mod writer;

pub(crate) use move_queue::MoveOffsets;
pub use record::{EncodedValues, MoveRecord};
pub(crate) use write::write;

use crate::limits::MAX_BINARY_BYTES;
use crate::{Hash, Playbook};

/// The newest `.pbk` version that this release reads, and the one that it writes.
pub const FORMAT_VERSION: u32 = 1;

/// As in PNG, the high bit and the line endings reveal a transfer in text mode.
const MAGIC: [u8; 8] = *b"\x89PBK\r\n\x1a\n";
const VERSION_AT: usize = 8;
const LENGTH_AT: usize = 12;
const HASH_AT: usize = 16;
const HEADER_BYTES: usize = 48;

type Tag = [u8; 4];
const CATEGORIES: Tag = *b"CATS";
const MOVESETS: Tag = *b"SETS";
const MOVES: Tag = *b"MOVE";
const RULES: Tag = *b"RULE";
/// Written only if a category has one. Its capital makes a release that lacks shared cooldowns refuse
/// the file, where skipping it would play another game.
const SHARED_COOLDOWNS: Tag = *b"SHRD";
/// The same for a team's categories, and for a played move's own duration or frequency.
const TEAM_TIMING: Tag = *b"TIME";
// These do not bear on play, so an earlier release may skip them.
const EXTERNAL_MOVES: Tag = *b"extn";
const FIELDS: Tag = *b"flds";
const FORMER_NAMES: Tag = *b"olds";

/// Why bytes are not a playbook.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The bytes do not start as a `.pbk` does.
    #[error("not a binary playbook; make one with `setpiece build`")]
    NotAPlaybook,
    /// The end is missing.
    #[error(
        "the playbook is truncated: it has {found} bytes and needs {expected}; copy or build it again"
    )]
    #[non_exhaustive]
    Truncated {
        /// The length that the header gives, or the header's own if that is cut too.
        expected: usize,
        /// The length there is.
        found: usize,
    },
    /// The bytes are not the ones that were hashed.
    #[error(
        "the playbook was altered or damaged: it does not match its hash; copy or build it again"
    )]
    Altered,
    /// A later release wrote something that this one cannot skip.
    #[error(
        "the playbook is too new: it has {0}, which this release cannot read; upgrade Setpiece"
    )]
    TooNew(String),
    /// It is past the limit on size.
    #[error("the playbook is larger than the limit of {} MiB", MAX_BINARY_BYTES >> 20)]
    TooLarge,
    /// The hash is right, but the compiler would not accept the contents.
    #[error("the playbook is invalid: {0}")]
    Invalid(String),
}

/// The hash of a whole file, leaving out the place where the hash goes.
///
/// The length hashed is the true one, so that a damaged length field is not taken for a cut file.
fn hash_of(file: &[u8]) -> Hash {
    let mut hasher = blake3::Hasher::new();
    let length = (file.len() as u32).to_le_bytes();
    hasher.update(&file[..LENGTH_AT]).update(&length).update(&file[HEADER_BYTES..]);
    Hash(hasher.finalize().into())
}

/// Checks the header and the hash, before any section is read.
fn verify(file: &[u8]) -> Result<Hash, LoadError> {
    let found = file.len();
    if !file.iter().zip(MAGIC).all(|(&byte, magic)| byte == magic) {
        return Err(LoadError::NotAPlaybook);
    }
    if found > MAX_BINARY_BYTES {
        return Err(LoadError::TooLarge);
    }
    if found < HEADER_BYTES {
        return Err(LoadError::Truncated { expected: HEADER_BYTES, found });
    }
    let word = |at: usize| u32::from_le_bytes([file[at], file[at + 1], file[at + 2], file[at + 3]]);
    let (version, expected) = (word(VERSION_AT), word(LENGTH_AT) as usize);
    if version > FORMAT_VERSION {
        return Err(LoadError::TooNew(format!("format version {version}")));
    }
    let hash = hash_of(file);
    let matches = hash.0 == file[HASH_AT..HEADER_BYTES];
    if found < expected && !matches {
        return Err(LoadError::Truncated { expected, found });
    }
    if found != expected || !matches {
        return Err(LoadError::Altered);
    }
    if version == 0 {
        return Err(LoadError::Invalid("there is no format version 0".to_owned()));
    }
    Ok(hash)
}

impl Playbook {
    /// Loads the contents of a `.pbk` file, checking everything that the compiler does.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, LoadError> {
        let hash = verify(bytes)?;
        read::playbook(bytes.to_vec(), hash, None)
    }
}

/// A file that has just been written and hashed, and whose contents are not yet checked.
#[derive(Debug)]
pub struct EncodedPlaybook {
    file: Vec<u8>,
    hash: Hash,
}

impl EncodedPlaybook {
    /// What [`Playbook::from_bytes`] gives. Values that `earlier` has too are not decoded again.
    pub fn load(self, earlier: Option<Playbook>) -> Result<Playbook, LoadError> {
        if self.file.len() > MAX_BINARY_BYTES {
            return Err(LoadError::TooLarge);
        }
        read::playbook(self.file, self.hash, earlier)
    }
}
