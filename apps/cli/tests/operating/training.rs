//! Training routines in a player's profile.

use setpiece_client::internal::Slot;
use setpiece_client::sim::Vec3;
use setpiece_client::sim::training::{
    MAX_PIECES, Piece, PieceKind, PieceParameter, Routine, RoutineEdit,
};
use setpiece_client::*;

use crate::deployment::Deployment;
use crate::player::TestPlayer;

/// Opens a training room, makes one edit in it, and returns the server's routine.
async fn train(player: &mut TestPlayer, edit: RoutineEdit) -> Routine {
    player.0.create_room(RoomSettings::training(), None);
    player.0.set_ready(true);
    player.until(|client| client.training().map(drop)).await;
    player.0.edit(&edit);
    let edited = |client: &Client| client.training().filter(|it| it.undo == 1).cloned();
    player.until(edited).await.routine
}

#[tokio::test]
async fn a_saved_routine_comes_back_whole_after_a_restart() {
    let (deployment, slot) = (Deployment::new(), Slot::new(6).unwrap());
    let server = deployment.start("north", &[]);
    let mut ada = TestPlayer::join(&server, 1, "Ada").await;
    ada.profile(Access::Writable).await;
    let pieces = (0..MAX_PIECES).map(|at| {
        let kind = PieceKind::ALL.get(at).copied().unwrap_or(PieceKind::Launcher);
        let piece = Piece::new(kind, Vec3::new(at as f32 * 1.3 - 40.0, 0.0, 7.7), at as f32 * 5.0);
        if at > 5 { piece.with(PieceParameter::Force, at as f32 + 0.25) } else { piece }
    });
    let built = train(&mut ada, RoutineEdit::Place(pieces.collect())).await;
    assert_eq!(built.pieces().len(), MAX_PIECES);
    ada.save(vec![slot.change(Some(&built))]).await.unwrap();
    drop(server);

    let server = deployment.start("north", &[]);
    let mut ada = TestPlayer::join(&server, 1, "Ada").await;
    let kept = ada.profile(Access::Writable).await.routine(slot).unwrap().unwrap();
    assert_eq!(train(&mut ada, RoutineEdit::Load(kept)).await, built);
}
