//! The messages of a training room, coded with postcard. Variants are numbered in order.

use serde::{Deserialize, Serialize};
use setpiece_sim::Vec3;
use setpiece_sim::training::{MAX_PIECES, Piece, PieceId, PieceKind, PieceParameter};

use super::control::{Control, at_most};
use super::frame::Channel;
use crate::Training;
use crate::close::Violation;
use crate::guard::{Invalid, Unchecked};

/// A piece as a client would like it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sketch {
    id: u16,
    kind: u8,
    position: [Unchecked<f32>; 3],
    facing: Unchecked<f32>,
    dials: [Unchecked<f32>; PieceParameter::ALL.len()],
}

impl From<&Piece> for Sketch {
    fn from(piece: &Piece) -> Self {
        Self {
            id: piece.id.0,
            kind: piece.kind as u8,
            position: piece.position.to_array().map(Into::into),
            facing: piece.facing.into(),
            dials: PieceParameter::ALL.map(|dial| piece.get(dial).into()),
        }
    }
}

impl Sketch {
    pub fn piece(&self) -> Result<Piece, Invalid> {
        let kind = *PieceKind::ALL.get(usize::from(self.kind)).ok_or(Invalid::OutOfBounds)?;
        let ([x, y, z], across) = (self.position, -Piece::FARTHEST..=Piece::FARTHEST);
        let (x, z) = (x.number(across.clone())?, z.number(across)?);
        let position = Vec3::new(x, y.number(0.0..=kind.highest())?, z);
        let mut piece = Piece::new(kind, position, self.facing.number(-360.0..=360.0)?);
        piece.id = PieceId(self.id);
        for (dial, value) in PieceParameter::ALL.into_iter().zip(self.dials) {
            piece = piece.with(dial, value.number(kind.range(dial).unwrap_or(0.0..=0.0))?);
        }
        Ok(piece)
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum TrainingRequest<'a> {
    Place(Vec<Sketch>),
    Change(Vec<Sketch>),
    Remove(Vec<u16>),
    /// A routine in its stored form.
    Load(&'a [u8]),
    Undo,
    Redo,
    Slowdown(Unchecked<u8>),
    FetchBall,
}

impl<'a> Control<'a> for TrainingRequest<'a> {
    const CHANNEL: Channel = Channel::Training;

    fn check(&self) -> Result<(), Violation> {
        match self {
            Self::Place(pieces) | Self::Change(pieces) => {
                at_most(pieces.len(), MAX_PIECES, "pieces")
            }
            Self::Remove(ids) => at_most(ids.len(), MAX_PIECES, "pieces"),
            _ => Ok(()),
        }
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum TrainingNews {
    /// To the whole room, after each change.
    Session(Training),
    /// To the author of an edit, after the session that shows it.
    Edited { pieces: Vec<u16>, displaced: bool },
}

impl Control<'_> for TrainingNews {
    const CHANNEL: Channel = Channel::Training;

    fn check(&self) -> Result<(), Violation> {
        match self {
            Self::Session(training) => training.check(),
            Self::Edited { pieces, .. } => at_most(pieces.len(), MAX_PIECES, "pieces"),
        }
    }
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
