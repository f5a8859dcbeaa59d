//! Setpiece's network protocol, as two state machines: the server's [`Hub`] and a [`Client`].
//!
//! This crate is internal, and its API may change in any release. Programs that want to play use
//! `setpiece-client`.
//!
//! Nothing here touches a socket, a clock or a thread. A driver gives each machine the bytes that
//! arrived, calls `advance` with the time, and then sends what is in the [`Outbox`]. Times are
//! durations since any moment that the driver likes; the two ends need not agree on it.
#![allow(missing_docs)]
#![cfg_attr(not(test), warn(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

pub mod close;
mod cue;
pub mod guard;
pub mod hex;
mod invite;
mod key;
pub mod limits;
mod lobby;
mod name;
mod notice;
pub mod outbox;
mod power;
pub mod predict_step;
pub mod profile;
mod refusal;
pub mod settings;
mod tenure;
mod text;
pub mod time;
pub mod training;
pub mod wire;

pub use close::{Close, CloseCode};
pub use cue::{Cue, CueError, Entity, Value};
pub use invite::{DEFAULT_PORT, Fingerprint, Invite, InviteError};
pub use key::{Binding, Introduction, KeyError, PlayerKey, PlayerSecret};
pub use lobby::{Listing, Member, Outcome, PeerId, Phase, Role, RoomId, RoomSettings, Roster};
pub use name::{Name, NameError};
pub use notice::{Chat, Notice, Removal};
pub use outbox::Outbox;
pub use power::{Audit, Authority, Ban, Command, Level, LevelError, Order, Standing, Term};
pub use profile::{Access, Change, Profile, SaveError, Setting};
pub use refusal::Refusal;
pub use tenure::Tenure;
pub use text::{Line, Password, TextError};
pub use time::TICK;
pub use training::{Slot, Training};
pub use wire::control::{Appeal, Starter};
pub use wire::lobby::Request;
pub use wire::preamble::PROTOCOL_VERSION;
