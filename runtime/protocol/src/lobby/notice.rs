//! What a server tells a player unasked. Each displays as a sentence to show them.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Level, Line, Name, PeerId, Term};

/// A line that someone in the room typed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Chat {
    /// Their connection.
    pub peer: PeerId,
    /// Their name.
    pub name: Name,
    /// Whether it went only to their team or, from a watcher, to those in the same role.
    pub team_only: bool,
    /// What they typed. Show it as plain text.
    pub text: Line,
}

impl Chat {
    #[doc(hidden)]
    pub fn new(peer: PeerId, name: Name, team_only: bool, text: Line) -> Self {
        Self { peer, name, team_only, text }
    }
}

/// News about the server, or about the player's standing on it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Notice {
    /// From the server's operator, to everyone.
    Announcement(Line),
    /// The server will stop once its matches are over.
    Draining,
    /// The player's level has changed to this.
    Level(Level),
    /// The player cannot chat, for this long and this reason.
    Muted(Term, Line),
    /// The player can chat again.
    Unmuted,
}

/// Why a player is out of a room that they did not ask to leave. They are still connected.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Removal {
    /// By the room's creator.
    Idle,
    /// The server's operator closed the room, for this reason.
    Closed(Line),
    /// A bug in the server ended the room.
    Crashed,
    /// They were an official, are no longer allowed to be, and the stand is full.
    Demoted,
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Announcement(text) => text.fmt(f),
            Self::Draining => f.write_str("the server will stop when its running matches are over"),
            Self::Level(level) => write!(f, "your level on this server is now {level}"),
            Self::Muted(term, reason) => write!(f, "you are muted {term}{}", reason.as_reason()),
            Self::Unmuted => f.write_str("you are no longer muted"),
        }
    }
}

impl fmt::Display for Removal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Idle => f.write_str("the room's creator removed you"),
            Self::Closed(reason) => write!(f, "the room was closed{}", reason.as_reason()),
            Self::Crashed => f.write_str("a fault in the server ended this room; join another"),
            Self::Demoted => f.write_str("you are no longer an official, and the stand is full"),
        }
    }
}
