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
//! This official agrees with every call that is sent to the desk:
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
#![cfg_attr(not(test), warn(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

mod client;
mod dial;
mod error;
mod faulty;
mod home;
#[cfg(feature = "host")]
mod host;
mod lobby;
mod options;
mod pin;
mod play;
mod selection;
mod ticket;
mod training;

pub use client::{Client, Traffic};
pub use error::Error;
pub use faulty::FaultyLink;
pub use home::Home;
#[cfg(feature = "host")]
pub use host::{Host, Reach};
pub use options::Options;
pub use selection::Selection;
#[doc(inline)]
pub use setpiece_net::{
    Access, Change, Chat, Command, KeyError, Level, LevelError, Line, Notice, Order, Password,
    PlayerKey, PlayerSecret, Profile, Removal, SaveError, Setting, Term, TextError,
};
#[doc(inline)]
pub use setpiece_net::{
    Appeal, Close, CloseCode, DEFAULT_PORT, Event, Fingerprint, Invite, InviteError, Listing,
    Member, Name, NameError, Outcome, PeerId, Phase, PlayStats, Refusal, Role, RoomId,
    RoomSettings, Roster, Starter, View,
};
#[doc(inline)]
pub use setpiece_net::{
    Cue, CueError, Entity, Scene, Value, guard::Invalid, guard::Transform, trial::Faults,
};
#[doc(inline)]
pub use setpiece_net::{Slot, Training};
pub use {setpiece_playbook as playbook, setpiece_replay as replay, setpiece_sim as sim};
