//! The envelope of both files: a signature, a version, and a chain of checked blocks.

use std::fmt;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::limits::{MAX_BLOCK_BYTES, MAX_FILE_BYTES, MAX_JSON_BYTES, MAX_TICKS, TICKS_PER_SECOND};

/// The newest version of the files that this release reads, and the one that it writes.
const FORMAT_VERSION: u32 = 1;

pub(crate) type Tag = [u8; 4];
pub(crate) const HEAD: Tag = *b"HEAD";
const END: Tag = *b"DONE";

type Checksum = [u8; 8];

/// One of the two files that a match can leave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// Poses and events, which every later release plays.
    Replay,
    /// Inputs and hashes, which the same simulation can play again.
    InputLog,
}

impl FileKind {
    /// Which of the two these bytes start as.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        [Self::Replay, Self::InputLog].into_iter().find(|kind| bytes.starts_with(kind.signature()))
    }

    /// What the name of such a file ends in.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Replay => "replay",
            Self::InputLog => "inputs",
        }
    }

    fn signature(self) -> &'static [u8; 8] {
        match self {
            Self::Replay => b"\x89SPR\r\n\x1a\n",
            Self::InputLog => b"\x89SPI\r\n\x1a\n",
        }
    }
}

impl fmt::Display for FileKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Replay => "replay",
            Self::InputLog => "input log",
        })
    }
}

/// Why bytes are not a replay or an input log.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReadError {
    /// They do not start as this kind of file does.
    #[error("it is not a Setpiece {0}")]
    Foreign(FileKind),
    /// They stop before there is anything to play.
    #[error("it was cut short before the first second of its match was written")]
    Empty,
    /// They are not the bytes that were written.
    #[error("it was altered or damaged: the block at byte {0} fails its check; copy it again")]
    Altered(usize),
    /// A later release wrote them.
    #[error(
        "it is too new: it has format version {0}, and this release reads up to \
         {FORMAT_VERSION}; upgrade Setpiece"
    )]
    TooNew(u32),
    /// They are past the limit on size.
    #[error("it is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20)]
    TooLarge,
    /// The checks hold, but no release would have written this.
    #[error("it is invalid: {0}")]
    Invalid(String),
}

impl ReadError {
    pub(crate) fn invalid(why: &str) -> Self {
        Self::Invalid(why.to_owned())
    }

    pub(crate) fn too_long() -> Self {
        let hours = MAX_TICKS / TICKS_PER_SECOND / 3600;
        Self::Invalid(format!("it is longer than the limit of {hours} hours"))
    }
}

/// The check that follows `bytes`. It covers the one before, so blocks cannot be moved or dropped.
fn chain(before: Checksum, bytes: &[u8]) -> Checksum {
    let hash = blake3::Hasher::new().update(&before).update(bytes).finalize();
    std::array::from_fn(|at| hash.as_bytes()[at])
}

#[derive(Debug)]
pub(crate) struct BlockWriter {
    ready: Vec<u8>,
    check: Checksum,
}

impl BlockWriter {
    pub fn new(kind: FileKind) -> Self {
        let mut writer = Self { ready: kind.signature().to_vec(), check: *kind.signature() };
        writer.checked(&FORMAT_VERSION.to_le_bytes());
        writer
    }

    pub fn block(&mut self, tag: Tag, payload: &[u8]) {
        // The length has a check of its own, or a damaged one would pass for a cut file.
        self.checked([tag, (payload.len() as u32).to_le_bytes()].as_flattened());
        self.checked(payload);
    }

    pub fn json(&mut self, tag: Tag, value: &(impl Serialize + ?Sized)) {
        // Only a map with keys that are not text can fail, and there is none.
        self.block(tag, &serde_json::to_vec(value).unwrap_or_default());
    }

