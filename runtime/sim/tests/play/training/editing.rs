use setpiece_sim::training::PieceKind::{Cone, Keeper, Target, Wall};
use setpiece_sim::training::{
    EditError, Piece, PieceId, PieceParameter, Routine, RoutineEdit, RoutineEditor,
};

use super::{piece, pitch, routine};
use crate::scenario::v;

fn place(editor: &mut RoutineEditor, piece: Piece) -> Result<Piece, EditError> {
    let edited = editor.apply(RoutineEdit::Place(vec![piece]), &pitch())?;
    Ok(*editor.routine().get(edited.pieces[0]).unwrap())
}

#[test]
fn the_spiral_has_twelve_directions_in_each_ring_and_is_tried_from_the_inside() {
    let (mut editor, cone) = (RoutineEditor::default(), piece(Cone, 0.5, 0.0));
    assert_eq!(place(&mut editor, cone).unwrap().position, cone.position);
    for spot in 0..36 {
        let offset = place(&mut editor, cone).unwrap().position - cone.position;
        let (sin, cos) = libm::sincosf((30.0 * (spot % 12) as f32).to_radians());
        let expected = v(cos, 0.0, sin) * 2.0 * (spot / 12 + 1) as f32;
        assert!(offset.abs_diff_eq(expected, 1.0 / 30.0), "spot {spot} is at {offset}");
    }
}

#[test]
fn the_spiral_ends_after_fourteen_rings() {
    // Walls that leave no room for a cone, out to a little past one ring.
    let paved_to = |ring: i8| {
        let wall =
            |x| piece(Wall, f32::from(x), 0.0).with(PieceParameter::Span, f32::from(4 * ring + 1));
        let walls: Vec<_> = (-2 * ring..=2 * ring).map(wall).collect();
        let mut editor = RoutineEditor::default();
        editor.apply(RoutineEdit::Load(routine(&walls)), &pitch()).unwrap();
        let before = editor.clone();
        let placed = place(&mut editor, piece(Cone, 0.0, 0.0));
        assert_eq!(placed.is_err(), editor.routine() == before.routine());
        assert_eq!(placed.is_err(), editor.history() == before.history());
        placed.map(|cone| cone.position)
    };
    assert_eq!(paved_to(13), Ok(v(28.0, 0.0, 0.0)));
    assert_eq!(paved_to(14), Err(EditError::NoFreeSpot));
}

#[test]
fn the_spiral_keeps_to_the_grid_and_to_the_ground() {
    let (mut editor, edge) = (RoutineEditor::default(), (pitch().half_length + 16.0).floor());
    for _ in 0..20 {
        let cone = place(&mut editor, piece(Cone, edge, 0.0)).unwrap();
        assert!(cone == cone.snapped() && cone.position.x <= edge, "{cone:?}");
    }
    assert_eq!(place(&mut editor, piece(Cone, edge + 1.0, 0.0)), Err(EditError::OffThePitch));
}

#[test]
fn a_target_can_hang_above_a_wall_and_a_group_can_move_onto_its_own_places() {
    let high = Piece::new(Target, v(0.0, 6.0, 0.0), 0.0);
    let laid =
        routine(&[piece(Wall, 0.0, 0.0), high, piece(Cone, 4.0, 0.0), piece(Cone, 8.0, 0.0)]);
    let mut editor = RoutineEditor::default();
    editor.apply(RoutineEdit::Load(laid.clone()), &pitch()).unwrap();

    let mut cones = laid.pieces()[2..].to_vec();
    cones.iter_mut().for_each(|cone| cone.position.x += 4.0);
    assert!(!editor.apply(RoutineEdit::Change(cones.clone()), &pitch()).unwrap().displaced);
    assert_eq!(editor.routine().pieces()[2..], cones);
    cones[0].position.x = 0.0;
    assert!(editor.apply(RoutineEdit::Change(cones), &pitch()).unwrap().displaced);
}

#[test]
fn twenty_five_edits_can_be_undone_and_redone() {
    let (mut editor, pitch) = (RoutineEditor::default(), pitch());
    let mut states = vec![Routine::default()];
    for edit in 0..30 {
        place(&mut editor, piece(Cone, edit as f32 * 2.0, 0.0)).unwrap();
        states.push(editor.routine().clone());
    }
    for back in 1..=25 {
        editor.apply(RoutineEdit::Undo, &pitch).unwrap();
        assert_eq!(*editor.routine(), states[30 - back]);
    }
    assert_eq!(editor.apply(RoutineEdit::Undo, &pitch), Err(EditError::NothingToUndo));
    for state in &states[6..] {
        editor.apply(RoutineEdit::Redo, &pitch).unwrap();
        assert_eq!(editor.routine(), state);
    }
    assert_eq!(editor.apply(RoutineEdit::Redo, &pitch), Err(EditError::NothingToRedo));

    editor.apply(RoutineEdit::Undo, &pitch).unwrap();
    let unchanged = RoutineEdit::Change(editor.routine().pieces().to_vec());
    editor.apply(unchanged, &pitch).unwrap();
    assert_eq!(editor.history(), [24, 1], "an edit that changes nothing is no step");
    editor.apply(RoutineEdit::Remove(vec![PieceId(1)]), &pitch).unwrap();
    assert_eq!(editor.history(), [25, 0]);
}

#[test]
fn an_edit_past_a_limit_or_of_a_piece_that_has_gone_is_refused_whole() {
    let (mut editor, pitch) = (RoutineEditor::default(), pitch());
    let row = |kind, count| (0..count).map(|n| piece(kind, n as f32 * 2.0 - 64.0, 0.0)).collect();
    assert_eq!(editor.apply(RoutineEdit::Place(row(Keeper, 5)), &pitch), Err(EditError::Full));
    assert_eq!(editor.apply(RoutineEdit::Place(row(Cone, 65)), &pitch), Err(EditError::Full));
    assert_eq!(editor.history(), [0, 0]);

    let gone = place(&mut editor, piece(Cone, 0.0, 0.0)).unwrap();
    editor.apply(RoutineEdit::Undo, &pitch).unwrap();
    editor.apply(RoutineEdit::Place(row(Cone, 64)), &pitch).unwrap();
    for late in [RoutineEdit::Change(vec![gone]), RoutineEdit::Remove(vec![gone.id])] {
        assert_eq!(editor.apply(late, &pitch), Err(EditError::NoSuchPiece));
    }
}
