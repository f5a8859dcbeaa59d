//! The bound on every queue, buffer, loop and decoded length in the protocol.

use std::time::Duration;

use setpiece_playbook::{TICK_RATE, Ticks};
use setpiece_replay::limits as replay;
use setpiece_sim::MAX_PLAYERS;

const KIB: usize = 1024;

/// Bytes in one message.
pub const MAX_MESSAGE_BYTES: usize = 64 * KIB;
/// Bytes in one datagram: what QUIC carries on any path, before it has probed for more.
pub const MAX_DATAGRAM_BYTES: usize = 1162;
/// Bytes that may wait for a peer who is not reading. Past this, the peer is dropped.
pub const MAX_BACKLOG_BYTES: usize = 256 * KIB;
/// Bytes of a playbook in one message.
pub const CHUNK_BYTES: usize = 16 * KIB;
/// Chunks that a client asks for before the first has arrived.
pub const CHUNKS_IN_FLIGHT: usize = 8;
/// Playbooks that a client keeps: the one in play, the one to come and the one before.
pub const KEPT_PLAYBOOKS: usize = 3;
/// Events that wait for a caller who does not poll them. Past this, the oldest is dropped.
pub const MAX_QUEUED_EVENTS: usize = 4096;

/// Connections to one hub.
pub const MAX_PEERS: usize = 1024;
/// Rooms in one hub.
pub const MAX_ROOMS: usize = 256;
/// Spectators in a room.
pub const MAX_SPECTATORS: usize = 64;
/// Officials in a room.
pub const MAX_OFFICIALS: usize = 4;
/// People in a room, in all roles.
pub const MAX_MEMBERS: usize = MAX_PLAYERS + MAX_SPECTATORS + MAX_OFFICIALS;
/// Characters in the name of a player or a room.
pub const MAX_NAME_CHARS: usize = 32;
/// The length of a match.
pub const MAX_MATCH_LENGTH: Ticks = Ticks(3 * 60 * 60 * TICK_RATE);
/// The break between two periods, which is otherwise a twentieth of the match's length.
pub const MAX_INTERVAL: Ticks = Ticks(15 * TICK_RATE);
/// Extra time, which is otherwise a third of the match's length.
pub const MAX_EXTRA_TIME: Ticks = Ticks(10 * 60 * TICK_RATE);
/// The highest tick that a message may name, which is past the end of any match: the clock can
/// stand still for as long as the match is, and half an hour holds extra time, the breaks, the last
/// half's running over and the longest shoot-out.
pub const MAX_TICK: i32 = (2 * MAX_MATCH_LENGTH.0 + 30 * 60 * TICK_RATE) as i32;
/// Silence after which a connection is given up, in milliseconds.
pub const IDLE_TIMEOUT_MS: u32 = 10_000;
/// How long a new connection has to introduce itself.
pub const HELLO_TIMEOUT: Duration = Duration::from_secs(10);
/// The least time between two lists of rooms to one peer. A request that is sooner waits.
pub const LIST_INTERVAL: Duration = Duration::from_millis(500);

/// The least time between two warnings to one peer that it is sending too much.
pub const WARNING_INTERVAL: Duration = Duration::from_millis(250);
/// Connections from one address, unless the operator chooses otherwise: a league on one network.
pub const MAX_PER_ADDRESS: usize = 256;
/// How long storage has to say whether a player may come in. A client waits for longer.
pub const ADMISSION_TIMEOUT: Duration = Duration::from_secs(8);
/// How long a player who drops out of a match keeps their place.
pub const PLACE_HELD_FOR: Duration = Duration::from_secs(60);
/// How long someone who was removed from a room is kept out of it.
pub const BARRED_FOR: Duration = Duration::from_secs(60);
/// How long a room's creator can keep ready players waiting, with no word, and stay its creator.
pub const CREATOR_IDLE_AFTER: Duration = Duration::from_secs(60);
/// How long someone who stopped a countdown counts as an idler, even if they are ready again.
pub const IDLE_AFTER_UNREADY: Duration = Duration::from_secs(10);
/// Addresses or keys that one limit on attempts keeps track of.
pub const MAX_THROTTLED: usize = 4 * MAX_PEERS;
/// Players whose level, mute or ban a hub without storage remembers.
pub const MAX_STANDINGS: usize = 4096;
/// Characters in a line of chat or a reason.
pub const MAX_LINE_CHARS: usize = 200;
/// Bytes in a profile, or in one save.
pub const MAX_PROFILE_BYTES: usize = 48 * KIB;
/// Changes in one save.
pub const MAX_CHANGES: usize = 1024;
/// Characters in the name or the text of a profile's entry.
pub const MAX_PROFILE_TEXT_CHARS: usize = 256;
/// Training routines that a player can keep.
pub const SLOTS: u8 = 6;
/// One player's saves that wait for storage. One more is refused.
pub const MAX_WAITING_SAVES: usize = 4;
/// The time between a client's reports of what it has sent.
pub const REPORT_INTERVAL: Duration = Duration::from_secs(5);

