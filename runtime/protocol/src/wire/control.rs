//! The reliable lane's control messages, coded with postcard. Variants are numbered in order.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use setpiece_playbook::limits::MAX_BINARY_BYTES;
use setpiece_playbook::{Playbook, Ticks};
use setpiece_replay::limits::MAX_CLIP_BYTES;
use setpiece_replay::{ClipId, ClipReason};
use setpiece_sim::{Call, Game, MAX_PLAYERS, Mode, Panel, Place, PlayerId, Setup, SetupError};

use super::bits;
use super::frame::{self, Channel};
use crate::close::Violation;
use crate::limits::{CHUNK_BYTES, MAX_MATCH_LENGTH};
use crate::lobby::TicksOnWire;
use crate::time::{Epoch, Tick};
use crate::{Name, Outcome, PeerId, Role, Training};

pub type HashBytes = [u8; 32];

/// A message with a channel of its own in one direction.
pub trait Control<'a>: Serialize + Deserialize<'a> {
    const CHANNEL: Channel;

    /// Fails if its lists or numbers are not ones that an honest peer could send.
    fn check(&self) -> Result<(), Violation> {
        Ok(())
    }

    fn decode(payload: &'a [u8]) -> Result<Self, Violation> {
        match postcard::take_from_bytes::<Self>(payload)? {
            (message, []) => message.check().map(|()| message),
            _ => Err(Violation::Unexpected("it has bytes after its end")),
        }
    }

    /// The whole frame, which can go to any number of peers.
    fn to_frame(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        frame::write(&mut bytes, Self::CHANNEL, |out| super::put(self, out));
        bytes
    }
}

/// Fails, naming the limit, if there are more than `limit` of `what`.
pub fn at_most(count: usize, limit: usize, what: &'static str) -> Result<(), Violation> {
    if count <= limit { Ok(()) } else { Err(Violation::PastLimit(limit, what)) }
}

