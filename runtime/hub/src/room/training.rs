//! Checks an edit of a training room's routine, makes it, and sends the result to the room.

use setpiece_protocol::wire::{ControlMessage, TrainingRequest, TrainingUpdate, UncheckedPiece};
use setpiece_protocol::{PeerId, Refusal, Training};
use setpiece_sim::training::{PieceId, Routine, RoutineEdit, RoutineEditor};

use super::Room;
use crate::room_io::RoomContext;

impl Room {
    pub fn train(
        &mut self,
        id: PeerId,
        request: &TrainingRequest<'_>,
        context: &mut RoomContext<'_>,
    ) -> Result<(), Refusal> {
        let live_match = self.live_match.as_mut().ok_or(Refusal::NotTraining)?;
        let slowdown = live_match.setup().training.as_ref().ok_or(Refusal::NotTraining)?.slowdown;
        let player = live_match.setup().player(id).ok_or(Refusal::NotTraining)?;
        let pieces = |sketches: &[UncheckedPiece]| {
            let pieces: Result<_, _> = sketches.iter().map(UncheckedPiece::piece).collect();
            pieces.map_err(|_| Refusal::BadEdit)
        };
        let edit = match request {
            TrainingRequest::Place(sketches) => RoutineEdit::Place(pieces(sketches)?),
            TrainingRequest::Change(sketches) => RoutineEdit::Change(pieces(sketches)?),
            TrainingRequest::Remove(ids) => {
                RoutineEdit::Remove(ids.iter().map(|&it| PieceId(it)).collect())
            }
            TrainingRequest::Load(bytes) => {
                RoutineEdit::Load(Routine::from_bytes(bytes).map_err(|_| Refusal::BadEdit)?)
            }
            TrainingRequest::Undo => RoutineEdit::Undo,
            TrainingRequest::Redo => RoutineEdit::Redo,
            TrainingRequest::Slowdown(wanted) => {
                let wanted = wanted.number(1..=Training::MAX_SLOWDOWN);
                self.update_training(wanted.map_err(|_| Refusal::BadEdit)?, context);
                return Ok(());
            }
            TrainingRequest::FetchBall => {
                live_match.fetch_ball(player);
                return Ok(());
            }
        };
        let edited = self.routine_editor.apply(edit, live_match.pitch()).map_err(Refusal::Edit)?;
        self.update_training(slowdown, context);
        let pieces = edited.pieces.iter().map(|piece| piece.0).collect();
        context.out.send(id, &TrainingUpdate::Edited { pieces, displaced: edited.displaced });
        Ok(())
    }

    fn update_training(&mut self, slowdown: u8, context: &mut RoomContext<'_>) {
        let training = training_session(&self.routine_editor, slowdown);
        self.live_match.iter_mut().for_each(|live_match| live_match.set_training(&training));
        context.out.broadcast(&self.roster.members, &TrainingUpdate::Session(training).to_frame());
    }
}

pub(super) fn training_session(routine_editor: &RoutineEditor, slowdown: u8) -> Training {
    let [undo, redo] = routine_editor.history().map(|edits| edits as u8);
    Training { routine: routine_editor.routine().clone(), slowdown, undo, redo }
}