/// Ticks run in one go after a stall. Any more are given up, so that a slow machine can recover.
pub const MAX_CATCH_UP: i32 = 8;
/// Ticks from one snapshot to the next.
pub const SNAPSHOT_INTERVAL: i32 = 2;
/// Ticks between a room's lock and its kick-off, in which the clients set their clocks.
pub const WARM_UP: i32 = 60;
/// Ticks that a client predicts past its newest snapshot, and that the server holds inputs for.
pub const MAX_LEAD: i32 = 120;
/// Ticks for which the server repeats a player's movement when inputs stop.
pub const MAX_GAP_REPEAT: u32 = 10;
/// Ticks with no input after which a bot plays for someone who is still connected.
pub const BOT_TAKES_OVER_AFTER: u32 = TICK_RATE;
/// Runs of equal inputs in one message.
pub const MAX_INPUT_RUNS: usize = 16;
/// Bytes that a message of inputs keeps to, by leaving out its oldest runs.
pub const INPUT_BUDGET_BYTES: usize = 36;
/// Runs that are never left out: enough for every repeat that could still be on time.
pub const MIN_INPUT_RUNS: usize = 4;
/// Ticks in one run of equal inputs.
pub const MAX_RUN_TICKS: usize = 16;
/// Ticks from one datagram of inputs to the next, while no button changes.
pub const INPUT_INTERVAL: i32 = 2;
/// Ticks after a button changes on each of which the inputs are sent again.
pub const PRESS_REPEATS: i32 = 2;
/// Ticks from one acknowledgement by a watcher to the next.
pub const WATCHER_ACK_INTERVAL: i32 = 6;
/// Ticks of snapshots that are kept, as baselines and for rewinding.
pub const HISTORY: i32 = TICK_RATE as i32;
/// Ticks for which a client's predicted touch stands against older snapshots.
pub const RESERVATION: i32 = TICK_RATE as i32 / 2;
/// A client's own touches that it remembers, so that it reports none twice: many seconds' worth.
pub const REMEMBERED_TOUCHES: usize = 64;
/// Ticks with no new input that are a stutter. A longer silence is an outage.
pub const STUTTER_SILENCE: std::ops::RangeInclusive<i32> = 4..=30;
/// The most ticks that stutters add to a client's margin.
pub const MAX_EXTRA_MARGIN: u8 = 6;
/// Ticks with no stutter after which one of those is taken back.
pub const MARGIN_DECAY_TICKS: i32 = 2 * TICK_RATE as i32;
/// Late presses that are helped for one player in any [`LATE_PRESS_PERIOD`].
pub const MAX_LATE_PRESSES: usize = 3;
/// The period over which late presses are counted, in ticks: a minute.
pub const LATE_PRESS_PERIOD: i32 = 60 * TICK_RATE as i32;
/// Joints in one message of a pose.
pub const MAX_POSE_JOINTS: usize = 8;
/// The least time between two messages of a client's pose.
pub const POSE_INTERVAL: Duration = Duration::from_millis(100);
/// How often a client repeats the joints that it holds bent.
pub const POSE_REFRESH: Duration = Duration::from_millis(400);
/// A joint that has not been heard of for this long goes back to rest.
pub const POSE_STALE: Duration = Duration::from_millis(1500);
/// Studs within which players see each other's poses.
pub const POSE_RANGE: f32 = 60.0;
/// Bytes in a cue.
pub const MAX_CUE_BYTES: usize = KIB;
/// Lists inside lists in a cue.
pub const MAX_CUE_DEPTH: usize = 32;
/// Characters in a cue's text.
pub const MAX_CUE_TEXT_CHARS: usize = 256;
/// The length of a cue's vector, in studs.
pub const MAX_CUE_DISTANCE: f32 = 4096.0;
/// Ticks that a tuning room waits for its players to fetch a new playbook.
pub const MAX_SWAP_WAIT: i32 = 5 * TICK_RATE as i32;
/// Ticks between naming the tick of a swap and that tick, so that clients predict across it.
pub const SWAP_NOTICE: i32 = 30;

/// Reviews that one team's players may ask for in a match.
pub const MAX_CHALLENGES: u8 = 2;
/// One member's appeals that wait for the referee. One more is refused.
pub const MAX_WAITING_APPEALS: usize = 4;
/// Rulings in one tick. The appeals that are left wait for the next.
pub const MAX_RULINGS_PER_TICK: usize = 32;
/// Bytes of a clip that go to one peer in a tick.
pub const CLIP_BYTES_PER_TICK: usize = 512;
/// Seconds of recording, over all matches, that wait for the disk. Past this, each recording adds
/// its last and stops.
pub const MAX_QUEUED_RECORDING_CHUNKS: usize = 8 * MAX_ROOMS;

/// A name in four-byte characters, with room for the key and the numbers that go with it.
const LIST_ENTRY_BYTES: usize = 4 * MAX_NAME_CHARS + 64;
/// The same for a room, which has no key but has its two teams.
const ROOM_ENTRY_BYTES: usize = 4 * MAX_NAME_CHARS + 2 * crate::TeamSettings::MAX_NAME_BYTES + 56;

const _: () = assert!(MAX_ROOMS * ROOM_ENTRY_BYTES < MAX_MESSAGE_BYTES);
const _: () = assert!((MAX_MEMBERS + 1) * LIST_ENTRY_BYTES + ROOM_ENTRY_BYTES <= MAX_MESSAGE_BYTES);
// An honest download, with the largest message behind it, must not look like a stalled peer.
const _: () = assert!(CHUNKS_IN_FLIGHT * CHUNK_BYTES + MAX_MESSAGE_BYTES < MAX_BACKLOG_BYTES);
const _: () = assert!(MAX_RULINGS_PER_TICK + 2 * MAX_PLAYERS <= replay::MAX_RULINGS);
const _: () = assert!(MAX_TICK as u32 <= replay::MAX_TICKS);
const _: () = assert!(CHUNK_BYTES < MAX_MESSAGE_BYTES);
