//! Rooms and their people, as both ends see them.

use std::fmt;

use serde::{Deserialize, Serialize};
use setpiece_playbook::{TICK_RATE, Ticks};
use setpiece_sim::{MAX_TEAM_SIZE, Mode, PlayerId, State, Team};

use crate::limits::MAX_MATCH_LENGTH;
use crate::{Difficulty, Level, Name, PlayerKey, Refusal, TeamSettings};

/// One connection to a server. The server assigns it, and never gives it out again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PeerId(pub u64);

impl PeerId {
    /// Stands where there is no connection, as behind a bot.
    pub const NOBODY: Self = Self(0);
    /// The host of a hosted game.
    pub const HOST: Self = Self(1);
}

/// One room on a server. It is never given to another room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct RoomId(pub u64);

#[derive(Serialize, Deserialize)]
#[serde(remote = "Team")]
enum TeamOnWire {
    Home,
    Away,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Ticks")]
pub(crate) struct TicksOnWire(u32);

/// What someone does in a room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Role {
    /// Plays, and must be ready before the match starts.
    Player {
        /// Their side.
        #[serde(with = "TeamOnWire")]
        team: Team,
        /// Whether they keep goal. A team has at most one keeper.
        keeper: bool,
    },
    /// Watches, and may come and go during a match.
    Spectator,
    /// Watches as a spectator does, answers the referee's calls and opens reviews. It needs
    /// [`Level::Official`], or to be the room's [`appointed`](Roster::appointed) referee.
    Official,
}

impl Role {
    /// The side that this role plays for, if it plays.
    pub fn team(self) -> Option<Team> {
        match self {
            Self::Player { team, .. } => Some(team),
            Self::Spectator | Self::Official => None,
        }
    }
}

/// What a room's creator chooses.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RoomSettings {
    /// Shown in the list of rooms.
    pub name: Name,
    /// Places in each team, from 1 to 11.
    pub team_size: u8,
    /// Players needed before a match can start.
    pub min_players: u8,
    /// How long a match lasts on its clock, with both halves together.
    #[serde(with = "TicksOnWire")]
    pub length: Ticks,
    /// Whether a running match changes over when the server gets a new playbook.
    pub tuning: bool,
    /// Whether a match has a half-time.
    pub halves: bool,
    /// Whether a match that ends level goes on for a third of its length, up to ten minutes.
    pub extra_time: bool,
    /// Whether a match that is still level is decided by penalties.
    pub shoot_out: bool,
    /// Home, then away.
    pub teams: [TeamSettings; 2],
    /// How much the referee decides without the officials.
    #[serde(with = "crate::wire::bits")]
    pub referee: Mode,
    /// Whether bots take the places that are empty at the lock.
    pub bots: bool,
    /// How well its bots play, and so does one that covers for a player who has dropped out.
    pub difficulty: Difficulty,
    /// Whether it is for training: no referee, clock or bots, a routine that its players edit, and
    /// a new playbook at once. One player is enough, whatever the server's minimum.
    #[doc(hidden)]
    pub training: bool,
}

impl Default for RoomSettings {
    /// Five a side.
    fn default() -> Self {
        Self::new(5)
    }
}

impl RoomSettings {
    /// A room for two halves of five minutes, in full mode, that starts with two players.
    pub fn new(team_size: u8) -> Self {
        let (name, length) = (Name::of_team_size(team_size), Ticks(10 * 60 * TICK_RATE));
        Self {
            name,
            team_size,
            min_players: 2,
            length,
            tuning: false,
            halves: true,
            extra_time: false,
            shoot_out: false,
            teams: TeamSettings::usual(),
            referee: Mode::Full,
            bots: false,
            difficulty: Difficulty::Normal,
            training: false,
        }
    }

    /// As [`new`](Self::new), but it starts with one player, and bots take the other places.
    pub fn against_bots(team_size: u8) -> Self {
        Self { min_players: 1, bots: true, ..Self::new(team_size) }
    }

    /// A training room, with places for friends who join before it starts.
    #[doc(hidden)]
    pub fn training() -> Self {
        let name = "Training".parse().unwrap_or_else(|_| Name::of_team_size(2));
        Self { name, ..Self::new(2) }.for_training()
    }

    #[doc(hidden)]
    pub fn for_training(self) -> Self {
        let (length, referee) = (MAX_MATCH_LENGTH, Mode::Full);
        let (training, tuning, halves, bots) = (true, true, false, false);
        Self { min_players: 1, length, referee, training, tuning, halves, bots, ..self }
    }

    /// Places for players, in both teams together.
    pub fn capacity(&self) -> usize {
        2 * usize::from(self.team_size)
    }

    #[doc(hidden)]
    pub fn check(&self) -> Result<(), Refusal> {
        if !(1..=MAX_TEAM_SIZE).contains(&usize::from(self.team_size)) {
            Err(Refusal::TeamSize)
        } else if !(1..=self.capacity()).contains(&usize::from(self.min_players)) {
            Err(Refusal::MinPlayers)
        } else if !(Ticks(1)..=MAX_MATCH_LENGTH).contains(&self.length) {
            Err(Refusal::Length)
        } else if self.teams.iter().any(|it| it.name.as_str().len() > TeamSettings::MAX_NAME_BYTES)
        {
            Err(Refusal::TeamName)
        } else if self.teams[0].kit == self.teams[1].kit || self.teams[0].name == self.teams[1].name
        {
            Err(Refusal::TeamsAlike)
        } else {
            Ok(())
        }
    }
}

