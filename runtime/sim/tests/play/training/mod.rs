//! Training: the pieces at work, the rules of editing, and the stored form of a routine.

mod editing;
mod pieces;
mod stored;

use setpiece_sim::training::{Piece, PieceKind, Routine, RoutineEdit, RoutineEditor};
use setpiece_sim::{Game, Pitch, Place, Setup, Team};

use crate::scenario::{draft, v};

fn game(routine: Routine) -> Game {
    let setup = Setup::new(vec![Place { team: Team::Home, keeper: false }]);
    Game::training(draft().build().unwrap().into(), setup, routine).unwrap()
}

fn pitch() -> Pitch {
    *game(Routine::default()).pitch()
}

fn piece(kind: PieceKind, x: f32, z: f32) -> Piece {
    Piece::new(kind, v(x, 0.0, z), 0.0)
}

fn routine(pieces: &[Piece]) -> Routine {
    let mut editor = RoutineEditor::default();
    let edited = editor.apply(RoutineEdit::Place(pieces.to_vec()), &pitch()).unwrap();
    assert!(!edited.displaced);
    editor.routine().clone()
}
