//! Why a request is turned down. Each displays as a sentence to show the player.

use serde::{Deserialize, Serialize};
use setpiece_playbook::TICK_RATE;
use setpiece_sim::MAX_TEAM_SIZE;
use setpiece_sim::training::EditError;

use crate::limits::{
    MAX_CHALLENGES, MAX_MATCH_LENGTH, MAX_OFFICIALS, MAX_ROOMS, MAX_SPECTATORS, MAX_STANDINGS,
};
use crate::{Level, TeamSettings, Term};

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
    /// Both teams are full, with this many players between them.
    #[error("the room is full, at its limit of {0} players")]
    RoomFull(u8),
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
    /// [`RoomSettings::team_size`](crate::RoomSettings::team_size) is out of range.
    #[error("a team has from 1 to {MAX_TEAM_SIZE} players")]
    TeamSize,
    /// [`RoomSettings::min_players`](crate::RoomSettings::min_players) is out of range.
    #[error("the minimum of players must be from 1 to the room's capacity")]
    MinPlayers,
    /// [`RoomSettings::length`](crate::RoomSettings::length) is out of range.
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
    /// The room's [`RoomSettings::referee`](crate::RoomSettings::referee) leaves nothing to the desk.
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
    #[doc(hidden)]
    #[error("the room's latest match has no clips")]
    NoClips,
    /// The room has a password, and none was given.
    #[error("the room needs a password")]
    NeedsPassword,
    /// The password is not the room's.
    #[error("that is not the room's password")]
    WrongPassword,
    /// Too many wrong passwords have come from this player or their address.
    #[error("there have been too many wrong passwords; wait a minute, and try again")]
    TooManyGuesses,
    /// The request is for [`Roster::creator`](crate::Roster::creator).
    #[error("only the room's creator can do that")]
    NotCreator,
    /// The player is ready, or is the creator.
    #[error("only another member who is not ready can be removed")]
    NotIdle,
    /// The creator removed this player a moment ago.
    #[error("you were removed from that room; wait a minute before you join it again")]
    Barred,
    /// A team has more players than the new settings allow.
    #[error("a team has more players than that; some must move or leave first")]
    TeamTooLarge,
    /// The request needs this level or a higher one.
    #[error("that needs the level of {0} on this server; ask its operator")]
    NeedsLevel(Level),
    /// The target's level is not below the sender's.
    #[error("that needs more power than the other player has")]
    Outranked,
    /// The level to be granted is not below the sender's.
    #[error("you can only grant a level below your own")]
    GrantTooHigh,
    /// The target is not connected, or not in the room.
    #[error("that player is not here")]
    NoSuchPlayer,
    /// A server without storage is at its limit.
    #[error("this server remembers at most {MAX_STANDINGS} players; lift a ban or a mute first")]
    TooManyRecords,
    /// The sender cannot chat for this long.
    #[error("you are muted {0}")]
    Muted(Term),
    /// The sender has used up its allowance of messages.
    #[error("you are doing that too often; wait a moment")]
    TooFast,
    /// The server is on its way down.
    #[error("the server is about to stop, so no new match can start; try another, or try later")]
    Draining,
    /// The sender's address has its share of the server's rooms.
    #[error("players at your address already run as many rooms as they may; join one instead")]
    TooManyRoomsHere,
    /// The sender is not on the pitch in a training room.
    #[doc(hidden)]
    #[error("only a player in a running training session can do that")]
    NotTraining,
    /// A validator failed one of an edit's values.
    #[doc(hidden)]
    #[error("that edit has a value that is out of bounds")]
    BadEdit,
    /// The edit breaks a rule of routines.
    #[doc(hidden)]
    #[error("{0}")]
    Edit(#[serde(with = "crate::training::EditErrorOnWire")] EditError),
    /// A team's name is past [`TeamSettings::MAX_NAME_BYTES`].
    #[error(
        "a team's name can have at most {} Latin letters, or fewer of another script",
        TeamSettings::MAX_NAME_BYTES
    )]
    TeamName,
    /// The teams could not be told apart.
    #[error("the two teams need different names and kits")]
    TeamsAlike,
    /// The request is for a room that has a password.
    #[error("only a private room can appoint its own referee; give it a password first")]
    NotPrivate,
    /// Someone else is in the room, or the server is about to stop.
    #[error("a match can be paused only by a player who is alone in its room")]
    NotAlone,
}