/// Where a room is on its way to a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Phase {
    /// Waiting for enough players, all ready.
    Gathering,
    /// Everyone is ready, and the room locks unless that changes.
    #[non_exhaustive]
    Countdown {
        /// The time left when the server sent this.
        #[serde(with = "TicksOnWire")]
        left: Ticks,
    },
    /// A match is on, and no player may join.
    Locked,
}

impl Phase {
    /// A countdown with this much left.
    #[doc(hidden)]
    pub fn countdown(left: Ticks) -> Self {
        Self::Countdown { left }
    }
}

/// One person in a [`Roster`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Member {
    /// Their connection.
    pub peer: PeerId,
    /// Who they are, from one connection to the next.
    pub key: PlayerKey,
    /// Their name, which nobody else on the server has.
    pub name: Name,
    /// Their power on the server.
    pub level: Level,
    /// What they do.
    pub role: Role,
    /// Whether they have said that they are ready.
    pub ready: bool,
    /// Whether they hold the playbook that the room needs.
    pub has_playbook: bool,
    /// Whether they have dropped out of the match, and a bot is keeping their place.
    pub away: bool,
    #[doc(hidden)]
    pub body: Option<u8>,
}

impl Member {
    /// Someone who has just come in: not ready, and with no body yet.
    #[doc(hidden)]
    pub fn new(peer: PeerId, key: PlayerKey, name: Name, level: Level, role: Role) -> Self {
        let (ready, has_playbook, away, body) = (false, false, false, None);
        Self { peer, key, name, level, role, ready, has_playbook, away, body }
    }

    /// Their body in the running match, if they have one.
    pub fn player(&self) -> Option<PlayerId> {
        self.body.map(PlayerId)
    }
}

/// All there is to know about a room. Each one replaces the last.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Roster {
    /// The room.
    pub room: RoomId,
    /// What its creator chose.
    pub settings: RoomSettings,
    /// How near it is to a match.
    pub phase: Phase,
    /// Who can change its settings and remove idlers. When they leave, the longest there takes over.
    pub creator: PeerId,
    /// Whether joining needs a password.
    pub has_password: bool,
    /// Whom the creator of a private room has made its referee. It gives no power outside the room.
    pub appointed: Option<PlayerKey>,
    /// Its people, in the order that they joined.
    pub members: Vec<Member>,
}

impl Roster {
    /// A room with nobody in it yet.
    #[doc(hidden)]
    pub fn new(room: RoomId, settings: RoomSettings, creator: PeerId, has_password: bool) -> Self {
        let (phase, appointed, members) = (Phase::Gathering, None, Vec::new());
        Self { room, settings, phase, creator, has_password, appointed, members }
    }

    /// Its line in the list of rooms.
    #[doc(hidden)]
    pub fn listing(&self) -> Listing {
        let Self { room, ref settings, phase, has_password, .. } = *self;
        let players = self.players().count() as u8;
        let watchers = self.members.len() as u8 - players;
        Listing { room, settings: settings.clone(), phase, players, watchers, has_password }
    }

    /// The members who play.
    pub fn players(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|member| member.role.team().is_some())
    }
}

/// One line of a server's list of rooms.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Listing {
    /// The room.
    pub room: RoomId,
    /// What its creator chose.
    pub settings: RoomSettings,
    /// How near it is to a match.
    pub phase: Phase,
    /// Players in it now.
    pub players: u8,
    /// Spectators and officials in it now.
    pub watchers: u8,
    /// Whether joining needs a password.
    pub has_password: bool,
}

/// How a match ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Outcome {
    /// Goals for home and away.
    pub score: [u16; 2],
    /// Their goals in a shoot-out, if there was one. These are not in the score.
    pub shoot_out: Option<[u8; 2]>,
    /// How long was played, with any time that the clock stood still or ran over.
    #[serde(with = "TicksOnWire")]
    pub ticks: Ticks,
    /// Whether it stopped early, because every player had left or the room was closed.
    pub abandoned: bool,
}

impl Outcome {
    /// How the match stands in `state`. One that is not over was abandoned.
    #[doc(hidden)]
    pub fn of(state: &State) -> Self {
        let shoot_out = state.referee().shoot_out.map(|it| it.score());
        Self { score: state.score(), shoot_out, ticks: state.tick(), abandoned: !state.is_over() }
    }

    /// Who is ahead on goals, or else in the shoot-out.
    pub fn winner(&self) -> Option<Team> {
        let kicks = self.shoot_out.unwrap_or_default();
        let [home, away] = [0, 1].map(|team| (self.score[team], kicks[team]));
        (home != away).then(|| Team::BOTH[usize::from(away > home)])
    }
}

impl fmt::Display for PeerId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Display for RoomId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
