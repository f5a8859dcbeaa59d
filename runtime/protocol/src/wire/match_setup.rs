//! A match's start, its swaps of playbook and its end.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use setpiece_playbook::{Playbook, Ticks};
use setpiece_sim::{Game, MAX_PLAYERS, Mode, Place, PlayerId, Setup, SetupError};

use super::control::{ControlMessage, at_most};
use super::frame::Channel;
use super::{HashBytes, bits};
use crate::limits::{MAX_EXTRA_TIME, MAX_INTERVAL, MAX_MATCH_LENGTH};
use crate::lobby::room::TicksOnWire;
use crate::time::{Epoch, Tick};
use crate::{Name, Outcome, PeerId, PlayerStatistics, Role, Training, Violation};

/// A stretch of a match on one playbook.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Era {
    /// What messages about this stretch are stamped with.
    pub epoch: Epoch,
    /// The playbook.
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
pub struct MatchSetup {
    /// The seed of the match's random numbers.
    pub seed: u64,
    /// Both halves together.
    #[serde(with = "TicksOnWire")]
    pub length: Ticks,
    /// Whether it has a half-time.
    pub halves: bool,
    /// Whether it goes to extra time if it ends level.
    pub extra_time: bool,
    /// Whether it goes to a shoot-out if it is still level.
    pub shoot_out: bool,
    /// How much the referee decides alone.
    #[serde(with = "bits")]
    pub referee: Mode,
    /// Who is behind each body, in the order of the state's players.
    pub lineup: Vec<Starter>,
    /// In a training room, the session as it now stands.
    pub training: Option<Training>,
}

impl MatchSetup {
    /// The body that a connection controls.
    pub fn player(&self, peer: PeerId) -> Option<PlayerId> {
        self.lineup.iter().position(|starter| starter.peer == peer).map(|at| PlayerId(at as u8))
    }

    /// The game that this sets up on a playbook.
    pub fn game(&self, playbook: &Arc<Playbook>) -> Result<Game, SetupError> {
        let place = |starter: &Starter| match starter.role {
            Role::Player { team, keeper } => Some(Place { team, keeper }),
            Role::Spectator | Role::Official => None,
        };
        let mut setup = Setup::new(self.lineup.iter().filter_map(place).collect());
        (setup.seed, setup.length) = (self.seed, self.length);
        (setup.halves, setup.mode) = (self.halves, self.referee);
        setup.interval = Ticks(self.length.0 / 20).min(MAX_INTERVAL);
        if self.extra_time {
            setup.extra_time = Ticks(self.length.0 / 3).min(MAX_EXTRA_TIME);
        }
        setup.shoot_out = self.shoot_out;
        match &self.training {
            Some(training) => Game::training(Arc::clone(playbook), setup, training.routine.clone()),
            None => Game::new(Arc::clone(playbook), setup),
        }
    }
}

/// What the server says of a match as a whole.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum MatchUpdate {
    /// A match is on, and this is its playbook.
    Start(MatchSetup, Era),
    /// It will change to another playbook.
    Swap(Era),
    /// It is over.
    End(Outcome),
    /// It stands still from now on, or goes on again.
    Paused(bool),
    /// Each player's figures, in the order of the line-up.
    Statistics(Vec<PlayerStatistics>),
}

impl ControlMessage<'_> for MatchUpdate {
    const CHANNEL: Channel = Channel::Match;

    fn check(&self) -> Result<(), Violation> {
        let MatchSetup { lineup, length, training, .. } = match self {
            Self::Start(setup, _) => setup,
            Self::Statistics(players) => return at_most(players.len(), MAX_PLAYERS, "players"),
            Self::Swap(_) | Self::End(_) | Self::Paused(_) => return Ok(()),
        };
        if lineup.is_empty() || lineup.iter().any(|starter| starter.role.team().is_none()) {
            return Err(Violation::Unexpected("a line-up has players, and nobody else"));
        }
        at_most(lineup.len(), MAX_PLAYERS, "players")?;
        at_most(length.0 as usize, MAX_MATCH_LENGTH.0 as usize, "ticks in a match")?;
        training.as_ref().map_or(Ok(()), Training::check)
    }
}
