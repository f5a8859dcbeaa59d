//! Rooms and their people, as both ends see them.

use std::fmt;

use serde::{Deserialize, Serialize};
use setpiece_playbook::{TICK_RATE, Ticks};
use setpiece_sim::{MAX_TEAM_SIZE, Mode, Team};

use crate::Name;
use crate::limits::{MAX_CHALLENGES, MAX_MATCH_LENGTH, MAX_OFFICIALS, MAX_ROOMS, MAX_SPECTATORS};

/// One connection to a server. The server assigns it, and never gives it out again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PeerId(pub u64);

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
    /// Watches as a spectator does, answers the referee's calls and opens reviews.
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
    /// How much the referee decides without the officials.
    #[serde(with = "crate::wire::bits")]
    pub referee: Mode,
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
        let (name, length) = (Name::of_fixture(team_size), Ticks(10 * 60 * TICK_RATE));
        Self {
            name,
            team_size,
            min_players: 2,
            length,
            tuning: false,
            halves: true,
            referee: Mode::Full,
        }
    }

    /// Places for players, in both teams together.
    pub fn capacity(&self) -> usize {
        2 * usize::from(self.team_size)
    }

    pub(crate) fn check(&self) -> Result<(), Refusal> {
        if !(1..=MAX_TEAM_SIZE).contains(&usize::from(self.team_size)) {
            Err(Refusal::TeamSize)
        } else if !(1..=self.capacity()).contains(&usize::from(self.min_players)) {
            Err(Refusal::MinPlayers)
        } else if !(Ticks(1)..=MAX_MATCH_LENGTH).contains(&self.length) {
            Err(Refusal::Length)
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
    Countdown {
        /// The time left when the server sent this.
        #[serde(with = "TicksOnWire")]
        left: Ticks,
    },
    /// A match is on, and no player may join.
    Locked,
}

/// One person in a [`Roster`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Member {
    /// Their connection.
    pub peer: PeerId,
    /// What they call themselves. Two people may choose the same.
    pub name: Name,
    /// What they do.
    pub role: Role,
    /// Whether they have said that they are ready.
    pub ready: bool,
    /// Whether they hold the playbook that the room needs.
    pub has_playbook: bool,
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
    /// Its people, in the order that they joined.
    pub members: Vec<Member>,
}

impl Roster {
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
}

/// How a match ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Outcome {
    /// Goals for home and away.
    pub score: [u16; 2],
    /// How long was played, with any time that the clock stood still or ran over.
    #[serde(with = "TicksOnWire")]
    pub ticks: Ticks,
    /// Whether it stopped early, because every player had left.
    pub abandoned: bool,
}

/// Why the server turned a request down. The connection stays open and nothing has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// The room is gone, or never was.
    #[error("there is no such room; list the rooms again")]
    NoSuchRoom,
    /// The request needs a room.
    #[error("you are not in a room")]
    NotInRoom,
    /// A connection is in one room at a time.
    #[error("you are already in a room; leave it first")]
    AlreadyInRoom,
    /// A match is on.
    #[error("the room is locked because its match has started; watch it, or wait for it to end")]
    Locked,
    /// Both teams are full.
    #[error("the room has no place for another player")]
    RoomFull,
    /// The chosen team is full.
    #[error("that team is full")]
    TeamFull,
    /// The chosen team has a keeper.
    #[error("that team already has a keeper")]
    KeeperTaken,
    /// The places for that kind of watcher are taken.
    #[error("a room holds at most {MAX_SPECTATORS} spectators and {MAX_OFFICIALS} officials")]
    StandFull,
    /// Only players are asked to be ready.
    #[error("only players need to be ready")]
    NotAPlayer,
    /// The download has not finished.
    #[error("you cannot be ready until the server's playbook has arrived")]
    NoPlaybook,
    /// The server is at its limit.
    #[error("the server is at its limit of {MAX_ROOMS} rooms")]
    TooManyRooms,
    /// [`RoomSettings::team_size`] is out of range.
    #[error("a team has from 1 to {MAX_TEAM_SIZE} players")]
    TeamSize,
    /// [`RoomSettings::min_players`] is out of range.
    #[error("the minimum of players must be from 1 to the room's capacity")]
    MinPlayers,
    /// [`RoomSettings::length`] is out of range.
    #[error("a match lasts from one tick to {} minutes", MAX_MATCH_LENGTH.0 / TICK_RATE / 60)]
    Length,
    /// The referee works only during a match.
    #[error("no match is on")]
    NoMatch,
    /// The sender has appeals that are not answered yet.
    #[error("too many of your appeals are waiting; let the referee answer them first")]
    TooManyAppeals,
    /// The appeal is for officials.
    #[error("only an official can do that; with none present, a player can ask for a public vote")]
    NotAnOfficial,
    /// The room's [`RoomSettings::referee`] leaves nothing to the desk.
    #[error("the referee is in full mode, where officials can only review")]
    FullMode,
    /// The call has been settled, or has lapsed.
    #[error("that call is no longer waiting for an official")]
    NotWaiting,
    /// An official's own call does not hang together.
    #[error("an offender must be playing for the other team, and only a foul by one earns a card")]
    BadCall,
    /// An official's own call came during a restart, a celebration or a review.
    #[error("play is already stopped; make the call once the ball is in play")]
    PlayStopped,
    /// The call is of another kind, or its moment has passed.
    #[error("only a goal, penalty, offside or red card is reviewed, once and before play restarts")]
    NotReviewable,
    /// The team has used up its reviews.
    #[error("a team can ask for {MAX_CHALLENGES} reviews in a match, and yours has none left")]
    NoChallengesLeft,
    /// The review has closed, or never opened.
    #[error("no vote is open on that call")]
    NoVote,
    /// The sender is not on the panel.
    #[error("this vote is for those who were on its panel when it opened")]
    NotAVoter,
    /// Each has one vote.
    #[error("you have already voted in this review")]
    AlreadyVoted,
    /// Nothing has been frozen.
    #[error("the room's latest match has no clips")]
    NoClips,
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
