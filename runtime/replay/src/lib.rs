//! Replays: recording a match, keeping its clips, playing it back, and proving it from its inputs.
//!
//! This crate is internal, and its API may change in any release. The replay file does not:
//! `docs/replay.md` describes it, and every release plays the files of those before.
//!
//! ```
//! use setpiece_playbook::Draft;
//! use setpiece_replay::{Header, Recorder, Replay};
//! use setpiece_sim::{Events, Game, Setup};
//!
//! let game = Game::new(Draft::one_of_each_kind().build()?.into(), Setup::even(2))?;
//! let (mut state, mut events) = (game.start(), Events::default());
//! let mut recorder = Recorder::new(&Header::new(&game));
//! for _ in 0..120 {
//!     game.step(&mut state, &[], &mut events);
//!     recorder.record(&game, &state, &events);
//! }
//! let replay = Replay::from_bytes(&recorder.finish())?;
//! assert_eq!(replay.last_frame().tick, 120);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![cfg_attr(not(test), warn(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

mod booth;
mod camera;
mod clip;
mod commentary;
mod event;
mod file;
mod frame;
mod header;
pub mod limits;
mod log;
mod looks;
mod playback;
mod ring;
mod scene;

pub use booth::ClipRecorder;
pub use camera::{CapturedTick, FrameCapture, MatchRecorder};
pub use clip::{Clip, ClipId, ClipReason};
pub use commentary::{MatchTime, TimelineEntry};
pub use event::{CallStatus, Event, EventKind, Sound};
pub use file::{FORMAT_VERSION, FileKind, ReadError, Replay, ReplayWriter};
pub use frame::{BallPose, Frame, PARTS, Pose, Status};
pub use header::{Club, Ground, Header, Look, Side};
pub use log::{InputLog, LogCheck, LogError};
pub use looks::{Looks, PersonId};
pub use playback::{Playback, PlaybackScene, PosedPlayer};
pub use ring::Ring;
