//! The messages outside a match, coded with postcard. `docs/reference/wire-lobby.md` describes their bytes.

use serde::{Deserialize, Serialize};

use super::HashBytes;
use super::control::{ControlMessage, at_most};
use super::frame::Channel;
use crate::limits::{MAX_MEMBERS, MAX_ROOMS};
use crate::{
    Access, Appeal, Change, Chat, Introduction, Level, Line, Listing, Name, Notice, Order,
    Password, PeerId, Profile, Refusal, Removal, Role, RoomId, RoomSettings, Roster, SaveError,
    Violation,
};

/// The client's first message.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Hello {
    /// Who the player is, with the proof of it.
    pub introduction: Introduction,
    /// A playbook that it already holds.
    pub playbook: Option<HashBytes>,
}

impl ControlMessage<'_> for Hello {
    const CHANNEL: Channel = Channel::Session;
}

/// The server's first message. An offer of its playbook follows.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Welcome {
    /// Who the server knows this connection as.
    pub peer: PeerId,
    /// The hello's, unless the player has come back to a place that is held under another.
    pub name: Name,
    /// The player's power on this server.
    pub level: Level,
    /// Whether they are back in a room, whose roster follows.
    pub resumed: bool,
}

impl ControlMessage<'_> for Welcome {
    const CHANNEL: Channel = Channel::Session;
}

/// What a client can ask of the lobby. No role means any free place for a player.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum LobbyRequest {
    /// Send the list of rooms.
    List,
    /// Make a room, with a password or without, and join it.
    Create(RoomSettings, Option<Role>, Option<Password>),
    /// Join this room, with its password if it has one.
    Join(RoomId, Option<Role>, Option<Password>),
    /// Play in the fullest open room with teams of this size, or in a new one.
    QuickJoin(u8),
    /// Take another role in the same room.
    SetRole(Role),
    /// Be ready, or stop being so.
    SetReady(bool),
    /// Leave the room and stay connected.
    Leave,
    /// Put something to the referee.
    Appeal(Appeal),
    /// Send every clip that is kept of the room's latest match, the newest first.
    Clips,
    /// From the creator: change the room's settings.
    Configure(RoomSettings),
    /// From the creator: change or remove the room's password.
    SetPassword(Option<Password>),
    /// From the creator: remove an idler.
    Remove(PeerId),
    /// From the creator of a private room: make this member its referee, or else nobody.
    Appoint(Option<PeerId>),
    /// From a player who is alone: stop the match, or let it go on.
    Pause(bool),
    /// Send the running match's statistics.
    Statistics,
}

impl ControlMessage<'_> for LobbyRequest {
    const CHANNEL: Channel = Channel::Lobby;
}

/// What the server says on the lobby's channel.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum LobbyUpdate {
    /// The list that was asked for.
    Rooms(Vec<Listing>),
    /// The client's room, after any change.
    Roster(Roster),
    /// The client is out of its room, as it asked.
    Left,
    /// A request was turned down.
    Refused(Refusal),
    /// The client is out of its room, though it did not ask.
    Removed(Removal),
    /// Something to tell the player.
    Notice(Notice),
}

impl ControlMessage<'_> for LobbyUpdate {
    const CHANNEL: Channel = Channel::Lobby;

    fn check(&self) -> Result<(), Violation> {
        match self {
            Self::Rooms(rooms) => at_most(rooms.len(), MAX_ROOMS, "rooms"),
            Self::Roster(roster) => at_most(roster.members.len(), MAX_MEMBERS, "members"),
            Self::Left | Self::Refused(_) | Self::Removed(_) | Self::Notice(_) => Ok(()),
        }
    }
}

/// A line of chat, from a client.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct ChatRequest {
    /// Whether only the sender's side gets it.
    pub team_only: bool,
    /// What was typed.
    pub text: Line,
}

impl ControlMessage<'_> for ChatRequest {
    const CHANNEL: Channel = Channel::Chat;
}

#[doc(hidden)]
impl ControlMessage<'_> for Chat {
    const CHANNEL: Channel = Channel::Chat;
}

/// From a client it is a request. The server sends it back once it is carried out.
#[doc(hidden)]
impl ControlMessage<'_> for Order {
    const CHANNEL: Channel = Channel::Powers;
}

/// Changes to the sender's profile, to be made whole or not at all.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct SaveRequest {
    /// The answer carries the same.
    pub serial: u32,
    /// The changes.
    pub changes: Vec<Change>,
}

impl ControlMessage<'_> for SaveRequest {
    const CHANNEL: Channel = Channel::Profile;
}

/// What the server says on the profile's channel.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum ProfileUpdate {
    /// The profile has been loaded, or has changed other than by a save.
    Loaded {
        /// All of it.
        profile: Profile,
        /// Whether it can be saved.
        access: Access,
        /// Settings that were out of bounds, and are back at their defaults.
        corrected: Vec<String>,
    },
    /// The answer to a save.
    Saved {
        /// The save's.
        serial: u32,
        /// Whether it is committed.
        result: Result<(), SaveError>,
    },
}

impl ControlMessage<'_> for ProfileUpdate {
    const CHANNEL: Channel = Channel::Profile;
}

/// The messages that a client says it has sent before this one, by channel.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct SentCounts(pub [u64; Channel::ALL.len()]);

impl ControlMessage<'_> for SentCounts {
    const CHANNEL: Channel = Channel::Telemetry;
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use setpiece_sim::Team;

    use super::*;
    use crate::Term;

    #[test]
    fn the_documented_examples_are_these_bytes() {
        let keeper = Some(Role::Player { team: Team::Away, keeper: true });
        assert_eq!(
            LobbyRequest::Join(RoomId(300), keeper, None).to_frame(),
            [1, 8, 2, 0xac, 2, 1, 0, 1, 1, 0]
        );
        let muted = Refusal::Muted(Term::For(Duration::from_secs(90)));
        assert_eq!(LobbyUpdate::Refused(muted).to_frame(), [1, 5, 3, 0x27, 0, 0x5a, 0]);
        let say = ChatRequest { team_only: true, text: "gg".parse().unwrap() };
        assert_eq!(say.to_frame(), b"\x0b\x04\x01\x02gg");
        let save =
            SaveRequest { serial: 1, changes: vec![Change::Bind("Shot".into(), Some("F".into()))] };
        assert_eq!(save.to_frame(), b"\x0d\x0b\x01\x01\x01\x04Shot\x01\x01F");
    }
}
