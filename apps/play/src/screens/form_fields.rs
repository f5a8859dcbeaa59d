//! The text fields and choices of the screens, which keep their values between screens.

use setpiece_client::Difficulty;

/// What has been typed or chosen, and not yet sent.
pub struct FormFields {
    pub(super) team_size: u8,
    pub(super) difficulty: Difficulty,
    pub(super) local: bool,
    pub(super) bots: bool,
    pub(super) password: String,
    pub(super) room_name: String,
    pub(super) chat_line: String,
}

impl FormFields {
    pub fn new(team_size: u8, difficulty: Difficulty, local: bool) -> Self {
        let (password, room_name, chat_line) = Default::default();
        Self { team_size, difficulty, local, bots: false, password, room_name, chat_line }
    }
}
