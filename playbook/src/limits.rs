//! The limits that the compiler and the loader both enforce. A later release may raise them.

use crate::settings::{Range, Unit};
use crate::{Micros, TICK_RATE};

const MIB: usize = 1024 * 1024;

/// Moves in a playbook, external ones too.
pub const MAX_MOVES: usize = 4096;
/// Categories of a team's own.
pub const MAX_TEAM_CATEGORIES: usize = 64;
/// Fields of a team's own.
pub const MAX_FIELDS: usize = 64;
/// Items in a field's list.
pub const MAX_LIST_ITEMS: usize = 64;
/// Choices that one field has.
pub const MAX_CHOICES: usize = 256;
/// Characters in a field's text or description.
pub const MAX_TEXT_CHARS: usize = 1024;
/// Characters in a field's unit.
pub const MAX_UNIT_CHARS: usize = 16;
/// The size of a field's number. Every whole number up to it is exact in JSON, Luau and GDScript.
pub const MAX_FIELD_NUMBER: f64 = 1e15;
/// Former names that one move remembers.
pub const MAX_FORMER_NAMES: usize = 16;
/// Playbooks that one variant extends, through its parent and theirs.
pub const MAX_PARENTS: usize = 8;
/// Bytes in one source file.
pub const MAX_SOURCE_BYTES: usize = 8 * MIB;
/// Bytes in all of a playbook's source files.
pub const MAX_TOTAL_SOURCE_BYTES: usize = 64 * MIB;
/// Bytes in a binary playbook.
pub const MAX_BINARY_BYTES: usize = 16 * MIB;
/// Brackets and signs nested in a formula.
pub const MAX_NESTING: usize = 32;
/// Characters in a formula or a chord.
pub const MAX_FORMULA_CHARS: usize = 1024;
/// Characters in the name of a move or a moveset.
pub const MAX_NAME_CHARS: usize = 255;
/// Keys held together in one input.
pub const MAX_CHORD_KEYS: usize = 3;
/// Rows in a move's pose, touches or path.
pub const MAX_ROWS: usize = 8;
/// The fastest a ball travels, in studs a second.
pub const MAX_BALL_SPEED: f32 = 300.0;
/// The fastest a body travels along the ground, in studs a second.
pub const MAX_BODY_SPEED: f32 = 100.0;
/// The fastest a body rises or falls, in studs a second.
pub const MAX_VERTICAL_SPEED: f32 = 200.0;
/// The fastest a ball spins, in turns a second.
pub const MAX_SPIN: f32 = 40.0;

#[doc(hidden)]
pub const COOLDOWN: Range = Range::new(Unit::Time, 0.0, 600.0);
#[doc(hidden)]
pub const DURATION: Range = Range::new(Unit::Time, Micros::TICK.0 as f64 / 1e6, 10.0);
#[doc(hidden)]
pub const FREQUENCY: Range = Range::new(Unit::Frequency, 0.1, 30.0);

// The runtime holds move indices and running cooldowns in 16 bits.
const _: () = assert!(MAX_MOVES <= u16::MAX as usize);
const _: () = assert!(COOLDOWN.max * (TICK_RATE as f64) < u16::MAX as f64);