    pub fn drain(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.ready)
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.block(END, &[]);
        self.ready
    }

    fn checked(&mut self, bytes: &[u8]) {
        self.check = chain(self.check, bytes);
        self.ready.extend_from_slice(bytes);
        self.ready.extend(self.check);
    }
}

#[derive(Clone, Debug)]
pub(crate) struct BlockReader<'a> {
    file: &'a [u8],
    at: usize,
    check: Checksum,
    whole: bool,
}

impl<'a> BlockReader<'a> {
    pub fn new(kind: FileKind, file: &'a [u8]) -> Result<Self, ReadError> {
        let check = *kind.signature();
        if !file.iter().zip(check).all(|(&byte, wanted)| byte == wanted) {
            return Err(ReadError::Foreign(kind));
        } else if file.len() > MAX_FILE_BYTES {
            return Err(ReadError::TooLarge);
        }
        let mut reader = Self { file, at: check.len(), check, whole: false };
        match reader.checked(4, 0)?.map(word).ok_or(ReadError::Empty)? {
            0 => Err(ReadError::invalid("there is no format version 0")),
            1..=FORMAT_VERSION => Ok(reader),
            later => Err(ReadError::TooNew(later)),
        }
    }

    /// The next block, until the file ends or is cut.
    pub fn next(&mut self) -> Result<Option<(Tag, &'a [u8])>, ReadError> {
        let start = self.at;
        let Some(head) = self.checked(8, start)? else { return Ok(None) };
        let (tag, length) = (word(head).to_le_bytes(), word(&head[4..]) as usize);
        if length > MAX_BLOCK_BYTES {
            let limit = MAX_BLOCK_BYTES >> 20;
            return Err(ReadError::Invalid(format!("a block is over the limit of {limit} MiB")));
        }
        let Some(payload) = self.checked(length, start)? else { return Ok(None) };
        self.whole = tag == END;
        if self.whole && self.at < self.file.len() {
            return Err(ReadError::Altered(self.at));
        }
        Ok((!self.whole).then_some((tag, payload)))
    }

    /// The next block, which must have this tag.
    pub fn expect(&mut self, wanted: Tag) -> Result<&'a [u8], ReadError> {
        match self.next()?.ok_or(ReadError::Empty)? {
            (tag, payload) if tag == wanted => Ok(payload),
            _ => Err(ReadError::Invalid(format!("its {} block is missing", wanted.escape_ascii()))),
        }
    }

    /// Whether the block that ends a file has been read.
    pub fn is_whole(&self) -> bool {
        self.whole
    }

    fn checked(&mut self, length: usize, block: usize) -> Result<Option<&'a [u8]>, ReadError> {
        let rest = self.file.get(self.at..).and_then(|rest| rest.split_at_checked(length));
        let Some((bytes, rest)) = rest else { return Ok(None) };
        let Some(stored) = rest.first_chunk() else { return Ok(None) };
        let check = chain(self.check, bytes);
        if check == *stored {
            (self.at, self.check) = (self.at + length + check.len(), check);
            return Ok(Some(bytes));
        }
        // After a power cut, a file system can leave zeros where the last writes should be.
        let written = stored.iter().zip(check).take_while(|&(&a, b)| a == b).count();
        let is_blank =
            rest.len() >= written + check.len() && rest[written..].iter().all(|&b| b == 0);
        if is_blank { Ok(None) } else { Err(ReadError::Altered(block)) }
    }
}

/// The number in the first four of these bytes.
fn word(bytes: &[u8]) -> u32 {
    bytes.first_chunk().map_or(0, |&word| u32::from_le_bytes(word))
}

pub(crate) fn json<T: DeserializeOwned>(payload: &[u8]) -> Result<T, ReadError> {
    if payload.len() > MAX_JSON_BYTES {
        let limit = MAX_JSON_BYTES >> 20;
        return Err(ReadError::Invalid(format!("its JSON is over the limit of {limit} MiB")));
    }
    serde_json::from_slice(payload).map_err(|error| ReadError::Invalid(error.to_string()))
}
