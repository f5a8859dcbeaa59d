//! What the screens remember of the server and the room, from the client's events.

use std::time::{Duration, Instant};

use setpiece_client::{Event, Listing, Outcome, Phase, Role, RoomId};
use setpiece_playbook::TICK_RATE;

use super::lobby::room_settings::SettingsDraft;
use crate::message_feed::MessageFeed;
use crate::theme::{ACCENT, TEXT};

const ROOM_LIST_INTERVAL: Duration = Duration::from_secs(1);

/// What is known of the server that the window is connected to.
#[derive(Default)]
pub struct ServerState {
    pub chat: MessageFeed,
    pub has_profile: bool,
    /// The player's room and role, as of the last roster.
    pub place: Option<(RoomId, Role)>,
    rooms: Option<Vec<Listing>>,
    listed_at: Option<Instant>,
    /// How the room's last match ended.
    pub(super) outcome: Option<Outcome>,
    pub(super) kick_off: Option<Instant>,
    /// The room's settings as its creator is changing them.
    pub(super) draft: Option<SettingsDraft>,
}

impl ServerState {
    /// Whether it is time to ask for the list of rooms again. If so, the wait starts again.
    pub fn take_room_list_due(&mut self) -> bool {
        let is_due = self.listed_at.is_none_or(|at| at.elapsed() > ROOM_LIST_INTERVAL);
        if is_due {
            self.listed_at = Some(Instant::now());
        }
        is_due
    }

    pub fn rooms(&self) -> Option<&[Listing]> {
        self.rooms.as_deref()
    }

    pub fn event(&mut self, event: &Event) {
        match event {
            Event::Rooms(rooms) => self.rooms = Some(rooms.clone()),
            Event::Roster(roster) => {
                self.kick_off = match roster.phase {
                    Phase::Countdown { left, .. } => {
                        Some(Instant::now() + Duration::from_secs(left.0.into()) / TICK_RATE)
                    }
                    _ => None,
                };
            }
            Event::Chat(chat) => {
                let (side, colour) = if chat.team_only { (" (side)", ACCENT) } else { ("", TEXT) };
                self.chat.add_as_is(format!("{}{side}: {}", chat.name, chat.text), colour);
            }
            Event::MatchStarted => (self.outcome, self.draft) = (None, None),
            Event::MatchEnded(outcome) => self.outcome = Some(*outcome),
            Event::Left | Event::Removed(_) => {
                *self = Self { has_profile: self.has_profile, ..Self::default() }
            }
            _ => {}
        }
    }
}
