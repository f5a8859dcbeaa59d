//! A list of pieces, and the bytes that it is saved and sent as.

use glam::Vec3;

use super::piece::PLACE_STEPS;
use super::{MAX_KEEPERS, MAX_PIECES, Piece, PieceId, PieceKind, PieceParameter};

const MAGIC: &[u8; 4] = b"SPRT";
const VERSION: u8 = 1;
/// An id, a kind, three axes, a direction and four parameters, as 16 bits each.
const WORDS: usize = 10;

/// The pieces of a training session, each with its own id and within its kind's bounds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Routine(pub(super) Vec<Piece>);

/// Why bytes are not a routine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RoutineError {
    /// They are something else.
    #[error("it is not a training routine")]
    NotARoutine,
    /// They are in this version of the format.
    #[error("the routine is in version {0} of the format, which needs a newer release")]
    Newer(u8),
    /// They are cut short, or hold something impossible.
    #[error("the routine is damaged")]
    Damaged,
}

impl Routine {
    /// The pieces, the oldest first.
    pub fn pieces(&self) -> &[Piece] {
        &self.0
    }

    /// The piece with this id.
    pub fn get(&self, id: PieceId) -> Option<&Piece> {
        self.0.iter().find(|piece| piece.id == id)
    }

    /// The stored form, which every later release reads.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = [&MAGIC[..], &[VERSION, self.0.len() as u8]].concat();
        bytes.extend(self.0.iter().flat_map(encode_piece).flat_map(u16::to_le_bytes));
        bytes
    }

    /// Reads the stored form.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, RoutineError> {
        let (count, body) = match bytes.strip_prefix(MAGIC).ok_or(RoutineError::NotARoutine)? {
            [VERSION, count, body @ ..] => (usize::from(*count), body),
            [version, ..] if *version > VERSION => return Err(RoutineError::Newer(*version)),
            _ => return Err(RoutineError::Damaged),
        };
        if count > MAX_PIECES || body.len() != count * WORDS * 2 {
            return Err(RoutineError::Damaged);
        }
        let mut routine = Self::default();
        for record in body.chunks_exact(WORDS * 2) {
            let word = |at: usize| u16::from_le_bytes([record[2 * at], record[2 * at + 1]]);
            let read =
                decode_piece(std::array::from_fn(word)).filter(|it| routine.get(it.id).is_none());
            routine.0.push(read.ok_or(RoutineError::Damaged)?);
        }
        if routine.keepers().count() > MAX_KEEPERS {
            return Err(RoutineError::Damaged);
        }
        Ok(routine)
    }

    pub(super) fn keepers(&self) -> impl Iterator<Item = &Piece> {
        self.0.iter().filter(|piece| piece.kind == PieceKind::Keeper)
    }
}

fn encode_piece(piece: &Piece) -> [u16; WORDS] {
    let [x, y, z] = piece.position.to_array().map(|it| ((it * PLACE_STEPS) as i16).cast_unsigned());
    let [interval, force, loft, span] = PieceParameter::ALL
        .map(|parameter| libm::roundf(piece.get(parameter) * parameter.steps()) as u16);
    [piece.id.0, piece.kind as u16, x, y, z, piece.facing as u16, interval, force, loft, span]
}

fn decode_piece([id, kind, x, y, z, facing, parameters @ ..]: [u16; WORDS]) -> Option<Piece> {
    let position = Vec3::from_array([x, y, z].map(|it| f32::from(it.cast_signed()) / PLACE_STEPS));
    let mut piece = Piece::new(*PieceKind::ALL.get(usize::from(kind))?, position, facing.into());
    piece.id = PieceId(id);
    for (parameter, steps) in PieceParameter::ALL.into_iter().zip(parameters) {
        piece = piece.with(parameter, f32::from(steps) / parameter.steps());
    }
    (piece == piece.normalized()).then_some(piece)
}
