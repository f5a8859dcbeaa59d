//! A client for Setpiece servers, with no window: for bots, tools and other front ends.
//!
//! [`Client::connect`] checks the server's certificate and fetches its playbook. From then on, call
//! [`Client::tick`] in a loop, or [`Client::update`] from a loop of your own. Requests go out on
//! the next such call, and their answers come back as [`Event`]s.
//!
//! A player is a key pair, kept in a [`Home`] with the certificates of the servers they have met.
//! Every [`Error`], [`Refusal`], [`Removal`] and [`Notice`] displays as a sentence to show them.
//! After an error that [may pass](Error::may_pass), [`Client::reconnect`] takes their place back.
//! With the `host` feature, which is on by default, `Host` runs a server in the same process.
//!
//! This plays one match, running toward the far goal:
//!
//! ```no_run
//! use setpiece_client::sim::{Heading, Input};
//! use setpiece_client::{Client, Event, Home, Options};
//!
//! # async fn play() -> Result<(), Box<dyn std::error::Error>> {
//! let invite = "localhost:8910".parse()?;
//! let home = Home::usual().ok_or("there is no folder for the player's key")?;
//! let mut client = Client::connect(&invite, Options::from_home("Ada".parse()?, home)?).await?;
//! client.quick_join(5);
//! client.set_ready(true);
//!
//! let mut run = Input::default();
//! run.run = Some(Heading::FORWARD);
//! loop {
//!     client.tick(|_view| run).await?;
//!     while let Some(event) = client.poll_event() {
//!         match event {
//!             Event::Refused(why) => return Err(why.into()),
//!             Event::MatchEnded(outcome) => {
//!                 println!("{:?}", outcome.score);
//!                 client.close().await;
//!                 return Ok(());
//!             }
//!             _ => {}
//!         }
//!     }
//! }
//! # }
//! ```
//!
//! The referee's calls arrive in [`Event::Played`], and the one in hand is in the confirmed state.
//! This official agrees with every call that is referred to them:
//!
//! ```
//! use setpiece_client::sim::{self, Verdict};
//! use setpiece_client::{Appeal, Client, Event};
//!
//! fn officiate(client: &mut Client, event: &Event) {
//!     let Event::Played { events, .. } = event else { return };
//!     for event in events {
//!         if let sim::Event::Referee(call, Verdict::Referred) = event {
//!             client.appeal(Appeal::Confirm(*call));
//!         }
//!     }
//! }
//! ```
//!
//! # What is stable
//!
//! What these pages show keeps compiling in later releases. Items that are hidden from them, such as
//! clips and the training editor, are for Setpiece's own window and can change in any release. So can
//! what these types serialise to: their `serde` forms are the protocol's, and not for storing.
#![cfg_attr(not(test), warn(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

mod client;
mod connect_params;
mod error;
mod faulty_link;
mod handshake;
mod home;
#[cfg(feature = "host")]
mod host;
mod lobby;
mod options;
mod pin;
mod play;
mod reconnect;
mod selection;
mod socket;
mod training;

pub use client::Client;
pub use error::Error;
pub use home::Home;
#[cfg(feature = "host")]
pub use host::{Host, Reach};
pub use options::Options;
pub use setpiece_playbook as playbook;
pub use setpiece_prediction::{Event, Scene, View};
#[doc(inline)]
pub use setpiece_protocol::Access;
pub use setpiece_protocol::guard::{Invalid, Transform};
pub use setpiece_protocol::{
    Appeal, Change, Chat, Close, CloseCode, Command, Cue, CueError, DEFAULT_PORT, Difficulty,
    Entity, Fingerprint, Invite, InviteError, KeyError, Kit, Level, LevelError, Line, Listing,
    Member, Name, NameError, Notice, Order, Outcome, Password, PeerId, Phase, PlayerKey,
    PlayerSecret, PlayerStatistics, Profile, Refusal, Removal, Role, RoomId, RoomSettings, Roster,
    SaveError, Setting, Starter, TeamSettings, Term, TextError, Value,
};
pub use setpiece_sim as sim;

/// What only Setpiece's own window, commands and tests need. It is not a stable interface.
#[doc(hidden)]
pub mod internal {
    pub use setpiece_netsim::Faults;
    pub use setpiece_prediction::PlayStats;
    pub use setpiece_protocol::known::KnownCommand;
    pub use setpiece_protocol::{HostedResult, Slot, Training};

    pub use crate::client::Traffic;
    pub use crate::faulty_link::FaultyLink;
    pub use crate::selection::Selection;
}
