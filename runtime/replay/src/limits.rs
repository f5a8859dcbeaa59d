//! The size of every buffer, and the bound on everything that is decoded.

use setpiece_playbook::TICK_RATE;
use setpiece_playbook::limits::MAX_BINARY_BYTES;

const MIB: usize = 1 << 20;

/// A replay's units of time in a second.
pub const TICKS_PER_SECOND: u32 = 60;
/// Ticks from one frame to the next, which makes 15 frames a second.
pub const FRAME_INTERVAL: u32 = 4;
/// Ticks that the ring buffer holds.
pub const RING_TICKS: u32 = 32 * TICKS_PER_SECOND;
/// Events in the ring buffer, and also sounds. Past this, the oldest goes before its time.
pub const MAX_RING_EVENTS: usize = 4096;
/// Frozen clips. One more pushes out the oldest.
pub const MAX_CLIPS: usize = 14;
/// Bytes in a clip, deflated or not.
pub const MAX_CLIP_BYTES: usize = MIB / 2;
/// Ticks that a clip shows before its incident.
pub const CLIP_LEAD_IN: u32 = 8 * TICKS_PER_SECOND;
/// Ticks that a clip shows after its incident.
pub const CLIP_AFTERMATH: u32 = TICKS_PER_SECOND;
/// Players who have left whose looks are kept.
pub const MAX_DEPARTED: usize = 24;
/// The fastest playback, forward or back, in times real speed.
pub const MAX_SPEED: f64 = 16.0;

/// Ticks that a recording holds back before it has bytes to write. A crash loses no more.
pub const FLUSH_TICKS: u32 = TICKS_PER_SECOND;
/// Bytes in a replay or an input log.
pub const MAX_FILE_BYTES: usize = 256 * MIB;
/// Bytes in one block of a file. The largest is an input log's playbook.
pub const MAX_BLOCK_BYTES: usize = 16 * MIB;
/// Bytes in a block of JSON.
pub const MAX_JSON_BYTES: usize = MIB;
/// Ticks in a file: the longest match, with its clock stopped for as long again.
pub const MAX_TICKS: u32 = 7 * 60 * 60 * TICKS_PER_SECOND;
/// Frames in a replay.
pub const MAX_FRAMES: usize = (MAX_TICKS / FRAME_INTERVAL) as usize;
/// Events in a replay, and also sounds.
pub const MAX_EVENTS: usize = 1 << 20;
/// Players in a replay.
pub const MAX_CAST: usize = 22;
/// Balls in a frame.
pub const MAX_BALLS: usize = 13;
/// Any measurement of the pitch, in studs.
pub const MAX_MEASURE: f32 = 1000.0;
/// Rulings in one tick of an input log.
pub const MAX_RULINGS: usize = u8::MAX as usize;

// The file's numbers are its own. If the simulation outgrows one, the format needs a new version.
const _: () = assert!(TICK_RATE == TICKS_PER_SECOND && MAX_BINARY_BYTES <= MAX_BLOCK_BYTES);
const _: () = assert!(setpiece_sim::MAX_PLAYERS <= MAX_CAST);
const _: () = assert!(setpiece_sim::internal::MAX_BALLS <= MAX_BALLS);
const _: () = assert!(CLIP_LEAD_IN + CLIP_AFTERMATH <= RING_TICKS);
