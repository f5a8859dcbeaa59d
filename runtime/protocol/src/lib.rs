//! What both ends of a connection agree on: messages, lobby types, limits and identity.
//!
//! This crate is internal, and its API may change in any release. Programs that want to play use
//! `setpiece-client`, which shows some of these types. On those, `#[doc(hidden)]` marks what only
//! Setpiece's own crates may call.
//!
//! Nothing here touches a socket, a clock or a thread. Times are durations since any moment that
//! the caller likes, and the two ends need not agree on it.
#![cfg_attr(not(test), warn(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

mod close;
mod cue;
pub mod guard;
mod identity;
pub mod known;
pub mod limits;
mod lobby;
mod moderation;
mod outbox;
pub mod predict_step;
pub mod profile;
pub mod settings;
pub mod time;
mod training;
pub mod wire;

pub use close::{Close, CloseCode, Violation};
pub use cue::{Cue, CueError, Entity, Value};
pub use identity::hex;
pub use identity::invite::{DEFAULT_PORT, Fingerprint, Invite, InviteError};
pub use identity::name::{Name, NameError};
pub use identity::player_key::{ChannelBinding, Introduction, KeyError, PlayerKey, PlayerSecret};
pub use identity::tenure::Tenure;
pub use lobby::appeal::Appeal;
pub use lobby::difficulty::Difficulty;
pub use lobby::notice::{Chat, Notice, Removal};
pub use lobby::refusal::Refusal;
pub use lobby::room::{
    Listing, Member, Outcome, PeerId, Phase, Role, RoomId, RoomSettings, Roster,
};
pub use lobby::statistics::{HostedPlayer, HostedResult, PlayerStatistics};
pub use lobby::team::{Kit, TeamSettings};
pub use lobby::text::{Line, Password, TextError};
pub use moderation::{Audit, Authority, Ban, Command, Level, LevelError, Order, Standing, Term};
pub use outbox::Outbox;
pub use profile::{Access, Change, Profile, SaveError, Setting};
pub use time::TICK;
pub use training::{Slot, Training};
pub use wire::{LobbyRequest, PROTOCOL_VERSION, Starter};
