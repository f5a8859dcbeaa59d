//! The messages of a training room, coded with postcard. Variants are numbered in order.

use serde::{Deserialize, Serialize};
use setpiece_sim::Vec3;
use setpiece_sim::training::{MAX_PIECES, Piece, PieceId, PieceKind, PieceParameter};

use super::control::{ControlMessage, at_most};
use super::frame::Channel;
use crate::guard::{Invalid, Unchecked};
use crate::{Training, Violation};

/// A piece as a client sent it, before validation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UncheckedPiece {
    id: u16,
    kind: u8,
    position: [Unchecked<f32>; 3],
    facing: Unchecked<f32>,
    parameters: [Unchecked<f32>; PieceParameter::ALL.len()],
}

impl From<&Piece> for UncheckedPiece {
    fn from(piece: &Piece) -> Self {
        Self {
            id: piece.id.0,
            kind: piece.kind as u8,
            position: piece.position.to_array().map(Into::into),
            facing: piece.facing.into(),
            parameters: PieceParameter::ALL.map(|parameter| piece.get(parameter).into()),
        }
    }
}

impl UncheckedPiece {
    /// The piece, if every value is within its bounds.
    pub fn piece(&self) -> Result<Piece, Invalid> {
        let kind = *PieceKind::ALL.get(usize::from(self.kind)).ok_or(Invalid::OutOfBounds)?;
        let ([x, y, z], across) = (self.position, -Piece::FARTHEST..=Piece::FARTHEST);
        let (x, z) = (x.number(across.clone())?, z.number(across)?);
        let position = Vec3::new(x, y.number(0.0..=kind.highest())?, z);
        let mut piece = Piece::new(kind, position, self.facing.number(-360.0..=360.0)?);
        piece.id = PieceId(self.id);
        for (parameter, value) in PieceParameter::ALL.into_iter().zip(self.parameters) {
            piece =
                piece.with(parameter, value.number(kind.range(parameter).unwrap_or(0.0..=0.0))?);
        }
        Ok(piece)
    }
}

/// What a player in a training room can ask.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum TrainingRequest<'a> {
    /// Add these pieces.
    Place(Vec<UncheckedPiece>),
    /// Replace the pieces that have these ids.
    Change(Vec<UncheckedPiece>),
    /// Remove the pieces that have these ids.
    Remove(Vec<u16>),
    /// A routine in its stored form.
    Load(&'a [u8]),
    /// Take back the last edit.
    Undo,
    /// Make the last undone edit again.
    Redo,
    /// Run this many times slower than life.
    Slowdown(Unchecked<u8>),
    /// Put the ball at the sender's feet.
    FetchBall,
}

impl TrainingRequest<'_> {
    /// Tokens of the training bucket. Moving is what an editor does most, so it is the cheapest.
    pub fn cost(&self) -> u32 {
        match self {
            Self::Change(_) | Self::Undo | Self::Redo => 1,
            Self::Place(_) | Self::Remove(_) | Self::Slowdown(_) | Self::FetchBall => 2,
            Self::Load(_) => 10,
        }
    }
}

impl<'a> ControlMessage<'a> for TrainingRequest<'a> {
    const CHANNEL: Channel = Channel::Training;

    fn check(&self) -> Result<(), Violation> {
        match self {
            Self::Place(pieces) | Self::Change(pieces) => {
                at_most(pieces.len(), MAX_PIECES, "pieces")
            }
            Self::Remove(ids) => at_most(ids.len(), MAX_PIECES, "pieces"),
            Self::Load(_) | Self::Undo | Self::Redo | Self::Slowdown(_) | Self::FetchBall => Ok(()),
        }
    }
}

/// What the server says on the training channel.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum TrainingUpdate {
    /// To the whole room, after each change.
    Session(Training),
    /// To the author of an edit, after the session that shows it.
    Edited {
        /// The pieces that it placed or changed.
        pieces: Vec<u16>,
        /// Whether any was put on another, and went to a free spot instead.
        displaced: bool,
    },
}

impl ControlMessage<'_> for TrainingUpdate {
    const CHANNEL: Channel = Channel::Training;

    fn check(&self) -> Result<(), Violation> {
        match self {
            Self::Session(training) => training.check(),
            Self::Edited { pieces, .. } => at_most(pieces.len(), MAX_PIECES, "pieces"),
        }
    }
}
