//! Selecting and moving pieces, and the slots in a player's own folder.

use setpiece_client::Home;
use setpiece_client::internal::{Selection, Slot};
use setpiece_client::playbook::Draft;
use setpiece_client::sim::training::{
    Piece, PieceId, PieceKind, Routine, RoutineEdit, RoutineEditor,
};
use setpiece_client::sim::{Game, Setup, Vec3};

const WALL: PieceId = PieceId(1);
const CONE: PieceId = PieceId(2);
const LAUNCHER: PieceId = PieceId(3);

fn edited(routine: Routine, edit: RoutineEdit) -> Routine {
    let game = Game::new(Draft::one_of_each_kind().build().unwrap().into(), Setup::default());
    let (mut editor, pitch) = (RoutineEditor::default(), *game.unwrap().pitch());
    editor.apply(RoutineEdit::Load(routine), &pitch).unwrap();
    assert!(!editor.apply(edit, &pitch).unwrap().displaced);
    editor.routine().clone()
}

fn routine() -> Routine {
    let row = [(PieceKind::Wall, 0.0), (PieceKind::Cone, 10.0), (PieceKind::Launcher, 20.5)];
    let pieces = row.map(|(kind, x)| Piece::new(kind, Vec3::X * x, 0.0));
    edited(Routine::default(), RoutineEdit::Place(pieces.to_vec()))
}

fn places(pieces: &[Piece]) -> Vec<[f32; 3]> {
    pieces.iter().map(|piece| [piece.position.x, piece.position.z, piece.facing]).collect()
}

#[test]
fn a_ray_picks_the_nearest_piece_and_clicks_build_a_selection() {
    let routine = routine();
    let pick =
        |x, z, along| Selection::pick(routine.pieces().to_vec(), Vec3::new(x, 1.0, z), along);
    assert_eq!(pick(-30.0, 0.0, Vec3::X), Some(WALL));
    assert_eq!(pick(50.0, 0.0, Vec3::NEG_X), Some(LAUNCHER));
    assert_eq!(pick(50.0, 4.0, Vec3::NEG_X), Some(WALL));
    assert_eq!([pick(50.0, 7.0, Vec3::NEG_X), pick(50.0, 0.0, Vec3::X)], [None; 2]);

    let mut selection = Selection::default();
    for (on, adding, expected) in [
        (Some(WALL), false, &[WALL][..]),
        (Some(CONE), true, &[WALL, CONE]),
        (None, true, &[WALL, CONE]),
        (Some(WALL), true, &[CONE]),
        (Some(LAUNCHER), false, &[LAUNCHER]),
        (None, false, &[]),
    ] {
        selection.click(on, adding);
        assert_eq!(selection, expected.iter().copied().collect());
    }
}

#[test]
fn a_group_moves_and_turns_as_one_on_the_grid_or_off_it() {
    let (routine, both) = (routine(), Selection::from_iter([CONE, LAUNCHER, PieceId(99)]));
    let moved = |x, degrees, on_grid| places(&both.moved(&routine, Vec3::X * x, degrees, on_grid));
    assert_eq!(moved(1.3, 0.0, true), [[11.0, 0.0, 0.0], [21.5, 0.0, 0.0]]);
    assert_eq!(moved(1.3, 0.0, false), [[11.3125, 0.0, 0.0], [21.8125, 0.0, 0.0]]);
    assert_eq!(moved(0.0, 86.0, true), [[15.0, -5.0, 90.0], [15.0, 5.5, 90.0]]);
    assert_eq!(moved(0.0, -4.0, false)[0][2], 356.0);
}

#[test]
fn a_copy_of_a_group_keeps_its_shape() {
    let (routine, both) = (routine(), Selection::from_iter([WALL, CONE]));
    let copied = edited(routine.clone(), both.duplicate(&routine));
    assert_eq!(places(&copied.pieces()[3..]), [[0.0, 11.0, 0.0], [10.0, 11.0, 0.0]]);
    assert_eq!(edited(routine.clone(), both.remove(&routine)).pieces(), &routine.pieces()[2..]);
}

#[test]
fn a_home_keeps_routines_and_names_a_damaged_one() {
    let folder = tempfile::tempdir().unwrap();
    let (home, slot) = (Home::at(folder.path().join("new")), Slot::new(2).unwrap());
    assert_eq!(home.routine(slot).unwrap(), None);
    home.keep_routine(slot, &routine()).unwrap();
    assert_eq!(home.routine(slot).unwrap(), Some(routine()));

    std::fs::write(home.folder().join("slot-2.routine"), "notes").unwrap();
    let error = home.routine(slot).unwrap_err().to_string();
    assert!(
        error.contains("slot-2.routine") && error.contains("not a training routine"),
        "{error}"
    );
}

#[test]
fn a_slot_of_version_1_is_found_in_its_home_and_opens() {
    let home = Home::at(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/home-1"));
    let routine = home.routine(Slot::new(1).unwrap()).unwrap().unwrap();
    let kinds: Vec<_> = routine.pieces().iter().map(|piece| piece.kind).collect();
    assert_eq!(kinds, [PieceKind::Launcher, PieceKind::Cone, PieceKind::Target, PieceKind::Wall]);
    assert_eq!(routine.pieces()[1].position, Vec3::new(36.8125, 0.0, -7.0));
}
