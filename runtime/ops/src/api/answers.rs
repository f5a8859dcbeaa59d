//! What the HTTP API answers. Each field is described in `docs/reference/http-api.md`.
//!
//! `setpiece admin` may be of another release than the server. So a missing field reads as its
//! default, and a word from a list that may grow, such as a level, is plain text.

#![allow(missing_docs, reason = "docs/reference/http-api.md describes the fields")]

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use setpiece_store::{AuditEntry, MatchResult, PlayerTotals, Receipt};

/// The body of every refusal.
#[derive(Serialize, Deserialize)]
pub struct ErrorAnswer {
    pub error: String,
}

/// `GET /health`, and part of [`ServerStatus`].
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ServerHealth {
    pub status: String,
    pub storage: String,
}

/// `GET /api/server`.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ServerStatus {
    pub name: String,
    pub version: String,
    #[serde(flatten)]
    pub health: ServerHealth,
    pub storage_damaged: bool,
    pub records_waiting: usize,
    pub playbook: String,
    pub connections: usize,
    pub rooms: usize,
    pub matches: usize,
    pub ticks: u64,
    pub late_ticks: u64,
    pub inputs_on_time: u64,
    pub inputs_missed: u64,
}

/// `GET /api/rooms`.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RoomList {
    pub rooms: Vec<ListedRoom>,
}

/// One room of a [`RoomList`].
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ListedRoom {
    pub id: u64,
    pub name: String,
    pub phase: String,
    pub capacity: usize,
    pub players: usize,
    pub has_password: bool,
    pub score: Option<[u16; 2]>,
    pub seconds: Option<u32>,
    pub members: Vec<ListedMember>,
}

/// One person in a [`ListedRoom`].
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ListedMember {
    pub key: String,
    pub name: String,
    pub role: String,
    pub ready: bool,
    pub away: bool,
}

/// `GET /api/players`.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PlayerList {
    pub players: Vec<ConnectedPlayer>,
}

/// One connection of a [`PlayerList`].
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ConnectedPlayer {
    pub key: String,
    pub name: String,
    pub guest: bool,
    pub level: String,
    pub muted: bool,
    pub address: String,
    pub seconds: u64,
    pub room: Option<u64>,
    pub channels: Vec<ChannelTelemetry>,
    pub report_seconds: Option<u64>,
    pub report_disagrees: bool,
    pub refusals: u64,
    pub last_refusal: Option<String>,
    pub drift_warnings: u64,
    pub flags: u64,
}

/// What a [`ConnectedPlayer`] says that it sent on one channel, beside what arrived.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ChannelTelemetry {
    pub channel: String,
    pub reported: u64,
    pub received_by_then: u64,
    pub received: u64,
    pub throttled: u64,
}

/// A player's name, level, ban and mute, as part of a [`ListedStanding`] or a [`PlayerDetails`].
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PlayerStanding {
    pub key: String,
    pub name: String,
    pub level: String,
    pub ban: Option<BanInForce>,
    pub mute: Option<MuteInForce>,
    pub last_seen: Option<i64>,
    pub known_as: Option<String>,
}

/// A ban. With no `until`, it lasts until it is lifted.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct BanInForce {
    pub until: Option<i64>,
    pub reason: String,
}

/// A mute. With no `until`, it lasts until it is lifted.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct MuteInForce {
    pub until: Option<i64>,
}

/// `GET /api/standings`.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct StandingList {
    pub standings: Vec<ListedStanding>,
}

/// One player of a [`StandingList`].
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ListedStanding {
    #[serde(flatten)]
    pub player: PlayerStanding,
    pub pending: bool,
}

/// `GET /api/player`.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PlayerDetails {
    #[serde(flatten)]
    pub player: PlayerStanding,
    pub statistics: PlayerTotals,
    pub items: BTreeMap<String, u64>,
}

/// `GET /api/chat`, newest first.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ChatList {
    pub chat: Vec<ChatLine>,
}

/// One line of a [`ChatList`].
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ChatLine {
    pub time: i64,
    pub room: u64,
    pub key: String,
    pub name: String,
    pub team_only: bool,
    pub text: String,
}

/// `GET /api/audit`, newest first.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct AuditList {
    pub audit: Vec<AuditEntry>,
}

/// `GET /api/results`, newest first.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ResultList {
    pub results: Vec<MatchResult>,
}

/// `GET /api/receipts`, newest first.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ReceiptList {
    pub receipts: Vec<Receipt>,
}

/// The player whom `POST /api/orders` was about.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct OrderAnswer {
    pub key: String,
    pub name: String,
    pub connected: bool,
}

/// The playbook that is in force after `POST /api/reload`.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ReloadAnswer {
    pub playbook: String,
}

/// The matches that are still running after `POST /api/drain`.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct DrainAnswer {
    pub matches: usize,
}

/// Any `POST` but a receipt: what it did, and how far its audit entry has got towards the database.
#[derive(Serialize, Deserialize)]
pub struct AuditedAnswer<T> {
    #[serde(flatten)]
    pub details: T,
    pub stored: bool,
    #[serde(default)]
    pub kept: bool,
    #[serde(default)]
    pub rejected: bool,
}

/// `POST /api/receipts`.
#[derive(Serialize, Deserialize)]
pub struct GrantAnswer {
    pub outcome: ReceiptOutcome,
    pub receipt: Receipt,
}

/// Whether a request was the first to present its receipt.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ReceiptOutcome {
    Granted,
    Duplicate,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_of_another_release_is_read_without_its_unknown_or_missing_fields() {
        let later = r#"{"standings": [{"key": "a0", "level": "coach", "badge": 7}]}"#;
        let list: StandingList = serde_json::from_str(later).unwrap();
        assert!(list.standings[0].player.level == "coach" && !list.standings[0].pending);

        let earlier = r#"{"matches": 3, "stored": true}"#;
        let drain: AuditedAnswer<DrainAnswer> = serde_json::from_str(earlier).unwrap();
        assert!(drain.stored && drain.details.matches == 3);
    }
}
