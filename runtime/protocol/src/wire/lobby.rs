//! The messages outside a match, coded with postcard. `docs/wire-lobby.md` describes their bytes.

use serde::{Deserialize, Serialize};

use super::control::{Control, HashBytes, at_most};
use super::frame::Channel;
use crate::close::Violation;
use crate::limits::{MAX_MEMBERS, MAX_ROOMS};
use crate::{
    Access, Appeal, Change, Chat, Introduction, Level, Line, Listing, Name, Notice, Order,
    Password, PeerId, Profile, Refusal, Removal, Role, RoomId, RoomSettings, Roster, SaveError,
};

/// The client's first message.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Hello {
    pub introduction: Introduction,
    /// A playbook that it already holds.
    pub playbook: Option<HashBytes>,
}

impl Control<'_> for Hello {
    const CHANNEL: Channel = Channel::Session;
}

/// The server's first message. An offer of its playbook follows.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Welcome {
    pub peer: PeerId,
    /// The hello's, unless the player has come back to a place that is held under another.
    pub name: Name,
    pub level: Level,
    /// Whether they are back in a room, whose roster follows.
    pub resumed: bool,
}

impl Control<'_> for Welcome {
    const CHANNEL: Channel = Channel::Session;
}

/// What a client can ask of the lobby. No role means any free place for a player.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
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
}

impl Control<'_> for Request {
    const CHANNEL: Channel = Channel::Lobby;
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum LobbyNews {
    Rooms(Vec<Listing>),
    Roster(Roster),
    Left,
    Refused(Refusal),
    Removed(Removal),
    Notice(Notice),
}

impl Control<'_> for LobbyNews {
    const CHANNEL: Channel = Channel::Lobby;

    fn check(&self) -> Result<(), Violation> {
        match self {
            Self::Rooms(rooms) => at_most(rooms.len(), MAX_ROOMS, "rooms"),
            Self::Roster(roster) => at_most(roster.members.len(), MAX_MEMBERS, "members"),
            _ => Ok(()),
        }
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Say {
    pub team_only: bool,
    pub text: Line,
}

impl Control<'_> for Say {
    const CHANNEL: Channel = Channel::Chat;
}

impl Control<'_> for Chat {
    const CHANNEL: Channel = Channel::Chat;
}

/// From a client it is a request. The server sends it back once it is carried out.
impl Control<'_> for Order {
    const CHANNEL: Channel = Channel::Powers;
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Save {
    pub serial: u32,
    pub changes: Vec<Change>,
}

impl Control<'_> for Save {
    const CHANNEL: Channel = Channel::Profile;
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum ProfileNews {
    Loaded { profile: Profile, access: Access, corrected: Vec<String> },
    Saved { serial: u32, result: Result<(), SaveError> },
}

impl Control<'_> for ProfileNews {
    const CHANNEL: Channel = Channel::Profile;
}

/// The messages that a client says it has sent before this one, by channel.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Report(pub [u64; Channel::ALL.len()]);

impl Control<'_> for Report {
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
            Request::Join(RoomId(300), keeper, None).to_frame(),
            [1, 8, 2, 0xac, 2, 1, 0, 1, 1, 0]
        );
        let muted = Refusal::Muted(Term::For(Duration::from_secs(90)));
        assert_eq!(LobbyNews::Refused(muted).to_frame(), [1, 5, 3, 0x27, 0, 0x5a, 0]);
        let say = Say { team_only: true, text: "gg".parse().unwrap() };
        assert_eq!(say.to_frame(), b"\x0b\x04\x01\x02gg");
        let save = Save { serial: 1, changes: vec![Change::Bind("Shot".into(), Some("F".into()))] };
        assert_eq!(save.to_frame(), b"\x0d\x0b\x01\x01\x01\x04Shot\x01\x01F");
    }
}
