//! What the HTTP API takes. Each field is described in `docs/reference/http-api.md`.
//!
//! The server reads `Text` as a [`Line`], which checks it. `setpiece admin` sends it as it was typed.

#![allow(missing_docs, reason = "docs/reference/http-api.md describes the fields")]

use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};
use setpiece_protocol::{Level, Line, RoomId};

/// Rows in one answer.
pub const MAX_ROWS: u32 = 1000;
/// Rows in an answer to a query with no `limit`.
pub const DEFAULT_ROWS: u32 = 50;

/// The query of `GET /api/player` and `GET /api/receipts`.
#[derive(Deserialize)]
pub(crate) struct PlayerQuery {
    pub player: String,
}

/// The query of `GET /api/audit` and `GET /api/results`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct PageQuery {
    pub before: Option<String>,
    pub limit: Option<u32>,
}

/// `POST /api/receipts`.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GrantRequest {
    pub id: String,
    pub player: String,
    pub item: String,
    pub quantity: Option<NonZeroU32>,
}

/// The `command` of `POST /api/orders`.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum OrderCommand {
    Kick,
    Ban,
    Unban,
    Mute,
    Unmute,
    Level,
    FreeName,
}

/// `POST /api/orders`, with the fields of every command.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct OrderRequest {
    pub player: String,
    pub command: OrderCommand,
    pub seconds: Option<NonZeroU32>,
    pub level: Option<Level>,
    #[serde(default)]
    pub shorten: bool,
    #[serde(default)]
    pub reason: Line,
    #[serde(default)]
    pub by: Line,
}

/// `POST /api/announce`.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AnnounceRequest<Text: Default = Line> {
    pub text: Text,
    #[serde(default)]
    pub by: Text,
}

/// `POST /api/close-room`.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CloseRoomRequest<Text: Default = Line> {
    pub room: RoomId,
    #[serde(default)]
    pub reason: Text,
    #[serde(default)]
    pub by: Text,
}

/// `POST /api/reload` and `POST /api/drain`, which take only a name for the audit log.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SignedRequest<Text: Default = Line> {
    #[serde(default)]
    pub by: Text,
}
