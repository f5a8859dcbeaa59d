//! The match: a pure step from a playbook, a state and inputs to the next state and its events.
//!
//! A [`Game`] holds what never changes during a match, and a [`State`] holds what does. The same
//! playbook, set-up and inputs give the same bits on every machine. Y is up, X runs from goal to
//! goal, the home team attacks +X all match, and lengths are in studs. A change of ends turns the
//! ground around the players: see [`Period::has_changed_ends`].
//!
//! ```
//! use setpiece_playbook::Draft;
//! use setpiece_sim::{Events, Game, Heading, Input, PlayerId, Setup};
//!
//! let playbook = Draft::one_of_each_kind().build()?;
//! let game = Game::new(playbook.into(), Setup::even(1))?;
//! let (mut state, mut events) = (game.start(), Events::default());
//!
//! let mut inputs = [Input::default(); 2];
//! inputs[0].run = Some(Heading::BACKWARD);
//! let before = state[PlayerId(0)].body.position.x;
//! for _ in 0..60 {
//!     game.step(&mut state, &inputs, &mut events);
//! }
//! assert!(state[PlayerId(0)].body.position.x < before - 10.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # What is stable
//!
//! What these pages show keeps compiling in later releases. Items that are hidden from them, such as
//! the `internal`, `lanes`, `training` and `wire` modules, are for Setpiece's own crates and can
//! change in any release. How a match plays out is fixed only within one [`VERSION`].
#![cfg_attr(not(test), warn(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

mod ball;
mod contact;
mod enclosure;
mod event;
mod frame_data;
mod game;
mod geometry;
mod heading;
mod input;
mod known;
#[doc(hidden)]
pub mod lanes;
mod move_timeline;
mod phase;
mod pitch;
mod player;
mod quantization;
mod referee;
mod rng;
mod rotations;
mod runners;
mod setup;
mod state;
mod step;
mod tally;
#[doc(hidden)]
pub mod training;
mod travel;
#[doc(hidden)]
pub mod wire;

pub use ball::{Ball, Play};
pub use event::{Event, Events, MoveEvent};
pub use frame_data::frame_data;
pub use game::Game;
pub use geometry::Segment;
pub use glam::Vec3;
pub use heading::Heading;
pub use input::{Aim, Foot, Input};
pub use phase::{Phase, Restart, SetPiece};
pub use pitch::Pitch;
pub use player::{Body, Duty, MovePhase, MoveState, Player, Rig, Running};
pub use referee::{
    Ballot, Call, Card, Decision, Mode, Panel, Period, Record, Referee, Ruling, ShootOut, Verdict,
};
pub use setup::{MAX_PLAYERS, MAX_TEAM_SIZE, Place, PlayerId, Setup, SetupError, Team};
pub use state::State;
pub use tally::{MoveTally, Tally, TeamTally};

/// What only Setpiece's own network, bots, replays and window need. It is not a stable interface.
#[doc(hidden)]
pub mod internal {
    pub use crate::contact::{Hitbox, parry};
    pub use crate::frame_data::{DrillBody, DrillFrame, DrillRecording, DrillTake, record_drill};
    pub use crate::geometry::flat;
    pub use crate::known::{
        KnownCard, KnownDecision, KnownMode, KnownMovePhase, KnownPeriod, KnownPhase, KnownRestart,
        KnownVerdict,
    };
    pub use crate::player::{Hindrance, MAX_LATENESS};
    pub use crate::referee::{GoalLineCrossing, MAX_SEATS};
    pub use crate::rng::PlayerRng;
    pub use crate::rotations::rotations_past_sprint;
    pub use crate::state::MAX_BALLS;
    pub use crate::travel::Travel;
}

use internal::{MAX_BALLS, PlayerRng, flat, parry};

/// The version of the simulation. It goes up whenever the same playbook and inputs would play, hash
/// or measure differently than in the last release, or an input or a ruling changes its wire form.
pub const VERSION: u32 = 2;

/// The length of a tick, in seconds.
const DT: f32 = 1.0 / setpiece_playbook::TICK_RATE as f32;
