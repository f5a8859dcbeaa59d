//! What a hub tells its driver.

mod input_counts;
mod queue;

use std::time::Duration;

use setpiece_playbook::{Hash, Ticks};
use setpiece_protocol::{
    Audit, Change, Line, Name, Outcome, PeerId, PlayerKey, PlayerStatistics, RoomId, TeamSettings,
    Tenure,
};
use setpiece_sim::Team;

pub use self::input_counts::InputCounts;
pub(crate) use self::queue::HubEventQueue;

/// Something for the operator's log, or for storage.
#[derive(Clone, Debug, PartialEq)]
pub enum HubEvent {
    /// A connection proved its key. Answer with [`admit`](crate::Hub::admit)
    /// or [`refuse_admission`](crate::Hub::refuse_admission).
    AdmissionRequested {
        /// The connection.
        peer: PeerId,
        /// Its player.
        key: PlayerKey,
        /// The name that they want.
        name: Name,
        /// Whether the key is a throwaway, for which nothing need be stored.
        guest: bool,
    },
    /// A player was let in.
    Admitted {
        /// The connection.
        peer: PeerId,
        /// Its player.
        key: PlayerKey,
        /// Their name.
        name: Name,
        /// Whether the key is a throwaway.
        guest: bool,
    },
    /// A connection that was let in is over. This comes before its key is next let in.
    Departed {
        /// The connection.
        peer: PeerId,
        /// Its player.
        key: PlayerKey,
    },
    /// Someone gave an order about a player, which the hub has refused or carried out.
    Audit(Audit),
    /// A player gave an order that is for storage to decide, and nothing has been done yet. Answer
    /// with [`enforce`](crate::Hub::enforce) and [`answer_order`](crate::Hub::answer_order).
    OrderRequested {
        /// The connection that gave it.
        peer: PeerId,
        /// The order, with the names of those in it.
        request: Audit,
    },
    /// A line of chat was relayed.
    Chat {
        /// Where.
        room: RoomId,
        /// Who typed it.
        key: PlayerKey,
        /// Their name.
        name: Name,
        /// Whether it went only to their side.
        team_only: bool,
        /// The line.
        text: Line,
    },
    /// A player wants these changes written. Answer with
    /// [`answer_save`](crate::Hub::answer_save).
    SaveProfile {
        /// The connection.
        peer: PeerId,
        /// Its player.
        key: PlayerKey,
        /// Names the save in the answer.
        serial: u32,
        /// The changes, in order.
        changes: Vec<Change>,
    },
    /// A room panicked and is gone, with no result. Its members are back at the list of rooms.
    RoomCrashed {
        /// The room.
        room: RoomId,
        /// What the panic said.
        message: String,
    },
    /// A room locked.
    MatchStarted {
        /// The room.
        room: RoomId,
        /// How many play.
        players: usize,
        /// What they play with.
        playbook: Hash,
    },
    /// A tuning room changed playbooks.
    Swapped {
        /// The room.
        room: RoomId,
        /// The first tick on the new playbook.
        tick: Ticks,
        /// The new playbook.
        playbook: Hash,
    },
    /// What a match's result would be if it stopped now, for storage to keep in case of a crash.
    MatchUnderway {
        /// The room.
        room: RoomId,
        /// The score so far.
        outcome: Outcome,
        /// The seed.
        seed: u64,
        /// The room's name.
        title: Name,
        /// Its teams.
        teams: [TeamSettings; 2],
        /// The playbook that it is on.
        playbook: Hash,
        /// Who is playing.
        lineup: Vec<Appearance>,
        /// The tenure of the most established of them.
        tenure: Tenure,
    },
    /// A match is over.
    MatchEnded {
        /// The room.
        room: RoomId,
        /// The result.
        outcome: Outcome,
        /// How well the players' inputs kept up.
        inputs: InputCounts,
        /// The seed, which also names its recording.
        seed: u64,
        /// The room's name.
        title: Name,
        /// Its teams.
        teams: [TeamSettings; 2],
        /// The playbook that it ended on.
        playbook: Hash,
        /// Who played.
        lineup: Vec<Appearance>,
        /// The tenure of the most established of them.
        tenure: Tenure,
    },
    /// A player claimed a touch of a ball that was farther than `reach` from where they saw it.
    Drift {
        /// The room.
        room: RoomId,
        /// The player.
        peer: PeerId,
        /// The tick of the touch, which is denied.
        tick: Ticks,
        /// How far, in studs.
        drift: f32,
        /// Whether it is over three times `reach`, which latency cannot explain.
        flagged: bool,
    },
    /// The hub was called so late that it gave up this much time instead of catching up.
    FellBehind(Duration),
}

/// One player's part in a match.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Appearance {
    /// Who it was, unless it was a bot or a guest.
    pub key: Option<PlayerKey>,
    /// Their name.
    pub name: Name,
    /// Their side.
    pub team: Team,
    /// Whether they started in goal.
    pub keeper: bool,
    /// What they did.
    pub statistics: PlayerStatistics,
    /// Whether they gave up their place, or a bot played more than half of the match for them.
    pub left: bool,
}
