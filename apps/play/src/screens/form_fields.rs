//! The text fields and choices of the screens, which keep their values between screens.

use setpiece_client::{Difficulty, Role, RoomId};

/// What has been typed or chosen, and not yet sent.
pub struct FormFields {
    pub(super) team_size: u8,
    pub(super) difficulty: Difficulty,
    pub(super) local: bool,
    pub(super) bots: bool,
    pub(super) password: String,
    /// The private room that the player last asked to join, and in what role.
    pub(super) private_room: Option<(RoomId, Option<Role>)>,
    /// Whether the password's box is to take the keyboard.
    pub(super) asks_for_password: bool,
    pub(super) room_name: String,
    pub(super) chat_line: String,
}

impl FormFields {
    pub fn new(team_size: u8, difficulty: Difficulty, local: bool) -> Self {
        let (password, private_room, asks_for_password, room_name, chat_line) = Default::default();
        Self {
            team_size,
            difficulty,
            local,
            bots: false,
            password,
            private_room,
            asks_for_password,
            room_name,
            chat_line,
        }
    }
}
