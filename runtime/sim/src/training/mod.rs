//! Training: a routine of pieces that act by themselves, with no referee and no clock.
//!
//! It is shared with the network and the window, and is not a stable interface.
//!
//! A [`Routine`] belongs to the [`Game`](crate::Game), as the playbook does. Where a piece is
//! follows from the tick, so the state holds only the keepers' places and the count of targets hit,
//! and prediction plays the pieces with the same code as the server.

mod collision;
mod editor;
mod piece;
mod routine;
mod step;

pub(crate) use collision::first_hit;
pub use editor::{EditError, EditOutcome, RoutineEdit, RoutineEditor};
pub use piece::{Piece, PieceId, PieceKind, PieceParameter};
pub use routine::{Routine, RoutineError};
pub(crate) use step::{RoutineState, finish_tick, step_pieces};

/// Pieces in a routine.
pub const MAX_PIECES: usize = 64;
/// Keepers in a routine.
pub(crate) const MAX_KEEPERS: usize = 4;
/// Launched balls that are alive at once.
pub(crate) const MAX_LAUNCHED: usize = 12;
/// Edits that can be undone.
pub(crate) const MAX_UNDO: usize = 25;
/// Directions in each ring of the search for a free spot.
pub(crate) const SPIRAL_DIRECTIONS: u16 = 12;
/// Rings in that search.
pub(crate) const SPIRAL_RINGS: u16 = 14;
/// Studs from one ring to the next.
pub(crate) const SPIRAL_STEP: f32 = 2.0;
/// Studs between the lines of the grid that pieces snap to.
pub const GRID: f32 = 1.0;
/// Degrees between the directions that pieces snap to.
pub const GRID_DEGREES: f32 = 15.0;

/// Training is on the pitch for teams of this size, so that a routine fits in every room.
pub(crate) const PITCH_FOR: usize = 5;
