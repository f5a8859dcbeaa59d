//! Replays: recording a match, keeping its clips, playing it back, and checking it against its inputs.
//!
//! This crate is internal, and its API may change in any release. The replay file does not:
//! `docs/reference/replay-files.md` describes it, and every release plays the files of those before.
//!
//! ```
//! use setpiece_playbook::Draft;
//! use setpiece_replay::{MatchRecorder, Replay, ReplayHeader};
//! use setpiece_sim::{Events, Game, Setup};
//!
//! let game = Game::new(Draft::one_of_each_kind().build()?.into(), Setup::even(2))?;
//! let (mut state, mut events) = (game.start(), Events::default());
//! let mut recorder = MatchRecorder::new(&ReplayHeader::new(&game));
//! for _ in 0..120 {
//!     game.step(&mut state, &[], &mut events);
//!     recorder.record(&game, &state, &events);
//! }
//! let replay = Replay::from_bytes(&recorder.finish())?;
//! assert_eq!(replay.last_frame().tick, 120);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![cfg_attr(not(test), warn(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

mod capture;
mod clip;
mod clip_recorder;
mod event;
mod file;
mod frame;
mod header;
mod input_log;
pub mod limits;
mod looks;
mod match_recorder;
mod playback;
mod ring_buffer;
mod timeline;

pub use capture::{CapturedTick, FrameCapture};
pub use clip::{Clip, ClipId, ClipReason};
pub use clip_recorder::ClipRecorder;
pub use event::{CallStatus, EventKind, ReplayEvent, ReplaySound};
pub use file::{FileKind, ReadError, Replay, ReplayWriter};
pub use frame::{BallPose, MatchStatus, PARTS, PlayerPose, ReplayFrame};
pub use header::{Club, Ground, PlayerLook, ReplayHeader, Side};
pub use input_log::{InputLog, LogCheck, LogError};
pub use looks::{LookRegistry, PersonId};
pub use match_recorder::MatchRecorder;
pub use playback::{Playback, PlaybackScene, PosedPlayer};
pub use ring_buffer::RingBuffer;
pub use timeline::{MatchTime, TimelineEntry};
