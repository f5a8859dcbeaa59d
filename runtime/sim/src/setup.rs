//! Who plays a match, for how long, and with which moves.

use setpiece_playbook::{MoveId, TICK_RATE, Ticks};

use crate::Mode;

/// Players in a team.
pub const MAX_TEAM_SIZE: usize = 11;
/// Players in a match.
pub const MAX_PLAYERS: usize = 2 * MAX_TEAM_SIZE;

/// One of the two sides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Team {
    /// Attacks toward +X.
    #[default]
    Home,
    /// Attacks toward -X.
    Away,
}

impl Team {
    /// Both teams, in the order of a score.
    pub const BOTH: [Self; 2] = [Self::Home, Self::Away];

    /// This team's position in a score.
    pub fn index(self) -> usize {
        self as usize
    }

    /// The opponents.
    #[must_use]
    pub fn other(self) -> Self {
        Self::BOTH[1 - self.index()]
    }

    /// The sign of X at the goal that this team attacks.
    pub fn attack(self) -> f32 {
        [1.0, -1.0][self.index()]
    }
}

/// A player's position in the line-up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PlayerId(pub u8);

impl PlayerId {
    /// This id as an index.
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// One place in the line-up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// The player's side.
    pub team: Team,
    /// Whether they start in goal.
    pub keeper: bool,
}

/// Everything that is settled before a match starts.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Setup {
    /// Decides who kicks off, how kicks stray and who wins a dead heat.
    pub seed: u64,
    /// The length of the match on its clock, which stands still while officials or voters decide.
    pub length: Ticks,
    /// Whether the match has a half-time, after which the other team kicks off.
    pub halves: bool,
    /// How long the clock stands still between two periods, up to a minute.
    pub interval: Ticks,
    /// How long is added to a match that ends level, with a half-time if the match has one.
    pub extra_time: Ticks,
    /// Whether a match that is still level is decided by penalties.
    pub shoot_out: bool,
    /// Whether nets stop players, and boards the ball. In an input log of version 1 of the
    /// simulation they do not.
    #[doc(hidden)]
    pub is_enclosed: bool,
    /// How much the referee decides alone.
    pub mode: Mode,
    /// The players. A team may be empty, and the larger one sets the size of the pitch.
    pub lineup: Vec<Place>,
    /// The moves that the home team, then the away team, may not use.
    pub denied: [Vec<MoveId>; 2],
}

impl Setup {
    /// Two halves of five minutes for these players, in full mode, with every move allowed.
    /// The second follows the first at once, and a level match is a draw.
    pub fn new(lineup: Vec<Place>) -> Self {
        Self {
            seed: 0,
            length: Ticks(600 * TICK_RATE),
            halves: true,
            interval: Ticks(0),
            extra_time: Ticks(0),
            shoot_out: false,
            is_enclosed: true,
            mode: Mode::Full,
            lineup,
            denied: [Vec::new(), Vec::new()],
        }
    }

    /// Two teams of one size, home first. In a team of two or more, the first keeps goal.
    pub fn even(team_size: u8) -> Self {
        let side =
            |team| (0..team_size).map(move |n| Place { team, keeper: n == 0 && team_size > 1 });
        Self::new(Team::BOTH.into_iter().flat_map(side).collect())
    }

    /// Each player with their place.
    pub fn players(&self) -> impl Iterator<Item = (PlayerId, Place)> + Clone {
        self.lineup.iter().enumerate().map(|(at, &place)| (PlayerId(at as u8), place))
    }

    /// The size of the larger team.
    pub fn team_size(&self) -> usize {
        let home = self.lineup.iter().filter(|place| place.team == Team::Home).count();
        home.max(self.lineup.len() - home)
    }

    pub(crate) fn check(&self, moves: usize) -> Result<(), SetupError> {
        match self.team_size() {
            0 => return Err(SetupError::NoPlayers),
            size if size > MAX_TEAM_SIZE => return Err(SetupError::TeamTooLarge(size)),
            _ => {}
        }
        match self.denied.iter().flatten().find(|id| usize::from(id.0) >= moves) {
            Some(&id) => Err(SetupError::UnknownMove(id)),
            None => Ok(()),
        }
    }
}

impl Default for Setup {
    /// Five a side.
    fn default() -> Self {
        Self::even(5)
    }
}

/// Why a match cannot be set up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// The line-up is empty.
    #[error("a match needs at least one player")]
    NoPlayers,
    /// A team has this many players.
    #[error("a team has {0} players, and the limit is {MAX_TEAM_SIZE}")]
    TeamTooLarge(usize),
    /// A denied move is not in the playbook.
    #[error("move number {} is denied to a team, but the playbook has no such move", .0.0)]
    UnknownMove(MoveId),
}