/// What a member of a room can put to the referee.
///
/// Each names the call that its sender saw, so one that arrives late is never applied to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Appeal {
    /// From an official: apply this call, which is advised or at the desk.
    Confirm(#[serde(with = "bits")] Call),
    /// From an official: refuse this call, which is advised or at the desk.
    Dismiss(#[serde(with = "bits")] Call),
    /// From an official: make this call of their own.
    Whistle(#[serde(with = "bits")] Call),
    /// Put this call to a vote. With no official present, a player may ask for a public one.
    Review(#[serde(with = "bits")] Call, #[serde(with = "bits")] Panel),
    /// Vote in the review of a call.
    Vote {
        /// The call under review.
        #[serde(with = "bits")]
        call: Call,
        /// Whether to undo it.
        overturn: bool,
    },
}

/// An [`Appeal`], for a `match` that must stop compiling when one is added.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub enum KnownAppeal {
    Confirm(Call),
    Dismiss(Call),
    Whistle(Call),
    Review(Call, Panel),
    Vote { call: Call, overturn: bool },
}

impl Appeal {
    #[doc(hidden)]
    pub fn known(self) -> KnownAppeal {
        match self {
            Self::Confirm(call) => KnownAppeal::Confirm(call),
            Self::Dismiss(call) => KnownAppeal::Dismiss(call),
            Self::Whistle(call) => KnownAppeal::Whistle(call),
            Self::Review(call, panel) => KnownAppeal::Review(call, panel),
            Self::Vote { call, overturn } => KnownAppeal::Vote { call, overturn },
        }
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum PlaybookRequest {
    /// Send this chunk. The serial number tells a request that crossed a newer offer.
    Fetch { serial: u32, chunk: u32 },
    /// The client has loaded the playbook with this hash.
    Have(HashBytes),
}

impl Control<'_> for PlaybookRequest {
    const CHANNEL: Channel = Channel::Playbook;
}

/// The playbook that a client needs next.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Offer {
    pub serial: u32,
    pub hash: HashBytes,
    pub bytes: u32,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum PlaybookNews<'a> {
    Offer(Offer),
    /// The next chunk that was asked for.
    Chunk(&'a [u8]),
}

impl<'a> Control<'a> for PlaybookNews<'a> {
    const CHANNEL: Channel = Channel::Playbook;

    fn check(&self) -> Result<(), Violation> {
        match self {
            Self::Offer(Offer { bytes: 0, .. }) => {
                Err(Violation::Unexpected("the playbook is empty"))
            }
            Self::Offer(offer) => {
                at_most(offer.bytes as usize, MAX_BINARY_BYTES, "bytes in a playbook")
            }
            Self::Chunk(bytes) => at_most(bytes.len(), CHUNK_BYTES, "bytes in a chunk"),
        }
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum ClipNews<'a> {
    /// The chunks that follow add up to a replay file of this many bytes.
    Start {
        id: ClipId,
        reason: ClipReason,
        bytes: u32,
    },
    Chunk(&'a [u8]),
}

impl<'a> Control<'a> for ClipNews<'a> {
    const CHANNEL: Channel = Channel::Clips;

    fn check(&self) -> Result<(), Violation> {
        match self {
            Self::Start { bytes, .. } => {
                at_most(*bytes as usize, MAX_CLIP_BYTES, "bytes in a clip")
            }
            Self::Chunk(_) => Ok(()),
        }
    }
}

/// A stretch of a match on one playbook.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Era {
    pub epoch: Epoch,
    pub playbook: HashBytes,
    /// The first tick that is stepped with this playbook.
    pub from: Tick,
}

/// Who is behind one body in a match.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Starter {
    /// Their connection when this client was told of the match, or [`PeerId::NOBODY`] for a bot.
    /// It changes if they reconnect: [`Member::player`](crate::Member::player) is always current.
    pub peer: PeerId,
    /// Their name, which outlasts their place in the roster if they leave.
    pub name: Name,
    /// Their side, and whether they keep goal.
    pub role: Role,
}

impl Starter {
    #[doc(hidden)]
    pub fn new(peer: PeerId, name: Name, role: Role) -> Self {
        Self { peer, name, role }
    }
}

/// All that a peer needs to set up the same game as the server.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fixture {
    pub seed: u64,
    #[serde(with = "TicksOnWire")]
    pub length: Ticks,
    pub halves: bool,
    #[serde(with = "bits")]
    pub referee: Mode,
    pub lineup: Vec<Starter>,
    /// In a training room, the session as it now stands.
    pub training: Option<Training>,
}

impl Fixture {
    /// The body that a connection controls.
    pub fn player(&self, peer: PeerId) -> Option<PlayerId> {
        self.lineup.iter().position(|starter| starter.peer == peer).map(|at| PlayerId(at as u8))
    }

    pub fn game(&self, playbook: &Arc<Playbook>) -> Result<Game, SetupError> {
        let place = |starter: &Starter| match starter.role {
            Role::Player { team, keeper } => Some(Place { team, keeper }),
            Role::Spectator | Role::Official => None,
        };
        let mut setup = Setup::new(self.lineup.iter().filter_map(place).collect());
        (setup.seed, setup.length) = (self.seed, self.length);
        (setup.halves, setup.mode) = (self.halves, self.referee);
        match &self.training {
            Some(training) => Game::training(Arc::clone(playbook), setup, training.routine.clone()),
            None => Game::new(Arc::clone(playbook), setup),
        }
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum MatchNews {
    Start(Fixture, Era),
    Swap(Era),
    End(Outcome),
}

impl Control<'_> for MatchNews {
    const CHANNEL: Channel = Channel::Match;

    fn check(&self) -> Result<(), Violation> {
        let Self::Start(Fixture { lineup, length, training, .. }, _) = self else { return Ok(()) };
        if lineup.is_empty() || lineup.iter().any(|starter| starter.role.team().is_none()) {
            return Err(Violation::Unexpected("a line-up has players, and nobody else"));
        }
        at_most(lineup.len(), MAX_PLAYERS, "players")?;
        at_most(length.0 as usize, MAX_MATCH_LENGTH.0 as usize, "ticks in a match")?;
        training.as_ref().map_or(Ok(()), Training::check)
    }
}
