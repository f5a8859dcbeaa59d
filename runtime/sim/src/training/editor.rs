//! The rules of editing a routine: where pieces may go, and undo and redo.

use std::collections::VecDeque;

use glam::Vec3;

use super::{
    GRID, MAX_KEEPERS, MAX_PIECES, MAX_UNDO, Piece, PieceId, Routine, SPIRAL_DIRECTIONS,
    SPIRAL_RINGS, SPIRAL_STEP,
};
use crate::Pitch;

/// One change to a routine. It is made whole or not at all, and is one step of undo.
#[derive(Clone, Debug, PartialEq)]
pub enum RoutineEdit {
    /// Adds these pieces, under new ids.
    Place(Vec<Piece>),
    /// Replaces the pieces that have these pieces' ids: moves, turns or sets them.
    Change(Vec<Piece>),
    /// Takes these pieces away.
    Remove(Vec<PieceId>),
    /// Replaces every piece.
    Load(Routine),
    /// Goes back one edit.
    Undo,
    /// Makes the edit that was last undone.
    Redo,
}

/// Why an edit was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EditError {
    /// The routine would be past a limit.
    #[error("a routine holds at most {MAX_PIECES} pieces, and at most {MAX_KEEPERS} keepers")]
    Full,
    /// A piece would be beyond the ground that players can reach.
    #[error("a piece must be on the pitch, or just beside it")]
    OffThePitch,
    /// A piece was put on another, and the whole spiral around it is taken.
    #[error("there is no free spot near there; move some pieces, or choose another place")]
    NoFreeSpot,
    /// It names a piece that the routine lacks.
    #[error("that piece is no longer in the routine")]
    NoSuchPiece,
    /// There is no earlier state.
    #[error("there is nothing to undo; the last {MAX_UNDO} edits are kept")]
    NothingToUndo,
    /// There is no later state.
    #[error("there is nothing to redo")]
    NothingToRedo,
}

/// What an edit did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct EditOutcome {
    /// The pieces that it placed or changed.
    pub pieces: Vec<PieceId>,
    /// Whether any of them was put on another, and went to a free spot instead.
    pub displaced: bool,
}

/// A routine, with the states before and after it.
#[derive(Clone, Debug, Default)]
pub struct RoutineEditor {
    routine: Routine,
    /// The oldest first.
    past: VecDeque<Routine>,
    /// The nearest last.
    future: Vec<Routine>,
    /// Ids count up through undo too, so that a late edit of a removed piece finds nothing.
    last_id: u16,
}

impl RoutineEditor {
    /// The routine as it stands.
    pub fn routine(&self) -> &Routine {
        &self.routine
    }

    /// How many edits can be undone, and how many redone.
    pub fn history(&self) -> [usize; 2] {
        [self.past.len(), self.future.len()]
    }

    /// Makes an edit on this pitch. After a refusal the routine and its history are as they were.
    pub fn apply(&mut self, edit: RoutineEdit, pitch: &Pitch) -> Result<EditOutcome, EditError> {
        let (mut next, mut outcome) = (self.routine.clone(), EditOutcome::default());
        match edit {
            RoutineEdit::Place(pieces) => {
                if next.0.len() + pieces.len() > MAX_PIECES {
                    return Err(EditError::Full);
                }
                for mut piece in pieces {
                    piece.id = self.new_id();
                    next.0.push(find_free_spot(piece, &next.0, pitch, &mut outcome)?);
                }
            }
            RoutineEdit::Change(pieces) => {
                // They are all taken out first, so that a group can move onto its own old places.
                let mut standing = next.0.clone();
                standing.retain(|old| pieces.iter().all(|piece| piece.id != old.id));
                for piece in pieces {
                    let old = next.0.iter_mut().find(|old| old.id == piece.id);
                    let old = old.ok_or(EditError::NoSuchPiece)?;
                    standing.retain(|other| other.id != piece.id);
                    *old = find_free_spot(piece, &standing, pitch, &mut outcome)?;
                    standing.push(*old);
                }
            }
            RoutineEdit::Remove(ids) => {
                if ids.iter().any(|&id| next.get(id).is_none()) {
                    return Err(EditError::NoSuchPiece);
                }
                next.0.retain(|piece| !ids.contains(&piece.id));
            }
            // Its pieces are not checked, so it loads even on a pitch that a playbook has made too small for it.
            RoutineEdit::Load(routine) => next = routine,
            RoutineEdit::Undo => {
                let before = self.past.pop_back().ok_or(EditError::NothingToUndo)?;
                self.future.push(std::mem::replace(&mut self.routine, before));
                return Ok(outcome);
            }
            RoutineEdit::Redo => {
                let after = self.future.pop().ok_or(EditError::NothingToRedo)?;
                self.past.push_back(std::mem::replace(&mut self.routine, after));
                return Ok(outcome);
            }
        }
        if next.keepers().count() > MAX_KEEPERS {
            return Err(EditError::Full);
        }
        if next != self.routine {
            if self.past.len() == MAX_UNDO {
                self.past.pop_front();
            }
            self.past.push_back(std::mem::replace(&mut self.routine, next));
            self.future.clear();
        }
        Ok(outcome)
    }

    fn new_id(&mut self) -> PieceId {
        loop {
            self.last_id = self.last_id.wrapping_add(1);
            if self.routine.get(PieceId(self.last_id)).is_none() {
                return PieceId(self.last_id);
            }
        }
    }
}

/// A piece where it was put if that is free, or else at the first free spot of the spiral.
fn find_free_spot(
    piece: Piece,
    others: &[Piece],
    pitch: &Pitch,
    outcome: &mut EditOutcome,
) -> Result<Piece, EditError> {
    let piece = piece.normalized();
    let is_in_reach = |piece: &Piece| {
        piece.position.x.abs() <= pitch.half_length + Pitch::RUN_OFF
            && piece.position.z.abs() <= pitch.half_width + Pitch::RUN_OFF
    };
    if !is_in_reach(&piece) {
        return Err(EditError::OffThePitch);
    }
    let settled = std::iter::once(piece)
        .chain(spiral(piece))
        .find(|spot| is_in_reach(spot) && !others.iter().any(|other| other.overlaps(spot)))
        .ok_or(EditError::NoFreeSpot)?;
    outcome.pieces.push(piece.id);
    outcome.displaced |= settled != piece;
    Ok(settled)
}

/// Ring after ring, each from +X round to the right. A piece that is on the grid stays on it.
fn spiral(piece: Piece) -> impl Iterator<Item = Piece> {
    let snap = |at: Vec3| at.map(|axis| libm::roundf(axis / GRID) * GRID).with_y(at.y);
    (0..SPIRAL_RINGS * SPIRAL_DIRECTIONS).map(move |spot| {
        let (ring, direction) = (spot / SPIRAL_DIRECTIONS + 1, spot % SPIRAL_DIRECTIONS);
        let degrees = f32::from(direction) * 360.0 / f32::from(SPIRAL_DIRECTIONS);
        let (sin, cos) = libm::sincosf(degrees.to_radians());
        let mut moved = piece;
        moved.position += Vec3::new(cos, 0.0, sin) * f32::from(ring) * SPIRAL_STEP;
        if snap(piece.position) == piece.position {
            moved.position = snap(moved.position);
        }
        moved.normalized()
    })
}
