//! Why a connection ends.

use std::fmt;

use setpiece_playbook::{LoadError, Printable};
use setpiece_sim::SetupError;
use setpiece_sim::wire::WireError;

use crate::Name;
use crate::limits::{MAX_LINE_CHARS, MAX_NAME_CHARS};

/// QUIC's application error code for a close. These numbers never change between versions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CloseCode(pub u32);

impl CloseCode {
    /// The peer chose to go.
    pub const LEFT: Self = Self(0);
    /// The two ends speak different versions of the protocol.
    pub const VERSION: Self = Self(1);
    /// The peer sent something that the protocol does not allow.
    pub const MALFORMED: Self = Self(2);
    /// The server has no room for another connection.
    pub const FULL: Self = Self(3);
    /// The peer did not introduce itself in time.
    pub const SILENT: Self = Self(4);
    /// The peer stopped reading.
    pub const STALLED: Self = Self(5);
    /// The server is stopping.
    pub const SHUTDOWN: Self = Self(6);
    /// The client went without meaning to leave, so its place is to be kept.
    pub const DROPPED: Self = Self(7);
    /// The hello was not signed for this connection by the key that it names.
    pub const UNPROVED: Self = Self(8);
    /// Another player has that name.
    pub const NAME_TAKEN: Self = Self(9);
    /// The server is for members, and this key is not one.
    pub const NOT_A_MEMBER: Self = Self(10);
    /// The key is banned.
    pub const BANNED: Self = Self(11);
    /// A moderator ended the connection.
    pub const KICKED: Self = Self(12);
    /// The same key is in use on another connection.
    pub const REPLACED: Self = Self(13);
    /// Too many connections have come from one address.
    pub const CROWDED: Self = Self(14);
    /// The server cannot let anyone in just now.
    pub const UNAVAILABLE: Self = Self(15);
}

/// A code for programs and a sentence for people.
///
/// Both travel in QUIC's own close frame, so a peer of any version can read them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Close {
    /// The kind of reason.
    pub code: CloseCode,
    /// The reason in words. It may come from the peer; `Display` escapes it.
    pub reason: String,
}

impl Close {
    /// A close with this code and reason.
    #[doc(hidden)]
    pub fn new(code: CloseCode, reason: impl Into<String>) -> Self {
        Self { code, reason: reason.into() }
    }

    /// The refusal of a name that belongs to another key.
    #[doc(hidden)]
    pub fn name_taken(name: &Name) -> Self {
        let reason =
            format!("another player on this server is called \"{name}\"; choose another name");
        Self::new(CloseCode::NAME_TAKEN, reason)
    }
}

impl fmt::Display for Close {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Printable(&self.reason).fmt(f)
    }
}

impl std::error::Error for Close {}

/// What a peer did wrong. Each of these ends its connection, and nobody else's.
#[derive(Debug, thiserror::Error)]
pub enum Violation {
    /// The first bytes are not the preamble.
    #[error("the peer does not speak the Setpiece protocol")]
    NotSetpiece,
    /// The two ends have different versions.
    #[error(
        "the server speaks protocol version {ours} and the client speaks {theirs}; \
         upgrade the {}",
        if theirs < ours { "client" } else { "server" }
    )]
    Version {
        /// The server's.
        ours: u32,
        /// The client's.
        theirs: u32,
    },
    /// A frame's channel does not exist.
    #[error("there is no channel {0}")]
    UnknownChannel(u8),
    /// A message is past this many bytes.
    #[error("a message is longer than the limit of {0} bytes")]
    TooLong(usize),
    /// A datagram ends inside a frame.
    #[error("a datagram ends in the middle of a message")]
    CutShort,
    /// A message is well formed, but not allowed now, for this reason.
    #[error("a message is not allowed: {0}")]
    Unexpected(&'static str),
    /// A message has more than this many of these.
    #[error("a message is past the limit of {0} {1}")]
    PastLimit(usize, &'static str),
    /// A message on the reliable lane does not decode.
    #[error("a control message cannot be read: {}", explain(.0))]
    Control(#[from] postcard::Error),
    /// A bit-packed message does not decode.
    #[error("a match message cannot be read: {0}")]
    Bits(#[from] WireError),
    /// The playbook that was downloaded does not load.
    #[error("the server's playbook cannot be used: {0}")]
    Playbook(#[from] LoadError),
    /// The match that was announced is not a possible one.
    #[error("the server's match cannot be set up: {0}")]
    Setup(#[from] SetupError),
}

/// postcard drops the words of a type that refuses its value.
fn explain(error: &postcard::Error) -> String {
    if *error != postcard::Error::SerdeDeCustom {
        return error.to_string();
    }
    format!(
        "it is of an unknown kind or has a bad value; a name has 1 to {MAX_NAME_CHARS} characters \
         and a line at most {MAX_LINE_CHARS}, with no control characters"
    )
}

impl From<Violation> for Close {
    fn from(violation: Violation) -> Self {
        let code = match violation {
            Violation::Version { .. } => CloseCode::VERSION,
            _ => CloseCode::MALFORMED,
        };
        Self::new(code, violation.to_string())
    }
}
